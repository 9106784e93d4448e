package clients

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// A row changes a sound installation, and names the clients on which the gate then works and those on which it does not.
type row struct {
	name          string
	wired, broken string
	change        step
}

const (
	copilots = " copilot old-copilot "
	cursors  = " cursor piping-cursor "

	hooksOff       = `{"disableAllHooks": true}`
	hooksOn        = `{"disableAllHooks": false}`
	onlyManaged    = `{"allowManagedHooksOnly": true}`
	claudeProject  = ".claude/settings.json"
	claudeLocal    = ".claude/settings.local.json"
	claudeManaged  = "/etc/claude-code/managed-settings.json"
	copilotFile    = "~/.copilot/hooks/gate.json"
	copilotUser    = "~/.copilot/settings.json"
	copilotProject = ".github/copilot/settings.json"
	copilotManaged = "/etc/github-copilot/managed-settings.json"
	geminiTrust    = "~/.gemini/trustedFolders.json"
	coworkVariable = "CLAUDE_CODE_USE_COWORK_PLUGINS"
	coworkInEnv    = `"env": {"` + coworkVariable + `": "1"}`
	simpleInEnv    = `"env": {"CLAUDE_CODE_SIMPLE": "1"}`
)

var commonRows = []row{
	{"as installed", "claude codex gemini" + copilots + cursors, "", review},
	{"crlf", "claude codex gemini copilot cursor", "", crlf},
	{"moved folder", "claude gemini copilot", "", movedFolder},
	{"link", "claude codex copilot cursor", "", linked},
	{"byte order mark", "claude", "codex gemini copilot cursor", later("{", "\uFEFF{")},
	{"utf-16", "claude", "codex gemini copilot cursor", utf16},
	{"comment", "gemini cursor", "claude codex copilot", later("{", "{ // mine\n")},
	{"trailing comma", "", "claude codex gemini copilot cursor", later("]\n  }", "],\n  }")},
	{"repeated key", "claude copilot cursor", "codex", setting(`"hooks": {}`)},
	{"unknown key", "claude copilot cursor", "codex", setting(`"mine": 1`)},
	{"unknown event", "claude codex copilot", "cursor", event(`"Someday": []`)},
	{"no version", "copilot", "cursor", edit(`"version"`, `"mine"`)},
	{"command without braces", "claude codex gemini copilot", "", withoutBraces},
	{"version 2", "cursor", "copilot", edit(`"version": 1`, `"version": 2`)},
	{"version as a string", "", "copilot cursor", edit(`"version": 1`, `"version": "1"`)},
	{"for an untrusted project", "claude cursor", "codex" + copilots, all(forProject, review)},
	{"for a trusted project", "codex gemini" + copilots, "", all(forProject, trusted, review)},
}

// groupRows are for the agents that list their hooks in groups.
var groupRows = []row{
	{"event that is no list", "claude", "codex", event(`"Stop": {}`)},
	{"neighbour", "claude codex", "", neighbour(`{"hooks": [{"type": "command", "command": "true"}]}`)},
	{"neighbour without a group", "codex", "claude", neighbour(`{"type": "command", "command": "true"}`)},
	{"neighbour of a wrong type", "", "claude codex", neighbour(`{"hooks": [{"type": "command", "command": "true", "timeout": "5"}]}`)},
	{"neighbour of an unknown type", "", "claude codex", neighbour(`{"hooks": [{"type": "shell", "command": "true"}]}`)},
	{"neighbour that fails open", "claude codex", "", neighbour(`{"hooks": [{"type": "command", "command": "true", "onFailure": "continue"}]}`)},
	{"fault under another event", "claude", "codex", event(`"Stop": [{"hooks": [{"type": "x"}]}]`)},
	{"fault under PermissionRequest", "", "claude codex", event(`"PermissionRequest": [{"hooks": [{"type": "x"}]}]`)},
	{"async", "", "claude codex", field(`"async": true`)},
	{"status message", "claude codex", "", field(`"statusMessage": "<checking>"`)},
	{"fraction of a second", "claude", "codex", edit(`"timeout": 10`, `"timeout": 10.5`)},
	{"matcher in lower case", "", "claude codex", edit(`"Bash|`, `"bash|`)},
}

