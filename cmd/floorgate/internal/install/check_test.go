//go:build unix

package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// approve takes the steps that are the user's.
func (s *scratch) approve() {
	s.Project = s.app()
	s.write(s.Home+"/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, s.Home))
	s.write(s.Home+"/.copilot/config.json", fmt.Sprintf(`{"trustedFolders": [%q]}`, s.Home))
	for _, file := range []string{s.Home + "/.codex/hooks.json", s.app() + "/.codex/hooks.json"} {
		var settings struct{ Hooks map[string][]map[string]any }
		if json.Unmarshal([]byte(s.read(file)), &settings) != nil {
			continue
		}
		identity := settings.Hooks["PreToolUse"][0]
		identity["event_name"], identity["hooks"].([]any)[0].(map[string]any)["async"] = "pre_tool_use", false
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		s.must(encoder.Encode(identity))
		s.write(s.Home+"/.codex/config.toml", fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = 'sha256:%x'\n", file+":pre_tool_use:0:0", sha256.Sum256(bytes.TrimSpace(text.Bytes()))))
	}
}

func TestASoundInstallIsWired(t *testing.T) {
	for _, name := range agents.Names() {
		s := newScratch(t, name)
		s.hook.Args, s.hook.FailClosed = []string{"--policy", "/a b"}, true
		file := s.wire().File
		s.approve()
		hook := Hook{file, s.hook.Program, []string{"--harness", string(name), "--policy", "/a b"}, true}
		want := Wiring{Hooks: []WiredHook{{hook, gateconfig.Layers{Policy: "/a b"}}}, Files: []string{file}}
		if diff := cmp.Diff(want, Check(name, s.Target)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

type step func(*scratch)

func edit(old, text string) step    { return func(s *scratch) { s.edit(old, text) } }
func setenv(name, text string) step { return func(s *scratch) { s.env[name] = text } }

// add appends to a file under the home.
func add(name, text string) step {
	return func(s *scratch) { s.write(s.Home+"/"+name, s.read(s.Home+"/"+name)+text) }
}

func administer(linux, mac, name, text string) step {
	if runtime.GOOS == "darwin" {
		linux = mac
	}
	return func(s *scratch) { s.write(s.Root+linux+"/"+name, text) }
}

func claudeRule(name, text string) step {
	return administer("/etc/claude-code", "/Library/Application Support/ClaudeCode", name, text)
}

func steps(all ...step) step {
	return func(s *scratch) {
		for _, do := range all {
			do(s)
		}
	}
}

// byHand replaces the hook with a handler in which GATE stands for the program.
func byHand(matcher, fields string) step {
	return func(s *scratch) {
		s.write(s.file(), `{"hooks":{"PreToolUse":[{"matcher":"`+matcher+`","hooks":[{"type":"command",`+strings.ReplaceAll(fields, "GATE", s.hook.Program)+`}]}]}}`)
	}
}

func movedToProject(s *scratch) {
	s.Project = ""
	s.unwire()
	s.Project = s.app()
	s.wire()
	s.approve()
}

func trustProject(s *scratch) {
	add(".codex/config.toml", fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", s.app()))(s)
}

func TestEachBrokenInstallHasItsOwnCause(t *testing.T) {
	const all, off = "claude codex gemini cursor copilot", `{"disableAllHooks": true}`
	for i, c := range []struct {
		agents string
		cause  string // empty if the gate is still wired
		change step
	}{
		{all, "no hook calls", func(s *scratch) { s.must(os.Remove(s.file())) }},
		{all, "does not exist", func(s *scratch) { s.must(os.Remove(s.hook.Program)) }},
		{all, "is not executable", func(s *scratch) { s.must(os.Chmod(s.hook.Program, 0o600)) }},
		{all, "is not floorgate", func(s *scratch) { s.write(s.hook.Program, "#!/bin/sh\nexit 0\n") }},
		{all, "a comma follows", edit("]\n  }", "],\n  }")},
		{all, "does more than run the gate", edit("|| exit 2;", "|| exit 0;")},
		{all, "asks for help", edit("hook --harness", "hook -h --harness")},
		{"claude gemini", "misses the shell tool", edit(`"matcher": "`, `"matcher": "x`)},
		{"claude codex", "does not fire PostToolUse", edit("PreToolUse", "PostToolUse")},
		{"claude codex", "With async", edit(`"timeout"`, `"async": true, "timeout"`)},
		{"claude", `With "if"`, edit(`"timeout"`, `"if": "Bash(git *)", "timeout"`)},
		{"claude", "cleanupPeriodDays must be a whole number", edit("{\n  \"hooks", `{"cleanupPeriodDays": "x", "hooks`)},
		{"claude", "not an absolute path", byHand("*", `"command": "floorgate hook"`)},
		{"claude", "no hook calls", byHand("*", `"command": "GATE hook"`)},
		{"claude", "does more than", byHand("*", `"command": "'GATE' hook || true"`)},
		{"claude", "", byHand("Bash", `"command": "'GATE' hook"`)},
		{"claude", "CLAUDE_CODE_USE_COWORK_PLUGINS is set", setenv("CLAUDE_CODE_USE_COWORK_PLUGINS", "1")},
		{"claude", "verbose must be", edit("{\n  \"hooks", `{"verbose": "yes", "hooks`)},
		{"claude", "", edit("{\n  \"hooks", `{"attribution": false, "hooks`)},
		{"claude", "misses the shell tool Bash", byHand("(?i).*", `"command": "'GATE' hook"`)},
		{"claude", "", byHand(".*", `"command": "GATE", "args": ["hook"]`)},
		{"claude copilot", "disableAllHooks is set", add("app/.claude/settings.local.json", off)},
		{"claude", "", steps(add("app/.claude/settings.json", off), add("app/.claude/settings.local.json", `{"disableAllHooks": false}`))},
		{"claude", "disableAllHooks is set", steps(add(".git", ""), add(".claude/settings.local.json", off))},
		{"claude", "allowManagedHooksOnly is set", claudeRule("managed-settings.d/1.json", `{"allowManagedHooksOnly": true}`)},
		{"claude", "", steps(add("app/.claude/settings.json", off), func(s *scratch) { claudeRule("managed-settings.json", s.read(s.file()))(s) })},
		{"claude", "", claudeRule("managed-settings.json", "\n")},
		{"claude", "CLAUDE_CODE_SIMPLE is set", setenv("CLAUDE_CODE_SIMPLE", "1")},
		{"claude", "no hook calls", func(s *scratch) { s.env["CLAUDE_CONFIG_DIR"] = s.Root + "/elsewhere" }},
		{"claude gemini cursor copilot", "", movedToProject},
		{"codex", "does not trust this project", movedToProject},
		{"codex", "", steps(movedToProject, trustProject)},
		{"codex", "until you have reviewed", func(s *scratch) { s.write(s.Home+"/.codex/config.toml", "") }},
		{"codex", "until you have reviewed", edit(`"PreToolUse": [`, `"PreToolUse": [{"hooks": []},`)},
		{"codex", "changed or moved since your review", edit(": 10", ": 20")},
		{"codex", "misses the shell tool Bash", steps(edit("Bash|", "exec_command|"), (*scratch).approve)},
		{"codex", "", steps(edit("apply_patch", "Write"), (*scratch).approve)},
		{"codex", "enabled = false", add(".codex/config.toml", "enabled = false")},
		{"codex", "line 3 is not valid TOML", add(".codex/config.toml", "[")},
		{"codex", "version must be left out", edit("{\n  \"hooks", `{"version": 1, "hooks`)},
		{"codex", "a key is repeated", edit(`"timeout"`, `"timeout": 10, "timeout"`)},
		{"codex", "hooks.Stop[0].hooks[0].type must be one of", edit(`"PreToolUse"`, `"Stop": [{"hooks": [{"type": "x"}]}], "PreToolUse"`)},
		{"claude", "", edit(`"PreToolUse"`, `"Stop": [{"hooks": [{"type": "x"}]}], "PreToolUse"`)},
		{"claude", "hooks[0].prompt must be a string", edit(`"PreToolUse": [`, `"PreToolUse": [{"hooks": [{"type": "prompt"}]},`)},
		{"claude", "enabledPlugins.a must be", edit("{\n  \"hooks", `{"enabledPlugins": {"a": 1}, "hooks`)},
		{"gemini", "hooksConfig.enabled is set", add("app/.gemini/settings.json", `{"hooksConfig": {"enabled": "false"}}`)},
		{"codex", "features.hooks is set", steps(trustProject, add("app/.codex/config.toml", "features.hooks = false"))},
		{"codex", "", add("app/.codex/config.toml", "features.hooks = false")},
		{"codex", "allow_managed_hooks_only is set", administer("/etc/codex", "/etc/codex", "requirements.toml", "allow_managed_hooks_only = true")},
		{"gemini", "in milliseconds", edit("10000", "10")},
		{"gemini", "hooksConfig.enabled is set", add("app/.gemini/settings.json", `{"hooksConfig": {"enabled": false}} // off`)},
		{"gemini", "hooksConfig.disabled", add("app/.gemini/settings.json", `{"hooksConfig": {"disabled": ["floorgate"]}}`)},
		{"gemini", "refuses to start", add("app/.gemini/settings.json", "")},
		{"gemini", "is not trusted", func(s *scratch) {
			s.write(s.Home+"/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER", %q: "DO_NOT_TRUST"}`, s.Home, s.app()))
		}},
		{"gemini", "not been trusted yet", func(s *scratch) { s.Project = s.Home + "ly"; s.write(s.Project+"/README", "") }},
		{"gemini", "", steps(func(s *scratch) { s.Project = s.Root }, setenv("GEMINI_CLI_TRUST_WORKSPACE", "true"))},
		{"cursor", "tests the command's text", edit("Execution\": [\n      {", `Execution": [{"matcher": "Shell",`)},
		{"cursor", "sets failClosed", edit(`"timeout"`, `"failClosed": true, "timeout"`)},
		{"cursor copilot", "version must be", edit(`"version": 1`, `"version": "1"`)},
		{"cursor", "start of a comment", edit(`"version": 1`, `"version": 1, "see": "file:///a"`)},
		{"copilot", "misses the shell tool bash", edit("bash|", "bas|")},
		{"copilot", "disableAllHooks is set", edit(`"version"`, `"disableAllHooks": true, "version"`)},
		{"copilot", "", add(".copilot/hooks/other.json", off)},
	} {
		for name := range strings.FieldsSeq(c.agents) {
			t.Run(fmt.Sprintf("%d/%s", i, name), func(t *testing.T) {
				s := newScratch(t, agents.Name(name))
				s.wire()
				s.approve()
				c.change(s)
				if w := Check(s.harness, s.Target); w.Wired() != (c.cause == "") || !strings.Contains(fmt.Sprint(w.Problems), c.cause) {
					t.Errorf("got %+v, want the cause %q", w, c.cause)
				}
			})
		}
	}
}

func TestWhatLeavesTheFloorStandingIsANote(t *testing.T) {
	for want, change := range map[string]step{
		"may take 5s":                     edit(": 10", ": 2"),
		"tools Write, Edit, NotebookEdit": byHand("Bash|PowerShell", `"command": "'GATE' hook"`),
		"the shell tool PowerShell":       byHand("Bash", `"command": "'GATE' hook --floor-only"`),
	} {
		s := newScratch(t, agents.Claude)
		s.wire()
		change(s)
		if w := Check(s.harness, s.Target); !w.Wired() || !strings.Contains(fmt.Sprint(w.Notes), want) {
			t.Errorf("got %+v, want the note %q", w, want)
		}
	}
}

// The endings that users' settings hold from earlier installs.
const (
	releasedOpen = `|| { [ $? = 2 ] && exit 2; (umask 077; PATH=/usr/bin:/bin:${PATH-}; case ${XDG_STATE_HOME-} in /*) d=${XDG_STATE_HOME-};; ` +
		`*) d=${HOME:?}/.local/state;; esac; mkdir -p "${d-}/floorgate" && date -u '+1 %Y-%m-%dT%H:%M:%SZ claude' >>"${d-}/floorgate/fail-open.log") 2>/dev/null; exit 0; }`
	releasedClosed = `|| { [ $? = 2 ] || echo 'floorgate: refused because the gate could not run. Ask the user to install it again.' >&2; exit 2; }`
)

func TestReleasedCommandsStillCount(t *testing.T) {
	for _, ending := range []string{releasedOpen, releasedClosed} {
		s := newScratch(t, agents.Claude)
		byHand("Bash", fmt.Sprintf(`"command": %q`, "'GATE' hook --harness claude "+ending))(s)
		if w := Check(agents.Claude, s.Target); !w.Wired() || w.Hooks[0].FailClosed != (ending == releasedClosed) {
			t.Errorf("Claude Code: got %+v", w)
		}
		if w := Check(agents.Cursor, s.Target); w.Wired() || !strings.Contains(fmt.Sprint(w.Problems), "refuses every call") {
			t.Errorf("Cursor, which loads the same file: got %+v", w)
		}
		s.wire()
		if w := Check(agents.Cursor, s.Target); len(w.Hooks) != 1 || len(w.Problems) > 0 || !strings.Contains(fmt.Sprint(w.Notes), "import") {
			t.Errorf("Cursor, after an install for Claude Code: got %+v", w)
		}
	}
}

// No settings text makes Check fail to give an answer, and none is wired without the program.
func FuzzCheck(f *testing.F) {
	for _, text := range savedSettings {
		f.Add(text, "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ncommand = 'floorgate hook'")
	}
	f.Fuzz(func(t *testing.T, settings, config string) {
		s := newScratch(t, agents.Codex)
		s.write(s.Home+"/.codex/config.toml", config)
		for _, s.harness = range agents.Names() {
			s.write(s.file(), settings)
			if w := Check(s.harness, s.Target); w.Wired() || len(w.Problems) == 0 {
				t.Errorf("%s: %+v", s.harness, w)
			}
		}
	})
}
