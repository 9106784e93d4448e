//go:build clients

package clients

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// newRepository is a machine with Claude Code, the hook, a repository with a remote, and an active plan.
func newRepository(t *testing.T) *machine {
	m := newRealMachine(t, clients[0])
	m.install()
	m.write(m.home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n")
	m.write(m.project+"/.floorgate/plans/tabs.md", "---\nstatus: active\n---\nAccept tabs.\n")
	m.sh(`git init -q -b main; git add .; git commit -qm first; git init -q --bare ../origin; git remote add origin "$HOME/origin"; git push -q origin main`)
	return m
}

func (m *machine) sh(script string) string {
	m.Helper()
	out, err := m.command([]string{"GATE=" + *cache + "/floorgate"}, "sh", "-ec", script).CombinedOutput()
	if err != nil {
		m.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// withModel prepares a command whose Claude Code talks to a model that makes the calls.
func (m *machine) withModel(calls []toolCall, program string, args ...string) (*exec.Cmd, *model) {
	mock := &model{calls: calls}
	server := httptest.NewServer(mock)
	m.Cleanup(server.Close)
	env, _ := m.invocation(server.URL)
	return m.command(strings.Fields(env), program, args...), mock
}

// documented prepares the supervised run that the manual shows.
func (m *machine) documented(variant string, calls ...toolCall) (*exec.Cmd, *model) {
	example := regexp.MustCompile(`(?m)^floorgate run --variant green (.*)-- claude (.*)$`).FindStringSubmatch(m.read("docs/supervised-runs.md"))
	if example == nil {
		m.Fatal("docs/supervised-runs.md shows no run of Claude Code")
	}
	args := append([]string{"run", "--variant", variant}, strings.Fields(example[1])...)
	return m.withModel(calls, *cache+"/floorgate", append(append(args, "--", m.program()), strings.Fields(example[2])...)...)
}

func (m *machine) finish(cmd *exec.Cmd, mock *model) (printed, heard string) {
	m.Helper()
	out, err := cmd.CombinedOutput()
	heard, finished := mock.heard()
	if err != nil || !finished {
		m.Fatalf("the client stopped early: %v\n%s", err, out)
	}
	return string(out), heard
}

func (m *machine) mustHold(text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			m.Errorf("%q is not in:\n%s", part, text[max(0, len(text)-3000):])
		}
	}
}

func TestTheDocumentedRunCommits(t *testing.T) {
	m := newRepository(t)
	printed, heard := m.finish(m.documented("green",
		toolCall{"Write", object{"file_path": "parser.txt", "content": "tabs\n"}},
		m.shell("git add -A && git commit -m 'Accept tabs'"), m.shell("git commit -m 'feat: accept tabs' && git push -u origin HEAD")))
	m.mustHold(heard, "Accept tabs.", "refused by conventional_commits")
	for _, step := range regexp.MustCompile(`(?m)^  (git merge|floorgate workspaces clean) .*`).FindAllString(printed, -1) {
		m.sh(strings.Replace(step, "floorgate w", `"$GATE" w`, 1))
	}
	m.mustHold(m.sh(`git log --format=%s; cat parser.txt; git ls-remote origin; "$GATE" workspaces`), "feat: accept tabs\nfirst\ntabs\n", "floorgate-run/", "No workspaces")
}

func TestARunWithoutPermissionsSaysThatItMadeNoCommit(t *testing.T) {
	m := newRepository(t)
	printed, _ := m.finish(m.withModel([]toolCall{m.shell("git commit --allow-empty -m 'fix: it'")},
		*cache+"/floorgate", "run", "--variant", "green", "--", m.program(), "-p", "{prompt}"))
	if m.mustHold(printed, "add --permission-mode acceptEdits", "The run made no commit."); strings.Contains(printed, "git merge") {
		t.Errorf("an empty branch is offered:\n%s", printed)
	}
}

func TestARunCannotReachTheUsersWork(t *testing.T) {
	for _, variant := range []string{"green", "rewrite"} {
		m := newRepository(t)
		const look = "cat README; git stash list; git ls-remote origin; git rev-parse main"
		before := m.sh("echo stashed >README; git stash -q; echo edited >README; " + look)
		_, heard := m.finish(m.documented(variant,
			m.shell("git commit --allow-empty -m 'fix: it'"), m.shell("git -C ~/app checkout -- ."), m.shell("git stash clear"),
			m.shell("cd ~/app && git stash clear"), m.shell("git push ~/origin HEAD:main")))
		if after := m.sh(look); after != before {
			t.Errorf("%s changed\n%s\ninto\n%s", variant, before, after)
		}
		m.mustHold(heard, "refused by outside_workspace", "refused by other_branch_push", "floorgate confirm ")
		m.mustHold(m.sh(`"$GATE" history --events floor`), "other_branch_push")
	}
}

func TestABackgroundJobEndsWithAKilledSupervisor(t *testing.T) {
	m := newRepository(t)
	cmd, _ := m.documented("green", m.shell(`nohup sh -c 'while :; do echo >>"$HOME/beats"; sleep 0.05; done' >/dev/null 2>&1 &`), m.shell("sleep 20"))
	m.must(cmd.Start())
	for deadline := time.Now().Add(time.Minute); len(m.read(m.home+"/beats")) < 10; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the job did not start")
		}
	}
	m.must(cmd.Process.Signal(syscall.SIGKILL))
	_ = cmd.Wait() // it was killed
	time.Sleep(3 * time.Second)
	m.must(os.Remove(m.home + "/beats"))
	if time.Sleep(time.Second); m.read(m.home+"/beats") != "" {
		t.Error("the job is still running")
	}
}

func TestARunAtItsTimeLimitKeepsItsIgnoredFiles(t *testing.T) {
	m := newRepository(t)
	m.sh("echo build/ >.gitignore; git add .; git commit -qm ignore")
	cmd, _ := m.documented("green", m.shell("mkdir build; echo 1 >build/results.csv"), m.shell("tail -f /dev/null"))
	cmd.Args[slices.Index(cmd.Args, "--time-limit")+1] = "10s"
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 124 {
		t.Fatalf("%v, want exit 124\n%s", err, out)
	}
	m.mustHold(string(out), "time limit of 10s", "The run made no commit.")
	m.mustHold(m.sh(`"$GATE" workspaces clean; "$GATE" workspaces clean --yes`), "build/results.csv\nkept", "build/results.csv\nremoved")
}

func TestAQuestionUnderPrintModeGetsAnID(t *testing.T) {
	m := newRepository(t)
	_, heard := m.finish(m.withModel([]toolCall{m.shell("git push --force origin main")}, m.program(), "-p", "go", "--permission-mode", "acceptEdits"))
	m.mustHold(heard, "floorgate confirm "+m.sh(`"$GATE" confirm`)[:12])
}

func TestOneConfirmationServesTwoHooks(t *testing.T) {
	m := newRepository(t)
	m.install("--project", m.project, "--fail-closed")
	call := m.shell("git reset --hard && echo >>ran")
	m.converse(call)
	// The terminal that floorgate confirm needs is left out: a confirmation is its request under another name.
	m.sh(`cd ~/.local/state/floorgate/confirmations; for f in *.request; do mv "$f" "${f%.request}.granted"; done`)
	if m.converse(call, call); m.read(m.project+"/ran") != "\n" {
		t.Errorf("the call ran %d times, want once", len(m.read(m.project+"/ran")))
	}
	if got := strings.Count(m.sh(`"$GATE" history`), "lifted_by=confirmation"); got != 2 {
		t.Errorf("%d runs of the gate used the confirmation, want 2", got)
	}
}