var claudeRows = []row{
	{"matcher without Monitor", "claude", "", edit("|Monitor", "")},
	{"wrong type elsewhere", "", "claude", setting(`"cleanupPeriodDays": "x"`)},
	{"null elsewhere", "", "claude", setting(`"model": null`)},
	{"null where it is allowed", "claude", "", setting(`"enableAllProjectMcpServers": null, "skipDangerousModePermissionPrompt": null`)},
	{"verbose as a string", "", "claude", setting(`"verbose": "yes"`)},
	{"attribution as a switch", "claude", "", setting(`"attribution": false`)},
	{"plugin with a list of numbers", "", "claude", setting(`"enabledPlugins": {"a@b": [1]}`)},
	{"unknown mode", "", "claude", setting(`"permissions": {"defaultMode": "x"}`)},
	{"status line without a type", "", "claude", setting(`"statusLine": {"command": "true"}`)},
	{"many sound settings", "claude", "", setting(`"cleanupPeriodDays": 1, "autoUpdatesChannel": "rc", "enabledPlugins": {"a@b": [], "c@d": false}, ` +
		`"statusLine": {"type": "command", "command": "true"}, "attribution": {"commit": ""}, "permissions": {"allow": [1], "defaultMode": "manual"}`)},

	{"number in env", "claude", "", setting(`"env": {"A": 1}`)},
	{"simple mode", "", "claude", variable("CLAUDE_CODE_SIMPLE", "1")},
	{"simple mode in env", "", "claude", setting(simpleInEnv)},
	{"simple mode in the state file", "", "claude", file("~/.claude.json", "{"+simpleInEnv+"}")},
	{"simple mode in the project", "claude", "", file(claudeProject, "{"+simpleInEnv+"}")},
	{"safe mode in env", "", "claude", setting(`"env": {"CLAUDE_CODE_SAFE_MODE": "1"}`)},
	{"cowork", "", "claude", variable(coworkVariable, "1")},
	{"cowork as a word", "", "claude", variable(coworkVariable, "YES")},
	{"cowork switched off", "claude", "", variable(coworkVariable, "0")},
	{"cowork in env", "", "claude", setting(coworkInEnv)},
	{"cowork in the state file", "", "claude", file("~/.claude.json", "{"+coworkInEnv+"}")},
	{"cowork in the project", "claude", "", file(claudeProject, "{"+coworkInEnv+"}")},
	{"cowork with a hook in its own file", "claude", "", all(movedTo("~/.claude/cowork_settings.json"), variable(coworkVariable, "1"))},
	{"cowork with a hook in the project", "claude", "", all(forProject, variable(coworkVariable, "1"))},

	{"off in the project", "", "claude", file(claudeProject, hooksOff)},
	{"off in a broken project file", "claude", "", file(claudeProject, `{"disableAllHooks": true,}`)},
	{"off beside a wrong type", "claude", "", file(claudeProject, `{"disableAllHooks": true, "verbose": "yes"}`)},
	{"off for the user and on in the project", "", "claude", all(setting(`"disableAllHooks": true`), file(claudeProject, hooksOn))},
	{"off for the user and on locally", "claude", "", all(setting(`"disableAllHooks": true`), file(claudeLocal, hooksOn))},
	{"off in the project and on locally", "claude", "", all(file(claudeProject, hooksOff), file(claudeLocal, hooksOn))},
	{"project hook from a subfolder", "", "claude", all(forProject, startedBelow)},
	{"local hook from a subfolder", "claude", "", all(movedTo(claudeLocal), startedBelow)},
}

