//go:build unix

package install

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
)

// approve takes the steps that are the user's. TestCodexHash ties the hash to Codex's own.
func (s *scratch) approve() {
	s.Project = s.app()
	s.write(s.Home+"/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, s.Home))
	in := &inspection{agent: s.agent(harness.Codex), site: s.Site}
	for _, l := range in.load(userScope, s.Home+"/.codex/hooks.json", s.app()+"/.codex/hooks.json") {
		s.write(s.Home+"/.codex/config.toml", fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", l.path+":pre_tool_use:0:0", codexHash(in.handlers(l)[0])))
	}
}

func TestASoundInstallIsWired(t *testing.T) {
	for _, name := range harness.Names() {
		s := newScratch(t, name)
		s.hook.Args, s.hook.FailClosed = []string{"--policy", "/a b"}, true
		file := s.wire().File
		s.approve()
		want := Wiring{Hooks: []Hook{{file, s.hook.Program, []string{"--harness", string(name), "--policy", "/a b"}, true}}, Files: []string{file}}
		if diff := cmp.Diff(want, Check(name, s.Site)); diff != "" {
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
	return func(s *scratch) { s.write(s.system(linux, mac, "")+"/"+name, text) }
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
		{all, "does more than run the gate", edit("[ $? = 2 ] && exit 2;", "[ $? = 2 ] && exit 0;")},
		{all, "asks for help", edit("hook --harness", "hook -h --harness")},
		{all, "timeout", edit(": 10", ": 1")},
		{"claude gemini cursor", "is not called for the tools", edit(`"matcher": "`, `"matcher": "x`)},
		{"claude codex", `not "PreToolUse"`, edit("PreToolUse", "PostToolUse")},
		{"claude codex", `sets "async"`, edit(`"timeout"`, `"async": true, "timeout"`)},
		{"claude", `sets "if"`, edit(`"timeout"`, `"if": "Bash(git *)", "timeout"`)},
		{"claude", "cleanupPeriodDays is not a whole number", edit("{\n  \"hooks", `{"cleanupPeriodDays": "x", "hooks`)},
		{"claude", "not an absolute path", byHand("*", `"command": "floorgate hook"`)},
		{"claude", "no hook calls", byHand("*", `"command": "GATE hook"`)},
		{"claude", "does more than", byHand("*", `"command": "'GATE' hook || true"`)},
		{"claude", "tools Write, Edit, NotebookEdit", byHand("Bash, Monitor,PowerShell", `"command": "'GATE' hook"`)},
		{"claude", "", byHand("Bash, Monitor,PowerShell", `"command": "'GATE' hook --floor-only"`)},
		{"claude", "tools Bash", byHand("(?i).*", `"command": "'GATE' hook"`)},
		{"claude", "", byHand(".*", `"command": "GATE", "args": ["hook"]`)},
		{"claude copilot", "sets disableAllHooks", add("app/.claude/settings.local.json", off)},
		{"claude", "", steps(add("app/.claude/settings.json", off), add("app/.claude/settings.local.json", `{"disableAllHooks": false}`))},
		{"claude", "sets disableAllHooks", steps(add(".git", ""), add(".claude/settings.local.json", off))},
		{"claude", "sets allowManagedHooksOnly", claudeRule("managed-settings.d/1.json", `{"allowManagedHooksOnly": true}`)},
		{"claude", "", steps(add("app/.claude/settings.json", off), func(s *scratch) { claudeRule("managed-settings.json", s.read(s.file()))(s) })},
		{"claude", "", claudeRule("managed-settings.json", "\n")},
		{"claude", "CLAUDE_CODE_SIMPLE is set", setenv("CLAUDE_CODE_SIMPLE", "1")},
		{"claude", "no hook calls", func(s *scratch) { s.env["CLAUDE_CONFIG_DIR"] = s.Root + "/elsewhere" }},
		{"claude gemini cursor copilot", "", movedToProject},
		{"codex", "does not trust the project", movedToProject},
		{"codex", "", steps(movedToProject, trustProject)},
		{"codex", "until you have reviewed", func(s *scratch) { s.write(s.Home+"/.codex/config.toml", "") }},
		{"codex", "until you have reviewed", edit(`"PreToolUse": [`, `"PreToolUse": [{"hooks": []},`)},
		{"codex", "changed since your review", edit(": 10", ": 20")},
		{"codex", "tools Bash", steps(edit("Bash|", "exec_command|"), (*scratch).approve)},
		{"codex", "", steps(edit("apply_patch", "Write"), (*scratch).approve)},
		{"codex", "is disabled", add(".codex/config.toml", "enabled = false")},
		{"codex", "line 3: not valid TOML", add(".codex/config.toml", "[")},
		{"codex", `"version" is unknown`, edit("{\n  \"hooks", `{"version": 1, "hooks`)},
		{"codex", `"timeout" is repeated`, edit(`"timeout"`, `"timeout": 10, "timeout"`)},
		{"codex", "hooks.Stop[0].hooks[0].type is not one of", edit(`"PreToolUse"`, `"Stop": [{"hooks": [{"type": "x"}]}], "PreToolUse"`)},
		{"claude", "", edit(`"PreToolUse"`, `"Stop": [{"hooks": [{"type": "x"}]}], "PreToolUse"`)},
		{"claude", "hooks[0].prompt is not a string", edit(`"PreToolUse": [`, `"PreToolUse": [{"hooks": [{"type": "prompt"}]},`)},
		{"claude", "enabledPlugins.a is not", edit("{\n  \"hooks", `{"enabledPlugins": {"a": 1}, "hooks`)},
		{"gemini", "neither true nor false", add("app/.gemini/settings.json", `{"hooksConfig": {"enabled": "false"}}`)},
		{"codex", "sets features.hooks", steps(trustProject, add("app/.codex/config.toml", "features.hooks = false"))},
		{"codex", "", add("app/.codex/config.toml", "features.hooks = false")},
		{"codex", "sets allow_managed_hooks_only", administer("/etc/codex", "/etc/codex", "requirements.toml", "allow_managed_hooks_only = true")},
		{"gemini", "above 5000", edit("10000", "10")},
		{"gemini", "sets hooksConfig.enabled", add("app/.gemini/settings.json", `{"hooksConfig": {"enabled": false}} // off`)},
		{"gemini", "hooksConfig.disabled", add("app/.gemini/settings.json", `{"hooksConfig": {"disabled": ["floorgate"]}}`)},
		{"gemini", "app/.gemini/settings.json: line 1", add("app/.gemini/settings.json", "")},
		{"gemini", "does not trust", func(s *scratch) {
			s.write(s.Home+"/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER", %q: "DO_NOT_TRUST"}`, s.Home, s.app()))
		}},
		{"gemini", "does not trust", func(s *scratch) { s.Project = s.Home + "ly" }},
		{"gemini", "", steps(func(s *scratch) { s.Project = s.Root }, setenv("GEMINI_CLI_TRUST_WORKSPACE", "true"))},
		{"cursor", "tools Shell", edit("Execution\": [\n      {", `Execution": [{"matcher": "Shell",`)},
		{"cursor", "sets failClosed", edit(`"timeout"`, `"failClosed": true, "timeout"`)},
		{"cursor copilot", `"version" is not 1`, edit(`"version": 1`, `"version": 2`)},
		{"copilot", "tools bash", edit("bash|", "bas|")},
		{"copilot", "sets disableAllHooks", edit(`"version"`, `"disableAllHooks": true, "version"`)},
		{"copilot", "", add(".copilot/hooks/other.json", off)},
	} {
		for name := range strings.FieldsSeq(c.agents) {
			t.Run(fmt.Sprintf("%d/%s", i, name), func(t *testing.T) {
				s := newScratch(t, harness.Name(name))
				s.wire()
				s.approve()
				c.change(s)
				if w := Check(s.harness, s.Site); w.Wired() != (c.cause == "") || !strings.Contains(fmt.Sprint(w.Problems), c.cause) {
					t.Errorf("got %+v, want the cause %q", w, c.cause)
				}
			})
		}
	}
}

func TestClaudesHookIsNoEvidenceForCursor(t *testing.T) {
	s := newScratch(t, harness.Claude)
	file := s.wire().File
	if w := Check(harness.Cursor, s.Site); w.Wired() || !strings.Contains(fmt.Sprint(w.Notes), file) {
		t.Errorf("got %+v, want only a note about %s", w, file)
	}
}

func TestCodexHash(t *testing.T) {
	const want = "sha256:dc41773ad8ac97987070e270f9693ae9a966183a115e8696896aadfddcec6d01" // as Codex 0.177.3 lists it
	h := handler{group: table{"matcher": "Bash"}, fields: table{"type": "command", "command": "true >&2", "onFailure": "block"}}
	if got := codexHash(h); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// No settings text makes Check fail to give an answer, and none is wired without the program.
func FuzzCheck(f *testing.F) {
	for _, text := range savedSettings {
		f.Add(text, "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ncommand = 'floorgate hook'")
	}
	f.Fuzz(func(t *testing.T, settings, config string) {
		s := newScratch(t, harness.Codex)
		s.write(s.Home+"/.codex/config.toml", config)
		for _, s.harness = range harness.Names() {
			s.write(s.file(), settings)
			if w := Check(s.harness, s.Site); w.Wired() || len(w.Problems) == 0 {
				t.Errorf("%s: %+v", s.harness, w)
			}
		}
	})
}
