//go:build clients

package clients

import (
	"os"
	"strings"
	"testing"
)

type step func(*machine)

// edit replaces text in the installed settings. On Codex the user then reviews the result.
func edit(old, text string) step {
	return func(m *machine) {
		before := m.read(m.settings())
		if !strings.Contains(before, old) {
			m.Fatalf("the settings do not hold %q", old)
		}
		m.write(m.settings(), strings.Replace(before, old, text, 1))
		m.review()
	}
}

// later changes the settings after the review, so that a lack of trust cannot hide another cause.
func later(old, text string) step {
	return func(m *machine) {
		m.review()
		m.write(m.settings(), strings.Replace(m.read(m.settings()), old, text, 1))
	}
}

func setting(member string) step { return later("{", "{"+member+",") }
func field(member string) step   { return edit(`"timeout"`, member+`, "timeout"`) }
func group(text string) step     { return edit(`"PreToolUse": [`, `"PreToolUse": [`+text+",") }

func inProject(name, text string) step {
	return func(m *machine) { m.write(m.project+"/"+name, text); m.review() }
}

func linked(m *machine) {
	m.must(os.Rename(m.settings(), m.home+"/dotfile"))
	m.must(os.Symlink("../dotfile", m.settings()))
	m.review()
}

func crlf(m *machine) {
	m.write(m.settings(), strings.ReplaceAll(m.read(m.settings()), "\n", "\r\n"))
	m.review()
}

func utf16(m *machine) {
	text := []byte{0xFF, 0xFE}
	for _, r := range m.read(m.settings()) {
		text = append(text, byte(r), byte(r>>8))
	}
	m.write(m.settings(), string(text))
	m.review()
}

func configured(lines string) step { return func(m *machine) { m.review(); m.configure("%s", lines) } }

// Each row changes a sound install. floorgate status must say "wired" exactly when the client refuses the canary.
func TestStatusAgreesWithTheClient(t *testing.T) {
	for _, c := range []struct {
		name   string
		wired  string // the clients on which the gate still works
		broken string
		change step
	}{
		{"crlf", "claude codex gemini", "", crlf},
		{"link", "claude codex", "", linked},
		{"byte order mark", "claude", "codex gemini", later("{", "\uFEFF{")},
		{"utf-16", "claude", "codex gemini", utf16},
		{"comment", "gemini", "claude codex", later("{", "{ // mine\n")},
		{"trailing comma", "", "claude codex gemini", later("]\n  }", "],\n  }")},
		{"repeated key", "claude", "codex", setting(`"hooks": {}`)},
		{"unknown key", "claude", "codex", setting(`"version": 1`)},
		{"description", "codex", "", setting(`"description": "mine"`)},
		{"wrong type elsewhere", "", "claude", setting(`"cleanupPeriodDays": "x"`)},
		{"null elsewhere", "", "claude", setting(`"model": null`)},
		{"number in env", "claude", "", setting(`"env": {"A": 1}`)},
		{"off in env", "", "claude", setting(`"env": {"CLAUDE_CODE_SIMPLE": "1"}`)},
		{"safe mode in env", "", "claude", setting(`"env": {"CLAUDE_CODE_SAFE_MODE": "1"}`)},
		{"unknown mode", "", "claude", setting(`"permissions": {"defaultMode": "x"}`)},
		{"unknown event", "claude codex", "", later(`"PreToolUse"`, `"Someday": [], "PreToolUse"`)},
		{"event that is no list", "claude", "codex", later(`"PreToolUse"`, `"Stop": {}, "PreToolUse"`)},
		{"neighbour", "claude codex", "", group(`{"hooks": [{"type": "command", "command": "true"}]}`)},
		{"neighbour without a group", "codex", "claude", group(`{"type": "command", "command": "true"}`)},
		{"neighbour of a wrong type", "", "claude codex", group(`{"hooks": [{"type": "command", "command": "true", "timeout": "5"}]}`)},
		{"neighbour of an unknown type", "", "claude codex", group(`{"hooks": [{"type": "shell", "command": "true"}]}`)},
		{"neighbour that fails open", "claude codex", "", group(`{"hooks": [{"type": "command", "command": "true", "onFailure": "continue"}]}`)},
		{"fault under another event", "claude", "codex", later(`"PreToolUse"`, `"Stop": [{"hooks": [{"type": "x"}]}], "PreToolUse"`)},
		{"fault under PermissionRequest", "", "claude codex", later(`"PreToolUse"`, `"PermissionRequest": [{"hooks": [{"type": "x"}]}], "PreToolUse"`)},
		{"many sound settings", "claude", "", setting(`"cleanupPeriodDays": 1, "autoUpdatesChannel": "rc", "enabledPlugins": {"a@b": [], "c@d": false}, ` +
			`"statusLine": {"type": "command", "command": "true"}, "attribution": {"commit": ""}, "permissions": {"allow": [1], "defaultMode": "manual"}`)},
		{"status line without a type", "", "claude", setting(`"statusLine": {"command": "true"}`)},
		{"off as a string", "", "gemini", setting(`"hooksConfig": {"enabled": "false"}`)},
		{"async", "", "claude codex", field(`"async": true`)},
		{"status message", "claude codex", "", field(`"statusMessage": "<checking>"`)},
		{"fraction of a second", "claude", "codex", edit(`"timeout": 10`, `"timeout": 10.5`)},
		{"matcher in lower case", "", "claude codex", edit(`"Bash|`, `"bash|`)},
		{"off in the project", "", "claude", inProject(".claude/settings.json", `{"disableAllHooks": true}`)},
		{"broken project file", "claude", "", inProject(".claude/settings.json", `{"disableAllHooks": true,}`)},
		{"unreviewed", "", "codex", func(*machine) {}},
		{"feature off", "", "codex", configured("[features]\nhooks = false")},
		{"old feature off", "", "codex", configured("[features]\ncodex_hooks = false")},
		{"disabled", "", "codex", configured("enabled = false")},
		{"off in an untrusted project", "codex", "", inProject(".codex/config.toml", "[features]\nhooks = false")},
		{"linked folder", "codex", "", func(m *machine) {
			m.must(os.Rename(m.home+"/.codex", m.home+"/dotfiles"))
			m.must(os.Symlink("dotfiles", m.home+"/.codex"))
			m.review()
		}},
		{"linked CODEX_HOME", "codex", "", func(m *machine) {
			m.must(os.Symlink(".codex", m.home+"/link"))
			m.env = append(m.env, "CODEX_HOME="+m.home+"/link")
			m.review()
		}},
		{"disabled by name", "", "gemini", inProject(".gemini/settings.json", `{"hooksConfig": {"disabled": ["floorgate"]}}`)},
		{"untrusted folder", "", "gemini", func(m *machine) { m.write(m.home+"/.gemini/trustedFolders.json", "{}") }},
	} {
		for client := range strings.FieldsSeq(c.wired + " " + c.broken) {
			t.Run(client+"/"+c.name, func(t *testing.T) {
				m, want := newMachine(t, client), strings.Contains(c.wired, client)
				m.floorgate("install")
				c.change(m)
				status := m.status()
				heard, finished := m.converse(m.shell(canary))
				if !finished && client != "gemini" { // which refuses to start on bad settings or in an untrusted folder
					t.Fatalf("the client stopped early: %s", heard)
				}
				if refused := finished && !m.has("refused"); refused != want || want && !strings.Contains(heard, refusal) || (status.State == "wired") != want {
					t.Errorf("want wired = %t; the client refused the canary: %t (finished: %t); status = %+v", want, refused, finished, status)
				}
			})
		}
	}
}