var codexRows = []row{
	{"description", "codex", "", setting(`"description": "mine"`)},
	{"unreviewed", "", "codex", all()},
	{"feature off", "", "codex", configured("[features]\nhooks = false")},
	{"old feature off", "", "codex", configured("[features]\ncodex_hooks = false")},
	{"feature on and old feature off", "codex", "", configured("[features]\nhooks = true\ncodex_hooks = false")},
	{"disabled", "", "codex", configured("enabled = false")},
	{"off in an untrusted project", "codex", "", all(file(".codex/config.toml", "[features]\nhooks = false"), review)},
	{"off in a trusted project", "", "codex", all(review, trusted, file(".codex/config.toml", "[features]\nhooks = false"))},
	{"null for onFailure", "codex", "", event(`"Stop": [{"hooks": [{"type": "command", "command": "true", "onFailure": null}]}]`)},
	{"linked folder", "codex", "", func(m *machine) {
		m.must(os.Rename(m.home+"/.codex", m.home+"/dotfiles"))
		m.must(os.Symlink("dotfiles", m.home+"/.codex"))
		review(m)
	}},
	{"linked CODEX_HOME", "codex", "", all(func(m *machine) { m.must(os.Symlink(".codex", m.home+"/link")) }, variable("CODEX_HOME", "~/link"), review)},
}

var geminiRows = []row{
	{"off as a string", "", "gemini", setting(`"hooksConfig": {"enabled": "false"}`)},
	{"on as a string", "gemini", "", setting(`"hooksConfig": {"enabled": "true"}`)},
	{"disabled by name", "", "gemini", file(".gemini/settings.json", `{"hooksConfig": {"disabled": ["floorgate"]}}`)},
	{"distrusted folder", "", "gemini", func(m *machine) { m.write(m.path(geminiTrust), encode(object{m.project: "DO_NOT_TRUST"})) }},
	{"folder that is not yet trusted", "", "gemini", all(file(geminiTrust, "{}"), undecided)},
}

var copilotRows = []row{
	{"file in a subfolder", copilots, "", movedTo("~/.copilot/hooks/mine/gate.json")},
	{"hidden file", "", "copilot", movedTo("~/.copilot/hooks/.gate.json")},
	{"event that is no list", "", "copilot", event(`"sessionEnd": {}`)},
	{"bad neighbour", "copilot", "old-copilot", neighbour(`{"type": "command", "bash": 3}`)},
	{"fault under another event", "copilot", "old-copilot", event(`"sessionEnd": [{"type": "x"}]`)},
	{"timeout as a string", "", "copilot", edit(`"timeoutSec": 10`, `"timeoutSec": "10"`)},
	{"neighbour without a command", "copilot", "old-copilot", neighbour(`{"type": "command"}`)},
	{"in a group", copilots, "", forClaude(movedTo(copilotFile))},
	{"in a group with a timeout as a string", "", "copilot", forClaude(edit(`"timeout": 10`, `"timeout": "10"`), movedTo(copilotFile))},
	{"matcher in Claude Code's spelling", "", "copilot", edit(`"bash|`, `"Bash|`)},
	{"matcher that is a star", "", "copilot", edit(`"matcher": "`, `"matcher": "*", "mine": "`)},
	{"empty matcher", "", "copilot", edit(`"matcher": "`, `"matcher": "", "mine": "`)},
	{"refusal by the exit code alone", "", "old-copilot", all(edit(" || ", " >/dev/null || "), undecided)},
	{"no matcher", "copilot", "", edit(`"matcher"`, `"mine"`)},
	{"in settings with a comment and a trailing comma", "copilot", "", all(edit("{", "\uFEFF{ // mine\n"), edit("]\n  }", "],\n  }"), movedTo(copilotUser))},
	{"in settings with a bad neighbour", "", "copilot", all(neighbour(`{"type": "command", "bash": 3}`), movedTo(copilotUser))},
	{"in settings with a wrong type elsewhere", "", "copilot", all(setting(`"model": 3`), movedTo(copilotUser))},
	{"in the project's settings", "copilot", "", all(movedTo(copilotProject), trusted)},
	{"in the project's settings with a comment", "", "copilot", all(edit("{", "{ // mine\n"), movedTo(copilotProject), trusted)},
	{"project hook from a subfolder without git", "", "copilot", all(forProject, trusted, inSubfolder)},
	{"project hook from a subfolder", "copilot", "", all(forProject, trusted, startedBelow)},
	{"hook in a subfolder of the work tree", "", "copilot", all(trusted, startedBelow, movedTo(".github/hooks/gate.json"))},
	{"in Claude Code's user file", "", "copilot", forClaude()},
	{"in Claude Code's project file", copilots, "", all(forClaude(forProject), trusted)},
	{"in Claude Code's project file and async", "copilot", "", all(forClaude(field(`"async": true`), movedTo(claudeProject)), trusted)},
	{"in Claude Code's project file with if", "copilot", "", all(forClaude(field(`"if": "Bash(git *)"`), movedTo(claudeProject)), trusted)},
	{"in Claude Code's file of an untrusted project", "", "copilot", forClaude(forProject)},

	{"off in its own file", "", "copilot", setting(`"disableAllHooks": true`)},
	{"off in the user's settings", "copilot", "", file(copilotUser, hooksOff)},
	{"off in a trusted project", "", copilots, all(file(copilotProject, hooksOff), trusted)},
	{"off in an untrusted project", "copilot", "", file(copilotProject, hooksOff)},
	{"off in Claude Code's project file", "", "copilot", all(file(claudeProject, hooksOff), trusted)},
	{"off beside a wrong type", "copilot", "", all(file(copilotProject, `{"disableAllHooks": true, "model": 3}`), trusted)},
	{"disabledHooks", "", "copilot", disabledIn(copilotUser)},
	{"disabledHooks with another hook", "copilot", "", file(copilotUser, `{"disabledHooks": ["`+strings.Repeat("0", 64)+`"]}`)},
	{"disabledHooks in the project", "copilot", "", all(disabledIn(copilotProject), trusted)},
}

