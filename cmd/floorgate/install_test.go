//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// A workstation is a scratch home with a gate to wire.
type workstation struct {
	*testing.T
	root string
	env  map[string]string
}

func newWorkstation(t *testing.T) workstation {
	w := workstation{T: t, root: t.TempDir()}
	w.env = map[string]string{"HOME": w.root + "/home", "PATH": w.root + "/bin"}
	w.put("bin/floorgate", "gate_vocabulary")
	w.put("home/app/README", "")
	return w
}

func (w workstation) put(name, text string) {
	path := filepath.Join(w.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		w.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		w.Fatal(err)
	}
}

func (w workstation) get(name string) string {
	text, _ := os.ReadFile(filepath.Join(w.root, name))
	return string(text)
}

// expect runs a command line, in which ROOT stands for the scratch folder, and checks its exit and output.
func (w workstation) expect(line string, code int, wants ...string) string {
	w.Helper()
	verb, rest, _ := strings.Cut(line, " ")
	args := []string{verb, "--root", w.root}
	if verb == "install" {
		args = append(args, "--program", w.root+"/bin/floorgate")
	}
	for arg := range strings.FieldsSeq(rest) {
		args = append(args, strings.ReplaceAll(arg, "ROOT", w.root))
	}
	var out strings.Builder
	got := run(args, system{
		stdout: &out, stderr: &out, getenv: func(name string) string { return w.env[name] },
		getwd: func() (string, error) { return w.root + "/home/app", nil }, now: time.Now,
	})
	text := strings.ReplaceAll(out.String(), w.root, "ROOT")
	if got != code {
		w.Errorf("%s: exit %d, want %d:\n%s", line, got, code, text)
	}
	for _, want := range wants {
		if !strings.Contains(text, want) {
			w.Errorf("%s: the output lacks %q:\n%s", line, want, text)
		}
	}
	return text
}

func TestInstallFindsAgentsAndGoesOnAfterABadFile(t *testing.T) {
	w := newWorkstation(t)
	w.expect("install", 1, "no coding agent was found")
	w.expect("status", 1, "Codex: not found")
	w.expect("uninstall", 0, "nothing to remove")
	w.put("home/.claude/settings.json", "{\n,}")
	w.put("bin/codex", "")
	w.put("home/.cursor/cache", "")
	w.expect("install", 1, "settings.json: line 2", "Your step: Codex skips", "/hooks", "Cursor: installed in ROOT/home/.cursor/hooks.json")
	w.expect("status", 1, "Claude Code: not wired", "Codex: not wired", "Gemini CLI: not found", "Cursor: wired")
	w.expect("status --harness cursor", 0)
	w.expect("uninstall --harness codex,cursor", 0, "Codex: removed", "Cursor: removed")
	w.expect("status --harness cursor", 1, "no hook")
}

func TestInstallDryRunWritesNothingAndShowsNoSecret(t *testing.T) {
	w := newWorkstation(t)
	const settings = "{\n  \"env\": {\"KEY\": \"secret\"},\n  \"model\": \"\u009b2J\"\n}\n"
	w.put("home/.claude/settings.json", settings)
	out := w.expect("install --dry-run", 0, "would be installed", `-  "model": "\u009b2J"`, `+  "hooks": {`)
	if entries, _ := os.ReadDir(w.root + "/home/.claude"); len(entries) != 1 || w.get("home/.claude/settings.json") != settings || strings.Contains(out, "secret") {
		t.Errorf("a dry run changed the folder or showed a secret:\n%s", out)
	}
	w.expect("install", 0, "Backup: ")
	w.expect("uninstall --dry-run", 0, `-  "hooks": {`)
	w.expect("status", 0)
}

func TestInstallPassesFlagsAndStatusShowsThePolicy(t *testing.T) {
	w := newWorkstation(t)
	w.expect("install --harness claude --tripwire --policy ../p.toml --fail-closed", 0, "Policy: ROOT/home/p.toml is missing")
	w.put("home/p.toml", "version = 1\nmode = 'observe'\n")
	w.expect("status", 0, "hook --harness claude --tripwire --policy ROOT/home/p.toml (fails closed)", "is unsigned; it only observes; the tripwire is armed")
	w.expect("install --policy-key key.pub", 1, "the key cannot be read")
	public, _, _ := gateconfig.GenerateKey()
	w.put("home/app/key.pub", string(public))
	w.expect("install --policy-key key.pub --fail-closed=false", 0, "is forged")
	w.expect("status", 1, "--tripwire --policy ROOT/home/p.toml --policy-key ROOT/home/app/key.pub (fails open)", "Problem: The policy is forged")
	w.expect("install --floor-only", 0)
	w.expect("status", 0, "only the floor applies")
	w.put("home/.claude/settings.json", strings.Replace(w.get("home/.claude/settings.json"), "--floor-only", "--flor", 1))
	w.expect("status", 1, "refuses every call")
}

