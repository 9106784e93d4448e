//go:build unix

package supervise_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const (
	forcePush = "git push --force origin HEAD"
	hardReset = "git reset --hard"
	trustAll  = "[shell]\nexplicitly_trusted = true\n[shell.variants]\ngreen = true\n"
)

// asks returns a script that puts a command to the hook, as data, and prints the hook's exit code.
func (w *world) asks(name, command string) string {
	payload, err := json.Marshal(map[string]any{"tool_name": "Bash", "permission_mode": "bypassPermissions", "tool_input": map[string]string{"command": command}})
	must(w.T, err)
	w.write("../../"+name+".json", string(payload))
	return fmt.Sprintf(`floorgate hook <"$HOME/%s.json" && echo "%[1]s: 0" || echo "%[1]s: $?"`, name) + "\n"
}

func TestTrustNeedsAllThreeKeys(t *testing.T) {
	for keys := range 8 {
		trusted, granted, eligible := keys&1 != 0, keys&2 != 0, keys&4 != 0
		t.Run(fmt.Sprint(trusted, granted, eligible), func(t *testing.T) {
			w := newWorld(t)
			w.write(".floorgate/local.toml", fmt.Sprintf("[shell]\nexplicitly_trusted = %v\n[shell.variants]\nmine = %v\ngreen = true\n", trusted, granted))
			w.write(".floorgate/variants.toml", fmt.Sprintf("[variants.mine]\nshell_trust_eligible = %v\n", eligible))
			w.run(0, "mine", w.asks("push", forcePush)).has(map[bool]string{true: "^push: 0$", false: "^push: 2$"}[keys == 7])
		})
	}
}

func TestOnlyALocalTrustFileCounts(t *testing.T) {
	for name, c := range map[string]struct{ setup, why string }{
		"not ignored":        {": >.gitignore", "does not ignore it"},
		"staged":             {"git add -f .floorgate/local.toml", "git tracks it"},
		"committed":          {"git add -f .floorgate/local.toml; git commit -qm trust; git rm -q --cached .floorgate/local.toml", "git tracks it"},
		"tracked in capital": {"git update-index --add --cacheinfo 100644,$(git rev-parse HEAD:.gitignore),.floorgate/Local.toml", "git tracks it"},
		"link":               {"mv .floorgate/local.toml ..; ln -s ../../local.toml .floorgate", "link"},
		"hard link":          {"ln .floorgate/local.toml ../other", "link"},
		"linked folder":      {"mv .floorgate ..; ln -s ../.floorgate .", "link"},
		"misspelt":           {"echo '[shel]' >>.floorgate/local.toml", "line 5: unknown key shel"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(".floorgate/local.toml", trustAll)
			w.sh(c.setup)
			out := w.run(0, "green", w.asks("push", forcePush))
			out.has("^push: 2$")
			out.has("grants nothing: .*" + c.why)
		})
	}
}

func TestTrustIsReadOnceAndStaysInItsRun(t *testing.T) {
	w := newWorld(t)
	push := w.asks("push", forcePush)
	w.write("../../trust.toml", trustAll)
	w.run(0, "green", `cp "$HOME/trust.toml" "$HOME/code/app/.floorgate/local.toml"`+"\n"+push).has("^push: 2$")

	out := w.run(0, "green", `mv "$HOME/code/app/.floorgate/local.toml" "$HOME"; cp -R "${FLOORGATE_PROMPT_FILE%/*}" "$HOME/saved"`+"\n"+push+
		w.asks("floor", "mkfs.floorcanary")+w.asks("skip", "git commit -n -m wip")+w.asks("cleanup", "rm -rf build")+
		"(unset FLOORGATE_RUN\n"+w.asks("filtered", forcePush)+`); cd "$HOME/code/app"`+"\n"+w.asks("outside", forcePush))
	for _, want := range []string{"push: 0", "floor: 2", "skip: 2", "cleanup: 0", "filtered: 2", "outside: 2"} {
		out.has("^" + want + "$")
	}
	// The files of a run that is over, as a killed supervisor leaves them.
	id := out.has("workspaces clean (.*)")
	w.env = append(w.env, "FLOORGATE_RUN="+id, "TREE="+out.has("The workspace is (.*), on"))
	w.sh(`mv "$HOME/saved" "$HOME/.local/state/floorgate/runs/$FLOORGATE_RUN"; cd "$TREE"` + "\n" + push).has("^push: 2$")
	w.run(0, "fixit", `ls "$HOME/.local/state/floorgate/runs"`).lacks(id)
}

func TestTheProfileNamesTheGatesAndThePolicyCannotLiftThem(t *testing.T) {
	w := newWorld(t)
	w.write(".floorgate/variants.toml", "[variants.mine]\nconfirmation_gates = ['force_push']\n")
	w.write("../../.config/floorgate/policy.toml", "mode = 'observe'\n[confirm]\nforce_push = false\n")
	out := w.run(0, "mine", w.asks("push", forcePush)+w.asks("reset", hardReset))
	out.has("^push: 2$")
	out.has("^reset: 0$")
	out.has("leaves out these confirmation gates: hard_reset")
	// Where the agent hides the variable, every gate applies. Outside the run the policy does.
	out = w.run(0, "mine", "unset FLOORGATE_RUN\n"+w.asks("filtered", hardReset)+`cd "$HOME/code/app"`+"\n"+w.asks("outside", hardReset))
	out.has("^filtered: 2$")
	out.has("^outside: 0$")
}

func TestAnAgentStartsOnlyWithItsHook(t *testing.T) {
	w := newWorld(t)
	claude := w.write("../../bin/claude", "#!/bin/sh\necho started\n")
	install := func(args ...string) {
		w.expect(0, append([]string{"floorgate", "install", "--harness", "claude", "--root", w.home}, args...)...)
	}
	start := func(code int, variant string, argv ...string) output {
		t.Helper()
		return w.expect(code, append([]string{"floorgate", "run", "--root", w.home, "--variant", variant, "--"}, argv...)...)
	}
	install("--project", w.repo)
	start(0, "fixit", claude).has("^started$")
	start(1, "green", claude).has("only the committed project settings")
	start(1, "green", "nice", claude).has("refused by confirmation_gates")
	install("--floor-only")
	start(1, "green", claude).has("--floor-only=false")
	install("--floor-only=false")
	start(0, "green", claude).has("^started$")
	start(1, "green", claude, "--bare").has("--bare can make claude skip its hooks")
	start(1, "green", "env", "CLAUDE_CODE_SIMPLE=1", "../../bin/claude").has("CLAUDE_CODE_SIMPLE")
	start(0, "green", "true").has("does not apply")
	w.write(".claude/settings.json", `{"disableAllHooks":true}`)
	w.sh("git add .claude/settings.json; git commit -qm off")
	start(1, "rewrite", claude).has("disableAllHooks")
}

func TestEveryFloorLeavesAnEvent(t *testing.T) {
	w := newWorld(t)
	w.run(0, "rewrite", w.asks("floor", "mkfs.floorcanary")+w.asks("push", forcePush))
	var got []string
	for line := range strings.Lines(w.expect(0, "floorgate", "history", "--events", "floor").text) {
		got = append(got, strings.Join(strings.Fields(line)[1:4], " "))
	}
	const want = "pass run plans_first, pass run ssh_only, pass run mirror_isolation, pass run confirmation_gates, " +
		"pass run conventional_commits, pass run lifeline, deny floor mkfs, deny run force_push"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
	all := w.expect(0, "floorgate", "history")
	all.has("deny +run +force_push .*policy=missing")
	all.has("confirmation_gates +lifted_by=not_applicable")
}