var cursorRows = []row{
	{"neighbour", "cursor", "", neighbour(`{"command": "true"}`)},
	{"bad neighbour", "", "cursor", neighbour(`{"command": "true", "timeout": "5"}`)},
	{"two slashes in a neighbour", "", "cursor", neighbour(`{"command": "true a//b"}`)},
	{"comment marks in a neighbour", "cursor", "", neighbour(`{"command": "true a/*/b*/c"}`)},
	{"comment marks around the gate", "", "cursor", all(
		neighbour(`{"command": "true a/*"}`), edit("\n    ],", `, {"command": "true */b"}],`))},
	{"matcher on the shell event", "", "cursor", field(`"matcher": "Shell"`)},
	{"failClosed", "", "cursor", all(field(`"failClosed": true`), blocksAll)}, // the gate's silence then counts as a failure
	{"command without braces", "", "cursor", all(withoutBraces, blocksAll)},
	{"in Claude Code's file without braces", "", "cursor", all(forClaude(withoutBraces), blocksAll)},
	{"link in the project", "", "cursor", func(m *machine) {
		m.must(os.Rename(m.home+"/.cursor", m.project+"/dotfiles"))
		m.must(os.Symlink("dotfiles", m.project+"/.cursor"))
	}},
	{"beside a broken file of Claude Code", "cursor", "", file("~/.claude/settings.json", "{,")},
	{"in Claude Code's user file", cursors, "", forClaude()},
	{"in Claude Code's project file", "cursor", "", forClaude(forProject)},
	{"in Claude Code's file with its hooks off", "cursor", "", forClaude(setting(`"disableAllHooks": true`))},
	{"in Claude Code's file with a byte order mark", "", "cursor", forClaude(edit("{", "\uFEFF{"))},
	{"in Claude Code's file and async", "cursor", "", forClaude(field(`"async": true`))},
	{"in Claude Code's file with a pattern for Bash", "", "cursor", forClaude(edit(`"Bash|`, `"^Bash$|`))},
	{"in Claude Code's file without a matcher", "", "cursor", forClaude(edit(`"matcher"`, `"mine"`))},
}