func TestASecondInstallKeepsTheFlags(t *testing.T) {
	w := newWorkstation(t)
	w.expect("install --harness claude --tripwire --fail-closed", 0)
	w.expect("install", 0, "already installed", "In force: the floor and the default layers, with --tripwire.", "(--fail-closed)")
	w.expect("install --tripwire=false", 0, "In force: the floor and the default layers. If the gate cannot run, every call")
	w.expect("install --floor-only", 0, "the floor alone", "(--fail-closed)")
	w.expect("install --tripwire", 0, "the default layers, with --tripwire.")
	w.expect("install --reset", 0, "In force: the floor and the default layers. If the gate cannot run, only")
}

func TestStatusFailsOnAPolicyThatIsNotHonoured(t *testing.T) {
	w := newWorkstation(t)
	w.expect("install --harness claude", 0)
	w.put("home/.config/floorgate/policy.toml", "[tripwire]\narmd = true\n")
	w.expect("status", 1, "Claude Code: wired", "Problem: The policy is malformed")
}

func TestInstallRejectsWrongUse(t *testing.T) {
	w := newWorkstation(t)
	w.expect("install --harness vim", 2, "unknown harness")
	w.expect("install claude", 2, "unexpected argument")
	w.expect("install --floor-only --tripwire", 2, "--floor-only")
	w.expect("install --project=", 2, "names no folder")
	w.expect("install --harness claude --project nowhere", 1, "is not a folder")
	w.expect("install --harness claude --program README", 1, "is not floorgate")
	delete(w.env, "HOME")
	w.expect("install --harness claude", 1, "no home folder")
}

func TestInstallSaysWhenTheHookIsNotInForce(t *testing.T) {
	w := newWorkstation(t)
	w.put("home/.claude/settings.json", `{"disableAllHooks": true}`)
	w.expect("install", 1, "disableAllHooks is set", "will not run it")
	w.expect("install --project .", 1, "installed in ROOT/home/app/.claude/settings.json")
	w.expect("uninstall --project .", 0, "still has a hook for floorgate in ROOT/home/.claude/settings.json")
}

func TestInstallWithAHomeIgnoresTheEnvironment(t *testing.T) {
	w := newWorkstation(t)
	w.env["CLAUDE_CONFIG_DIR"] = w.root + "/moved"
	w.expect("install --harness claude", 0, "in ROOT/moved/settings.json")
	w.expect("install --harness claude --home ROOT/bin", 0, "in ROOT/bin/.claude/settings.json")
}

func TestInstallPrefersTheNameOnPath(t *testing.T) {
	w := newWorkstation(t)
	w.put("cellar/1.0/floorgate", "")
	if err := os.Symlink("cellar/1.0/floorgate", w.root+"/floorgate"); err != nil {
		t.Fatal(err)
	}
	if got := nameOnPath(w.root+"/cellar/1.0/floorgate", w.root+"/bin:"+w.root); got != w.root+"/floorgate" {
		t.Errorf("got %s, want the link", got)
	}
}

func TestStatusShowsTheRecords(t *testing.T) {
	w := newWorkstation(t)
	w.expect("install --harness cursor", 0)
	w.put("home/.local/state/floorgate/fail-open.log", "1 2026-01-01T00:00:00Z cursor\n1 2026-01-02T00:00:00Z cursor\ntorn\n")
	w.put("home/.local/state/floorgate/receipts.jsonl", `{"version":1,"time":"2026-03-01T00:00:00Z","verdict":"deny","harness":"cursor"}`+"\n")
	w.expect("status", 0, "Fail-open count: 2, last at 2026-01-02T00:00:00Z", "Last activity: 2026-03-01T00:00:00Z", "no known agent: 1")
	var report statusReport
	if err := json.Unmarshal([]byte(w.expect("status --json --harness cursor", 0)), &report); err != nil || report.Version != 1 || *report.Agents[0].FailOpens != 2 {
		t.Errorf("got %+v, %v", report, err)
	}
	w.env["XDG_STATE_HOME"] = w.root + "/state"
	w.put("state/floorgate/fail-open.log/folder", "")
	w.expect("status", 1, "Fail-open count: unknown", "not a regular file")
}
