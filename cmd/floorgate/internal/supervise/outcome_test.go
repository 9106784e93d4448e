//go:build unix

package supervise_test

import (
	"os/exec"
	"runtime"
	"testing"
)

func TestARunThatMadeNoCommitSaysSo(t *testing.T) {
	w := newWorld(t)
	const commit = "git commit -q --allow-empty -m 'fix: it'"
	for _, variant := range []string{"fixit", "green", "rewrite"} {
		w.run(0, variant, "true").lacks("git merge").lacks("git fetch").has("The run made no commit")
		w.run(0, variant, commit).lacks("no commit")
	}
	w.run(0, "green", "echo x >new").has(`changes that no commit has \(1 in`)
	w.run(0, "green", "git switch -qc side; "+commit).lacks("git merge").has("no commit on its branch")
}

func TestCleaningListsIgnoredFilesAndNeedsAYes(t *testing.T) {
	w := newWorld(t)
	const script = "mkdir ignored; echo 1 >ignored/results.csv"
	id := w.run(0, "green", script).has("workspaces clean (.*)")
	w.sh("echo y | floorgate workspaces clean").lacks("removed").has("^  ignored/results.csv$")
	w.expect(1, "floorgate", "workspaces", "clean", id)
	w.expect(0, "floorgate", "workspaces", "clean", id, "--yes").has("ignored/results.csv\nremoved")

	w.run(0, "green", script+"; cd ignored; touch $(seq 30)")
	p := newPane(w, "bash", "--norc", "--noprofile")
	p.press("[y/N]", "floorgate workspaces clean", "Enter")
	p.press("kept", "Enter")
	p.press("ignored/ (31 files)", "floorgate workspaces clean", "Enter")
	p.press("removed", "y", "Enter")
}

func TestCleaningSeesIntoTheFolderOfAnAbsentSubmodule(t *testing.T) {
	w := newWorld(t)
	w.sh(`git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),lib"; git commit -qm submodule`)
	w.run(0, "green", "true")
	w.expect(0, "floorgate", "workspaces", "clean").has("^removed")
	w.run(0, "green", "echo x >lib/notes")
	w.expect(0, "floorgate", "workspaces", "clean").lacks("removed").has("^  lib/notes$")
}

// escaping scripts leave the program's group, and say so if they are left alive for long.
func escaping(t *testing.T) map[string]string {
	const linger = `sh -c 'trap "" TERM HUP; sleep 1; echo ready; sleep 30; echo outlived'`
	if _, err := exec.LookPath("perl"); err != nil {
		t.Skip("perl is not on PATH")
	}
	const setsid = `perl -MPOSIX -e 'setsid; exec @ARGV' `
	scripts := map[string]string{
		"a session of its own": setsid + linger + " & ",
		"an orphan":            "(" + setsid + linger + " &); ",
		"a fresh orphan":       "(" + setsid + `sh -c 'echo ready; sleep 30; echo outlived' &); `,
	}
	if runtime.GOOS == "linux" {
		scripts["an orphan without variables"] = "(" + setsid + "env -i " + linger + " &); "
	}
	return scripts
}

func TestDescendantsThatLeaveTheGroupEndToo(t *testing.T) {
	for name, script := range escaping(t) {
		t.Run(name+" at a kill", func(t *testing.T) {
			supervisor, rest := newWorld(t).start(script + "sleep 30")
			must(t, supervisor.Process.Kill())
			rest().lacks("outlived")
		})
		t.Run(name+" at an exit", func(t *testing.T) { newWorld(t).run(0, "fixit", script+"sleep 0.2").lacks("outlived") })
	}
}

func TestAnOlderChildOfTheSupervisorIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.sh(`mkfifo ../pipe; (cat ../pipe; echo read it all) & sleep 0.05; exec floorgate run --variant fixit -- true >../pipe`).has("^read it all$")
}

func TestARunEndsAtItsTimeLimit(t *testing.T) {
	w := newWorld(t)
	limited := func(code int, limit, script string) output {
		return w.expect(code, "floorgate", "run", "--variant", "green", "--time-limit", limit, "--", "sh", "-c", script)
	}
	limited(3, "1h", "exit 3").lacks("time limit")
	limited(2, "90", "true").has("with its unit")
	limited(124, "300ms", stubborn+"wait").lacks("outlived").has("time limit of 300ms")
	w.expect(0, "floorgate", "history", "--events", "floor").has("deny +run +lifeline")
}