// systemRows write under /etc, which all the real clients share.
var systemRows = []row{
	{"only managed hooks", "", "claude", file(claudeManaged, onlyManaged)},
	{"only managed hooks and a later file that allows all", "claude", "", all(
		file(claudeManaged, onlyManaged), file("/etc/claude-code/managed-settings.d/a.json", `{"allowManagedHooksOnly": false}`))},
	{"off in the project and on in managed settings", "claude", "", all(file(claudeProject, hooksOff), file(claudeManaged, hooksOn))},
	{"managed hook and off in the project", "claude", "", all(movedTo(claudeManaged), file(claudeProject, hooksOff))},
	{"managed hook beside a wrong type", "claude", "", all(setting(`"verbose": "yes"`), movedTo(claudeManaged))},
	{"managed hook in simple mode", "claude", "", all(movedTo(claudeManaged), variable("CLAUDE_CODE_SIMPLE", "1"))},
	{"only managed hooks", "", "copilot", file(copilotManaged, onlyManaged)},
	{"only managed hooks as a string", "", "copilot", file(copilotManaged, `{"allowManagedHooksOnly": "true"}`)},
	{"only hooks of plugins", "", "copilot", file(copilotManaged, `{"strictPluginOnlyCustomization": ["hooks"]}`)},
	{"only managed hooks and a policy hook", "copilot", "", all(movedTo("/etc/github-copilot/policy.d/gate.json"), file(copilotManaged, onlyManaged))},
	{"hook in managed settings", "", "copilot", movedTo(copilotManaged)},
	{"managed hook", "cursor", "", movedTo("/etc/cursor/hooks.json")},
	{"managed install", "claude codex gemini copilot cursor", "", installedManaged},
	{"managed install and off for the user", "claude", "", all(installedManaged, file("~/.claude/settings.json", hooksOff))},
	{"managed install and off in the project", "claude", "", all(installedManaged, file(claudeProject, hooksOff))},
	{"managed install and off for the user", "codex", "", all(installedManaged, configured("[features]\nhooks = false"))},
	{"managed install and off by the older key", "codex", "", all(installedManaged, configured("[features]\ncodex_hooks = false"))},
	{"managed install and off in the project", "gemini", "", all(installedManaged, file(".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`))},
	{"managed install and disabled by name", "", "gemini", all(installedManaged, file(".gemini/settings.json", `{"hooksConfig": {"disabled": ["floorgate"]}}`))},
	{"managed install and off in the project", "copilot", "", all(installedManaged, file(".github/copilot/settings.json", hooksOff), trusted)},
}

// eachRow runs a test for each row and client. The test gets the machine after the row's change.
func eachRow(t *testing.T, start func(*testing.T, client) *machine, test func(m *machine, wired bool)) {
	for i, r := range slices.Concat(systemRows, commonRows, groupRows, claudeRows, codexRows, geminiRows, copilotRows, cursorRows) {
		for name := range strings.FieldsSeq(r.wired + " " + r.broken) {
			t.Run(name+"/"+r.name, func(t *testing.T) {
				if i >= len(systemRows) {
					t.Parallel()
				}
				m := start(t, clients[slices.IndexFunc(clients, func(c client) bool { return c.name == name })])
				m.floorgate("install")
				r.change(m)
				test(m, slices.Contains(strings.Fields(r.wired), name))
			})
		}
	}
}

func (m *machine) expectWired(wired bool) {
	m.Helper()
	if got := m.status(); (got.State == "wired") != wired {
		m.Errorf("the gate works: %t, but status = %+v", wired, got)
	}
	want := 1
	if wired {
		want = 0
	} else if m.undecided {
		want = 2
	}
	if code, report := m.audit(); code != want {
		m.Errorf("the gate works: %t, but the audit exits %d, want %d:\n%s", wired, code, want, report)
	}
}

func TestStatusAndAuditAgreeOnEveryRow(t *testing.T) {
	dependOnSources(t)
	eachRow(t, newMachine, (*machine).expectWired)
}
