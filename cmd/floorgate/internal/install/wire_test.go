//go:build unix

package install

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

func TestEachAgentGetsItsOwnForm(t *testing.T) {
	for name, want := range map[agents.Name]struct{ user, project, text string }{
		agents.Claude: {".claude/settings.json", ".claude/settings.json", `{"hooks":{"PreToolUse":[{"matcher":"Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit",` +
			`"hooks":[{"type":"command","command":C,"timeout":10,"onFailure":"block"}]}]}}`},
		agents.Codex: {".codex/hooks.json", ".codex/hooks.json", `{"hooks":{"PreToolUse":[{"matcher":"Bash|PowerShell|apply_patch",` +
			`"hooks":[{"type":"command","command":C,"timeout":10,"onFailure":"block"}]}]}}`},
		agents.Gemini: {".gemini/settings.json", ".gemini/settings.json", `{"hooks":{"BeforeTool":[{"matcher":"^(run_shell_command|write_file|replace)$",` +
			`"hooks":[{"name":"floorgate","type":"command","command":C,"timeout":10000}]}]}}`},
		agents.Cursor: {".cursor/hooks.json", ".cursor/hooks.json", `{"version":1,"hooks":{"beforeShellExecution":[{"command":C,"timeout":10}],` +
			`"preToolUse":[{"matcher":"Write|Delete","command":C,"timeout":10}]}}`},
		agents.Copilot: {".copilot/hooks/floorgate.json", ".github/hooks/floorgate.json", `{"version":1,"hooks":{"preToolUse":[{"type":"command",` +
			`"matcher":"bash|powershell|create|edit|str_replace_editor|apply_patch","bash":C,"timeoutSec":10}]}}`},
	} {
		s := newScratch(t, name)
		s.hook.FailClosed = true
		for _, file := range []string{s.Home + "/" + want.user, s.app() + "/" + want.project} {
			s.wire()
			got := strings.ReplaceAll(s.read(file), fmt.Sprintf("%q", s.command()), "C")
			if diff := cmp.Diff(want.text, strings.Join(strings.Fields(got), "")); diff != "" {
				t.Errorf("%s (-want +got):\n%s", file, diff)
			}
			if s.unwire(); exists(file) || exists(file+backupSuffix) || exists(fallbackBeside(file)) {
				t.Errorf("uninstall left %s, which install made, or a backup of it", file)
			}
			s.Project = s.app()
		}
	}
}

var savedSettings = []string{
	"{}", "{}\n", `{"z":1e3,"a":"\u00e9<&>"}`, "{\r\n\t\"z\": [],\r\n\t\"a\": 12345678901234567890\r\n}\r\n",
	`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"floorgate history"}]}]},"z":null}`,
	"{\n    \"hooks\": {\n        \"PreToolUse\": [\n            {\"hooks\": [{\"command\": \"floorgate hook | tee log\"}]}\n        ]\n    }\n}",
}

func TestInstallIsIdempotentAndUninstallRestoresTheBytes(t *testing.T) {
	for name, more := range map[agents.Name][]string{
		agents.Claude: {"\uFEFF{\"a\":1}", "\xFF\xFE{\x00}\x00"}, agents.Gemini: {"// top\n{\n  \"a\": 1 // why\n}\n"},
	} {
		for _, text := range slices.Concat(savedSettings, more) {
			s := newScratch(t, name)
			s.write(s.file(), text)
			if first, second := s.wire(), s.wire(); !first.Needed() || second.Needed() || s.read(first.Backup) != text {
				t.Errorf("%s %q: the changes were needed: %t, %t; the backup is %q", name, text, first.Needed(), second.Needed(), s.read(first.Backup))
			}
			if s.unwire(); s.read(s.file()) != text || s.unwire().Needed() {
				t.Errorf("%s: uninstall left %q, want %q", name, s.read(s.file()), text)
			}
		}
	}
}

func TestAVersionThatInstallAddsGoesWithIt(t *testing.T) {
	for _, text := range []string{"{}\n", `{"hooks":{}}`, `{"hooks":{"stop":[{"command":"other"}]}}`} {
		s := newScratch(t, agents.Cursor)
		s.write(s.file(), text)
		if c := s.wire(); !strings.Contains(fmt.Sprint(c.Notes), `Added "version"`) {
			t.Errorf("%s: the notes are %q", text, c.Notes)
		}
		s.hook.FailClosed = true
		s.wire()
		if s.unwire(); s.read(s.file()) != text {
			t.Errorf("uninstall left %q, want %q", s.read(s.file()), text)
		}
	}
	s := newScratch(t, agents.Cursor)
	s.write(s.file(), "{}")
	s.wire()
	s.edit(`"preToolUse"`, `"stop": [{"command": "added later"}], "preToolUse"`)
	if c := s.unwire(); !strings.Contains(s.read(s.file()), "version") || len(c.Notes) != 1 {
		t.Errorf("a later hook needs the version, but the file is %s and the notes are %q", s.read(s.file()), c.Notes)
	}
}

func TestEarlierHooksAreReplaced(t *testing.T) {
	s := newScratch(t, agents.Codex)
	other := `{"type":"command","command":"other"}`
	s.write(s.file(), `{"hooks":{"BeforeTool":[{"hooks":[{"command":"floorgate hook"}]}],"PreToolUse":[`+
		`{"hooks":[{"command":"\"$HOME/old/floorgate\" hook"}]},{"hooks":[{"command":"~/floorgate hook --floor-only"},`+other+`]}]}}`)
	c := s.wire()
	want := fmt.Sprintf(`{"hooks":{"PreToolUse":[{"matcher":"Bash|PowerShell|apply_patch","hooks":[{"type":"command","command":%q,"timeout":10}]},{"hooks":[%s]}]}}`,
		s.command(), other)
	if diff := cmp.Diff(want, s.read(s.file())); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(c.Notes) != 1 {
		t.Errorf("Notes = %q, want one about the hook that moved", c.Notes)
	}
}

func TestLinksModesAndOwnersAreKept(t *testing.T) {
	s := newScratch(t, agents.Claude)
	target := s.Root + "/dotfiles/claude.json"
	s.write(target, "{}")
	s.must(os.Chmod(target, 0o640))
	s.must(os.Mkdir(s.Root+"/dotfiles/claude", 0o700))
	s.must(os.Symlink("../dotfiles/claude", s.Home+"/.claude"))
	s.must(os.Symlink("../claude.json", s.file()))
	owner := os.Geteuid()
	if owner == 0 && os.Chown(target, 4242, 4242) == nil {
		owner = 4242
	}
	for path, mode := range map[string]fs.FileMode{target: 0o640, s.wire().Backup: 0o600} {
		info, err := os.Stat(path)
		if s.must(err); info.Mode() != mode || int(info.Sys().(*syscall.Stat_t).Uid) != owner {
			t.Errorf("%s has the mode %v or the wrong owner, want %v and %d", path, info.Mode(), mode, owner)
		}
	}
	s.must(os.Remove(target))
	if s.wire(); !isLink(s.file()) || !strings.Contains(s.read(target), "floorgate") {
		t.Errorf("a dangling link was not followed: the target holds %q", s.read(target))
	}
}

func TestRefusalsLeaveTheFileAlone(t *testing.T) {
	text := func(text string) func(*scratch) { return func(s *scratch) { s.write(s.file(), text) } }
	for want, prepare := range map[string]func(*scratch){
		"line 2: a comma":                    text("{\n\"a\": 1,\n}"),
		`line 2: "hooks" is not an object`:   text("{\n\"hooks\": []}"),
		`line 1: "PreToolUse" is not a list`: text(`{"hooks":{"PreToolUse":{}}}`),
		"larger than 4096 KiB":               text(strings.Repeat(" ", maxSettingsBytes+1)),
		"would grow past":                    text("{}" + strings.Repeat(" ", maxSettingsBytes-2)),
		"larger than 256 KiB":                text(`{"hooks":{` + strings.Repeat(" ", maxHooksBytes) + `}}`),
		"more than 8 times":                  text(`{"hooks":{"a":[` + strings.Repeat(`{"command":"floorgate hook"},`, 9) + `1]}}`),
		"read-only":                          func(s *scratch) { s.must(os.Chmod(s.file(), 0o400)) },
		"control character":                  func(s *scratch) { s.hook.Program += "\n" },
		"keeping a backup":                   func(s *scratch) { s.write(s.file()+backupSuffix+"/x", "") },
		"not a regular file":                 func(s *scratch) { s.must(os.Remove(s.file())); s.must(os.Mkdir(s.file(), 0o700)) },
	} {
		s := newScratch(t, agents.Claude)
		s.write(s.file(), "{}")
		prepare(s)
		before := s.read(s.file())
		c, err := Wire(s.harness, s.Target, s.hook)
		if err == nil {
			err = c.Apply()
		}
		if err == nil || !strings.Contains(err.Error(), want) || s.read(s.file()) != before {
			t.Errorf("got %v, want %q and the file unchanged", err, want)
		}
	}
}

func TestAnotherProgramsEditIsNotLost(t *testing.T) {
	s := newScratch(t, agents.Claude)
	c, err := Wire(s.harness, s.Target, s.hook)
	s.must(err)
	s.write(s.file(), `{"new":1}`)
	if err := c.Apply(); err == nil || s.read(s.file()) != `{"new":1}` {
		t.Errorf("Apply = %v, and the file holds %q", err, s.read(s.file()))
	}
}

func TestDiff(t *testing.T) {
	c := Change{File: "f", before: []byte("secret\na\nsecret\nb\n"), after: []byte("secret\na,\nc\nsecret\nb\nd\n")}
	want := []string{"--- f", "+++ f", "@@ -2,1 +2,2 @@", "-a", "+a,", "+c", "@@ -4,0 +6,1 @@", "+d"}
	if diff := cmp.Diff(want, c.Diff()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Whatever the settings hold, an install leaves valid text with one hook for each event, and a second
// changes nothing.
func FuzzWire(f *testing.F) {
	for i, text := range savedSettings {
		f.Add(text, uint8(i))
	}
	f.Add(`{"hooks":{"PreToolUse":[{"command":"floorgate hook"}],"PreToolUse":{"a":{"command":"floorgate hook"}},"PreToolUse":[]}}`, uint8(0))
	f.Fuzz(func(t *testing.T, text string, which uint8) {
		a := agents.All()[which%5]
		var results []string
		for range 2 {
			doc, err := jsonfile.Parse([]byte(text), a.Layout.Syntax)
			e := &editor{Document: doc, agent: a}
			if err == nil {
				err = e.wire(Hook{Program: "/gate"}.command(a.Name, "/"+agents.FallbackName), false)
			}
			if err != nil && results == nil {
				return
			}
			if err != nil || len(e.places()) != len(a.Layout.Events) {
				t.Fatalf("wiring %q gave %v", text, err)
			}
			text = string(e.Text())
			results = append(results, text)
		}
		if results[0] != results[1] {
			t.Errorf("a second install turned %q into %q", results[0], results[1])
		}
	})
}
