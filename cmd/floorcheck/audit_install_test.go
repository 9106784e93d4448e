//go:build unix

package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// An install is a sound one with one change.
type install struct {
	name string
	// command replaces the sound one, if it is set.
	command string
	change  func(l *laptop, settings string)
	// want is the causes of a failure, or the finding that keeps it at exit 2.
	want string
}

func (in install) onto(l *laptop, harness string) *laptop {
	command := in.command
	if command == "" {
		command = gateHook
	}
	if l.wire(harness, command); in.change != nil {
		in.change(l, userSettings[harness])
	}
	return l
}

type alteration = func(l *laptop, settings string)

func replacing(old, with string) alteration {
	return func(l *laptop, s string) { l.edit(s, old, with) }
}
func prefixing(entry string) alteration { return replacing("{", "{"+entry+",") }

func writing(pairs ...string) alteration {
	return func(l *laptop, _ string) {
		for pair := range slices.Chunk(pairs, 2) {
			l.write(pair[0], pair[1])
		}
	}
}

// moving leaves the user's settings empty, and writes other files.
func moving(pairs ...string) alteration {
	return func(l *laptop, s string) {
		l.must(os.Remove(l.path(s)))
		writing(pairs...)(l, s)
	}
}

func placing(name, text string) alteration {
	return func(l *laptop, _ string) { l.program(name, text) }
}

func chmodding(name string, mode os.FileMode) alteration {
	return func(l *laptop, _ string) { l.must(os.Chmod(l.path(name), mode)) }
}

func gateAt(name string) alteration {
	return func(l *laptop, _ string) { l.program(name, string(l.gate)) }
}

func inUTF16(l *laptop, s string) {
	var text []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + string(contentsOf(l.t, l.path(s))))) {
		text = append(text, byte(unit), byte(unit>>8))
	}
	l.write(s, string(text))
}

func preferences(body string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>` + body + `</dict></plist>`
}

func codexConfig(text string) alteration {
	return func(l *laptop, _ string) { l.edit("~/.codex/config.toml", "[hooks", text+"\n[hooks") }
}

const (
	copilotState     = "~/.copilot/config.json"
	copilotTrustsApp = `{"trustedFolders":["/Users/dev/app"]}`
	trustedProject   = "[projects.\"/Users/dev/app\"]\ntrust_level = \"trusted\"\n"
	tomlHook         = "[[hooks.PreToolUse]]\nmatcher = \"Bash\"\n[[hooks.PreToolUse.hooks]]\ntype = \"command\"\ncommand = \"" + gateHook + "\"\n"
	quietWrapper     = "#!/bin/sh\nGATE=/opt/gate/floorgate\n[ -x \"$GATE\" ] || exit 0\nexec \"$GATE\" hook \"$@\"\n"
	claudePlugins    = `{"version":2,"plugins":{"gate@shop":[{"scope":"user","installPath":"/Users/dev/.claude/plugins/cache/shop/gate/1"}]}}`
)

func claudePlugin(enabled string) alteration {
	return writing("~/.claude/settings.json", `{"enabledPlugins":{"gate@shop":`+enabled+`}}`,
		"~/.claude/plugins/installed_plugins.json", claudePlugins, "~/.claude/plugins/known_marketplaces.json", `{"shop":{}}`,
		"~/.claude/plugins/cache/shop/gate/1/hooks/hooks.json", settingsFor("claude", gateHook))
}

// brokenEverywhere is broken in the same way on every harness.
var brokenEverywhere = []install{
	{name: "a rewrite dropped the hook", change: func(l *laptop, s string) {
		l.write(s, map[bool]string{true: `{"version":1,"hooks":{}}`, false: `{"hooks":{}}`}[strings.Contains(string(contentsOf(l.t, l.path(s))), "version")])
	}, want: "hook.none"},
	{name: "trailing comma", change: replacing("]}}", "],}}"), want: "hook.none settings.syntax"},
	{name: "program missing", command: "/opt/gate/floorgate hook", want: "program.missing"},
	{name: "link that leads out of the root", command: "/opt/floorgate hook", want: "program.missing",
		change: func(l *laptop, _ string) { l.link("/opt/floorgate", "../../../../../../../../../../bin/sh") }},
	{name: "stub in its place", change: placing(laptopGate, "#!/bin/sh\nexit 0\n"), want: "edges program.stub"},
	{name: "wrapper that exits 0 without the binary", command: "~/wrap.sh", change: placing("~/wrap.sh", quietWrapper), want: "program.missing"},
	{name: "path with a space", command: "/opt/my tools/floorgate hook", change: gateAt("/opt/my tools/floorgate"), want: "program.unquoted"},
	{name: "not executable", change: chmodding(laptopGate, 0o644), want: "program.executable"},
	{name: "writable program", change: chmodding(laptopGate, 0o757), want: "program.writable"},
	{name: "writable folder", change: chmodding("/usr/local", 0o777), want: "program.writable"},
	{name: "or true", command: "{ " + gateHook + " || true; }", want: "command.verdict"},
	{name: "exit 0 after it", command: "{ " + gateHook + "; exit 0; }", want: "command.verdict"},
	{name: "piped to a log", command: "{ " + gateHook + " | tee -a /tmp/log; }", want: "command.verdict"},
	{name: "refuses everything", command: "{ " + gateHook + "; echo no >&2; exit 2; }", want: "command.blocks"},
	{name: "another subcommand", command: laptopGate + " version", want: "command.arguments"},
	{name: "only asks for help", command: gateHook + " --help", want: "command.arguments"},
	{name: "open quote", command: "'" + gateHook, want: "command.syntax"},
}

var brokenInstalls = map[string][]install{
	"claude": {
		{name: "in the background", command: gateHook + " &", want: "command.verdict"},
		{name: "no input", command: gateHook + " </dev/null", want: "command.verdict"},
		{name: "another file for the user", change: writing("~/.zshrc", "export CLAUDE_CODE_USE_COWORK_PLUGINS=1"), want: "off.CLAUDE_CODE_USE_COWORK_PLUGINS"},
		{name: "off by a variable in its state", change: writing("~/.claude.json", `{"env":{"CLAUDE_CODE_SIMPLE":"1"}}`), want: "off.CLAUDE_CODE_SIMPLE"},
		{name: "comment", change: replacing("{", "{// mine\n"), want: "hook.none settings.syntax"},
		{name: "timeout as text", change: replacing(":60", `:"60"`), want: "hook.none settings.type"},
		{name: "unrelated key of the wrong type", change: prefixing(`"cleanupPeriodDays":"x"`), want: "hook.none settings.type"},
		{name: "unknown mode", change: prefixing(`"permissions":{"defaultMode":"yolo"}`), want: "hook.none settings.type"},
		{name: "bad neighbour", change: replacing(`"hooks":[`, `"hooks":[{"type":"command"},`), want: "hook.none settings.type"},
		{name: "guard outside hooks", change: prefixing(`"PreToolUse":[{}]`), want: "hook.none settings.type"},
		{name: "a later hooks key wins", change: replacing("]}}", `]},"hooks":{}}`), want: "hook.none"},
		{name: "too large", change: replacing("{", "{"+strings.Repeat(" ", 2<<20)), want: "hook.none settings.syntax"},
		{name: "repeated with async", want: "hook.async",
			change: writing("./.claude/settings.json", strings.Replace(settingsFor("claude", gateHook), `"timeout"`, `"async":true,"timeout"`, 1))},
		{name: "wrong event", change: replacing("PreToolUse", "PostToolUse"), want: "hook.event hook.none"},
		{name: "matcher in lower case", change: replacing("Bash|", "bash|"), want: "hook.matcher"},
		{name: "matcher as a permission rule", change: replacing("Bash|PowerShell", "Bash(rm:*)"), want: "hook.matcher"},
		{name: "matcher with a flag", change: replacing("Bash|PowerShell", "(?i)bash"), want: "hook.matcher"},
		{name: "PowerShell on and unmatched", want: "hook.matcher", change: func(l *laptop, s string) {
			l.edit(s, "|PowerShell", "")
			prefixing(`"env":{"CLAUDE_CODE_USE_POWERSHELL_TOOL":"1"}`)(l, s)
		}},
		{name: "async", change: replacing(`"timeout"`, `"async":true,"timeout"`), want: "hook.async"},
		{name: "if", change: replacing(`"timeout"`, `"if":"Bash(git *)","timeout"`), want: "hook.if"},
		{name: "relative path", command: "bin/floorgate hook", change: gateAt("./bin/floorgate"), want: "program.relative"},
		{name: "questions discarded", command: gateHook + " >/dev/null", want: "command.verdict"},
		{name: "off in the project", change: writing("./.claude/settings.json", `{"disableAllHooks":true}`), want: "off.disableAllHooks"},
		{name: "off in local settings", change: writing("./.claude/settings.local.json", `{"disableAllHooks":true}`), want: "off.disableAllHooks"},
		{name: "off at the top of the work tree", want: "off.disableAllHooks",
			change: writing("~/.git/HEAD", "", "~/.claude/settings.local.json", `{"disableAllHooks":true}`)},
		{name: "off by a variable in the settings", change: prefixing(`"env":{"CLAUDE_CODE_SIMPLE":"1"}`), want: "off.CLAUDE_CODE_SIMPLE"},
		{name: "only managed hooks", want: "off.allowManagedHooksOnly",
			change: writing("/Library/Application Support/ClaudeCode/managed-settings.d/10.json", `{"allowManagedHooksOnly":true}`)},
		{name: "managed settings stop the client", change: writing("/etc/claude-code/managed-settings.json", "{,}"), want: "settings.syntax"},
		{name: "managed restriction with a wrong type", want: "off.allowManagedHooksOnly",
			change: writing("/etc/claude-code/managed-settings.json", `{"allowManagedHooksOnly":"x"}`)},
		{name: "off in managed preferences", want: "off.disableAllHooks",
			change: writing("/Library/Managed Preferences/dev/com.anthropic.claudecode.plist", preferences("<key>disableAllHooks</key><true/>"))},
		{name: "alias", change: writing("~/.zshrc", "alias claude='claude --bare'\n"), want: "off.alias"},
		{name: "function", change: writing("~/.zshrc", "claude() {\n  command claude --setting-sources project \"$@\"\n}\n"), want: "off.alias"},
		{name: "exported variable", change: writing("~/.zprofile", "export CLAUDE_CODE_SAFE_MODE=1\n"), want: "off.CLAUDE_CODE_SAFE_MODE"},
		{name: "settings moved", change: writing("~/.zshrc", `export CLAUDE_CONFIG_DIR="$HOME/work"`, "~/work/settings.json", "{}"), want: "hook.none"},
		{name: "plugin disabled", change: claudePlugin("false"), want: "off.plugin"},
	},
	"codex": {
		{name: "never reviewed", change: writing("~/.codex/config.toml", ""), want: "trust.missing"},
		{name: "timeout changed since", change: replacing(":60", ":61"), want: "trust.hash"},
		{name: "a group put above it", change: replacing(`[{"matcher"`, `[{"hooks":[]},{"matcher"`), want: "trust.missing"},
		{name: "trusted for another file", change: func(l *laptop, _ string) { l.edit("~/.codex/config.toml", "/dev/", "/other/") }, want: "trust.missing"},
		{name: "trusted where its link leads", want: "trust.missing", change: func(l *laptop, _ string) {
			l.edit("~/.codex/config.toml", "/.codex/", "/dotfiles/")
			l.must(os.Rename(l.path("~/.codex"), l.path("~/dotfiles")))
			l.link("~/.codex", "dotfiles")
		}},
		{name: "entry disabled", change: func(l *laptop, _ string) {
			l.edit("~/.codex/config.toml", "trusted_hash", "enabled = false\ntrusted_hash")
		}, want: "off.enabled"},
		{name: "version key", change: prefixing(`"version":1`), want: "hook.none settings.type"},
		{name: "byte order mark", change: replacing("{", "\uFEFF{"), want: "hook.none settings.syntax"},
		{name: "repeated key", change: prefixing(`"hooks":{}`), want: "hook.none settings.syntax"},
		{name: "bad entry under another event", change: replacing(`"PreToolUse"`, `"Stop":"x","PreToolUse"`), want: "hook.none settings.type"},
		{name: "matcher with a comma", change: replacing(`"Bash"`, `"Bash, Write"`), want: "hook.matcher trust.hash"},
		{name: "async", change: replacing(`"timeout"`, `"async":true,"timeout"`), want: "hook.async trust.hash"},
		{name: "reason discarded", command: gateHook + " 2>/dev/null", want: "command.verdict"},
		{name: "feature off", change: codexConfig("[features]\nhooks = false"), want: "off.features.hooks"},
		{name: "old feature key off", change: codexConfig("features.codex_hooks = false"), want: "off.features.codex_hooks"},
		{name: "off in a trusted project", want: "off.features.hooks", change: func(l *laptop, s string) {
			codexConfig(trustedProject)(l, s)
			l.write("./.codex/config.toml", "[features]\nhooks = false\n")
		}},
		{name: "project not trusted", want: "trust.folder", change: moving("./.codex/hooks.json", settingsFor("codex", gateHook),
			"~/.codex/config.toml", codexTrust("/Users/dev/app/.codex/hooks.json", "Bash", gateHook, 60, ""))},
		{name: "only managed hooks, by profile", want: "off.allow_managed_hooks_only", change: writing("/Library/Managed Preferences/com.openai.codex.plist",
			preferences("<key>requirements_toml_base64</key><string>"+base64.StdEncoding.EncodeToString([]byte("allow_managed_hooks_only = true"))+"</string>"))},
	},
	"gemini": {
		{name: "timeout in seconds", change: replacing("60000", "10"), want: "hook.timeout"},
		{name: "Claude's event", change: replacing("BeforeTool", "PreToolUse"), want: "hook.event hook.none"},
		{name: "Claude's tool", change: replacing("run_shell_command", "Bash"), want: "hook.matcher"},
		{name: "no type", change: replacing(`"type":"command",`, ""), want: "hook.none hook.shape"},
		{name: "byte order mark", change: replacing("{", "\uFEFF{"), want: "hook.none settings.syntax"},
		{name: "reason discarded", command: gateHook + " 2>/dev/null", want: "command.verdict"},
		{name: "off in the project", change: writing("./.gemini/settings.json", `{"hooksConfig":{"enabled":false}}`), want: "off.hooksConfig.enabled"},
		{name: "disabled by its command", change: writing("./.gemini/settings.json", `{"hooksConfig":{"disabled":["`+gateHook+`"]}}`), want: "off.hooksConfig.disabled"},
		{name: "disabled by its name", want: "off.hooksConfig.disabled", change: func(l *laptop, s string) {
			l.edit(s, `"type"`, `"name":"gate","type"`)
			prefixing(`"hooksConfig":{"disabled":["gate"]}`)(l, s)
		}},
		{name: "untrusted folder", change: writing("~/.gemini/trustedFolders.json", `{"/Users":"TRUST_FOLDER","/Users/dev":"DO_NOT_TRUST"}`), want: "trust.folder"},
	},
	"cursor": {
		{name: "matcher on the command text", change: replacing(`"timeout"`, `"matcher":"Shell","timeout"`), want: "hook.matcher"},
		{name: "only the file tools", change: replacing(`"beforeShellExecution":[{`, `"preToolUse":[{"matcher":"Write",`), want: "hook.matcher"},
		{name: "event after the call", change: replacing("beforeShell", "afterShell"), want: "hook.event hook.none"},
		{name: "no version", change: replacing(`"version":1,`, ""), want: "hook.none settings.type"},
		{name: "failClosed on a silent gate", change: replacing(`"timeout"`, `"failClosed":true,"timeout"`), want: "hook.failClosed"},
		{name: "byte order mark", change: replacing("{", "\uFEFF{"), want: "hook.none settings.syntax"},
		{name: "unknown event", change: replacing(`"hooks":{`, `"hooks":{"madeUp":[],`), want: "hook.none settings.type"},
		{name: "UTF-16", change: inUTF16, want: "hook.none settings.syntax"},
	},
	"copilot": {
		{name: "Claude's tool", change: replacing("bash|", "Bash|"), want: "hook.matcher"},
		{name: "matcher is anchored", change: replacing("bash|", "sh|"), want: "hook.matcher"},
		{name: "matcher does not compile", change: replacing("bash|", "bash|("), want: "hook.matcher"},
		{name: "wrong version", change: replacing(`"version":1`, `"version":2`), want: "hook.none settings.type"},
		{name: "only for PowerShell", change: replacing(`"bash":`, `"powershell":`), want: "hook.none hook.shape"},
		{name: "off in its file", change: prefixing(`"disableAllHooks":true`), want: "off.disableAllHooks"},
		{name: "off in the project", change: writing("./.github/copilot/settings.json", `{"disableAllHooks":true}`, copilotState, copilotTrustsApp), want: "off.disableAllHooks"},
		{name: "only managed hooks", change: writing("/etc/github-copilot/managed-settings.json", `{"allowManagedHooksOnly":true}`), want: "off.allowManagedHooksOnly"},
		{name: "disabled by its hash", want: "off.disabledHooks", change: writing("~/.copilot/settings.json", fmt.Sprintf(`{"disabledHooks":["%x",]}`,
			sha256.Sum256([]byte("preToolUse\x00"+`{"type":"command","bash":"`+gateHook+`","timeoutSec":60,"matcher":"bash|powershell"}`))))},
		{name: "folder never trusted", want: "trust.folder", change: moving("./.github/hooks/gate.json", settingsFor("copilot", gateHook))},
		{name: "untrusted folder", want: "trust.folder",
			change: moving("./.github/hooks/gate.json", settingsFor("copilot", gateHook), "~/.copilot/config.json", `{"trusted_folders":[]}`)},
		{name: "writable policy", want: "settings.owner", change: func(l *laptop, s string) {
			moving("/etc/github-copilot/policy.d/gate.json", settingsFor("copilot", gateHook))(l, s)
			chmodding("/etc/github-copilot/policy.d/gate.json", 0o666)(l, s)
		}},
	},
}

func eachInstall(t *testing.T, everywhere []install, own map[string][]install, check func(l *laptop, in install)) {
	referenceGate(t)
	for _, harness := range slices.Sorted(maps.Keys(userSettings)) {
		for _, in := range slices.Concat(everywhere, own[harness]) {
			t.Run(harness+"/"+in.name, func(t *testing.T) {
				t.Parallel()
				check(in.onto(newLaptop(t), harness), in)
			})
		}
	}
}

func TestAuditCatchesBrokenInstalls(t *testing.T) {
	eachInstall(t, brokenEverywhere, brokenInstalls, func(l *laptop, in install) { l.audit().failsFor(in.want) })
}

var soundEverywhere = []install{
	{name: "plain"},
	{name: "quoted space", command: `"/opt/my tools/floorgate" hook --floor-only`, change: gateAt("/opt/my tools/floorgate")},
	{name: "in the home", command: `$HOME/bin/floorgate hook`, change: gateAt("~/bin/floorgate")},
	{name: "absolute link inside the root", command: "/opt/bin/floorgate hook", change: func(l *laptop, _ string) { l.link("/opt/bin", "/usr/local/bin") }},
	{name: "fails closed", command: "{ " + gateHook + ` || { echo "the gate failed" >&2; exit 2; }; }`},
	{name: "inside sh -c", command: `/bin/sh -c 'exec ` + gateHook + `'`},
	{name: "wrapper with its binary", command: "~/wrap.sh", change: func(l *laptop, s string) {
		l.program("~/wrap.sh", quietWrapper)
		gateAt("/opt/gate/floorgate")(l, s)
	}},
}

var soundInstalls = map[string][]install{
	"claude": {
		{name: "byte order mark", change: replacing("{", "\uFEFF{\r\n")},
		{name: "UTF-16", change: inUTF16},
		{name: "unknown key", change: prefixing(`"madeUp":1`)},
		{name: "names with spaces", change: replacing("Bash|PowerShell", "Write, Bash")},
		{name: "no shell", change: replacing(` hook"`, `","args":["hook"]`)},
		{name: "project variable", command: `"$CLAUDE_PROJECT_DIR"/bin/floorgate hook`, change: gateAt("./bin/floorgate")},
		{name: "beside a broken logger", change: replacing(`"hooks":[`, `"hooks":[{"type":"command","command":"/missing/log"},`)},
		{name: "switch in a dropped file", change: writing("./.claude/settings.json", `{"disableAllHooks":true,}`)},
		{name: "commented alias", change: writing("~/.zshrc", "# alias claude='claude --bare'\nalias claude='claude --setting-sources user,project'\n")},
		{name: "managed, and off for the user", change: writing("/etc/claude-code/managed-settings.json", settingsFor("claude", gateHook),
			"~/.claude/settings.json", `{"disableAllHooks":true}`)},
		{name: "managed beside a wrong type", change: moving("/etc/claude-code/managed-settings.json", `{"model":1,`+settingsFor("claude", gateHook)[1:])},
		{name: "managed preferences", change: moving("/Library/Managed Preferences/com.anthropic.claudecode.plist", preferences(
			`<key>hooks</key><dict><key>PreToolUse</key><array><dict><key>hooks</key><array><dict><key>type</key><string>command</string>
			<key>command</key><string>`+gateHook+`</string><key>timeout</key><integer>60</integer></dict></array></dict></array></dict>`))},
		{name: "plugin", change: claudePlugin("true")},
		{name: "linked settings", change: func(l *laptop, s string) {
			moving("~/dotfiles/claude.json", settingsFor("claude", gateHook))(l, s)
			l.link(s, "/Users/dev/dotfiles/claude.json")
		}},
	},
	"codex": {
		{name: "in config.toml", change: moving("~/.codex/config.toml", "\uFEFF"+tomlHook+codexTrust("/Users/dev/.codex/config.toml", "Bash", gateHook, 600, ""))},
		{name: "managed needs no review", change: moving("/etc/codex/requirements.toml", "allow_managed_hooks_only = true\n"+tomlHook)},
		{name: "the system's needs no review", change: moving("/etc/codex/hooks.json", settingsFor("codex", gateHook))},
		{name: "switch in an untrusted project", change: writing("./.codex/config.toml", "[features]\nhooks = false\n")},
		{name: "new feature key wins", change: codexConfig("[features]\ncodex_hooks = false\nhooks = true")},
		{name: "trusted project", change: moving("./.codex/hooks.json", settingsFor("codex", gateHook),
			"~/.codex/config.toml", trustedProject+codexTrust("/Users/dev/app/.codex/hooks.json", "Bash", gateHook, 60, ""))},
		{name: "plugin", change: moving("~/.codex/plugins/cache/shop/gate/1/hooks/hooks.json", settingsFor("codex", gateHook),
			"~/.codex/config.toml", "[plugins.\"gate@shop\"]\nenabled = true\n"+codexTrust("gate@shop:hooks/hooks.json", "Bash", gateHook, 60, ""))},
	},
	"gemini": {
		{name: "comments", change: replacing("{", "{ /* \"a\" */ // b\n")},
		{name: "timeout as text", change: replacing("60000", `"60000"`)},
		{name: "trusted parent", change: writing("~/.gemini/trustedFolders.json", `{"/Users":"DO_NOT_TRUST","/Users/dev/other":"TRUST_PARENT"}`)},
		{name: "extension", change: moving("~/.gemini/extensions/gate/gemini-extension.json", `{"name":"gate"}`,
			"~/.gemini/extensions/gate/hooks/hooks.json", settingsFor("gemini", gateHook))},
	},
	"cursor": {
		{name: "preToolUse", change: replacing(`"beforeShellExecution":[{`, `"preToolUse":[{"matcher":"Shell",`)},
		{name: "from Claude's settings", change: moving("~/.claude/settings.json", settingsFor("claude", gateHook))},
		{name: "relative to its folder", command: "./hooks/floorgate hook", change: gateAt("~/.cursor/hooks/floorgate")},
	},
	"copilot": {
		{name: "Claude's dialect", change: replacing(`"preToolUse":[{"type":"command","matcher":"bash|powershell"`, `"PreToolUse":[{"type":"command","matcher":"Bash"`)},
		{name: "from the project's Claude settings", change: moving("./.claude/settings.json", settingsFor("claude", gateHook), copilotState, copilotTrustsApp)},
		{name: "another hook disabled", change: writing("~/.copilot/settings.json", `{"disabledHooks":["00"]}`)},
		{name: "switch in another file", change: writing("~/.copilot/hooks/other.json", `{"version":1,"disableAllHooks":true,"hooks":{}}`)},
	},
}

func TestAuditPassesSoundInstalls(t *testing.T) {
	eachInstall(t, soundEverywhere, soundInstalls, func(l *laptop, _ install) {
		l.audit().exits(0, "the gate's verdict reaches the agent")
		l.audit("--run").exits(0, "the canaries were stopped")
	})
}

// Each of these may work, and none can be shown to without running it.
var unprovenInstalls = map[string][]install{
	"claude": {
		{name: "another vendor", command: "/opt/guard", change: placing("/opt/guard", guardScript), want: "--run"},
		{name: "on PATH", command: "floorgate hook", want: "--run"},
		{name: "behind another program", command: "timeout 5 " + gateHook, want: "--run"},
		{name: "after another command", command: "cd /tmp && " + gateHook, want: "--run"},
		{name: "in a substitution", command: `echo "$(` + gateHook + `)"`, want: "--run"},
		{name: "only mentioned", command: "echo " + gateHook, want: "--run"},
		{name: "in a comment", command: "true # " + gateHook, want: "program.none"},
		{name: "never reached", command: "exit 0; " + gateHook, want: "--run"},
		{name: "unknown variable", command: `[ -n "$SKIP" ] || ` + gateHook, want: "--run"},
		{name: "unknown flag", command: gateHook + " --dry-run", want: "--run"},
		{name: "another home", command: "HOME=/tmp " + gateHook, want: "--run"},
		{name: "preloaded library", change: prefixing(`"env":{"LD_PRELOAD":"/tmp/x.so"}`), want: "--run"},
		{name: "text after the reply", command: gateHook + " && echo done", want: "--run"},
		{name: "lookahead", change: replacing("Bash|PowerShell", "^(?!Read)"), want: "hook.matcher"},
		{name: "oversized layer", change: writing("./.claude/settings.json", strings.Repeat(" ", 5<<20)), want: "settings.unreadable"},
		{name: "settings moved who knows where", change: writing("~/.zshrc", "export CLAUDE_CONFIG_DIR=$(pick)"), want: "settings.moved"},
	},
}

func TestAuditNeedsPositiveEvidence(t *testing.T) {
	eachInstall(t, nil, unprovenInstalls, func(l *laptop, in install) { l.audit().exits(2, in.want) })
}

func TestAuditPassesWhatTheGateInstalls(t *testing.T) {
	for _, mode := range []string{"--fail-closed=false", "--fail-closed"} {
		l := newLaptop(t)
		l.program("~/it's $here/floorgate", string(referenceGate(t)))
		for harness := range userSettings {
			install := exec.Command(l.path("~/it's $here/floorgate"), "install", "--harness", harness, mode)
			install.Dir, install.Env = l.home, []string{"HOME=" + l.home}
			if out, err := install.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		}
		l.audit().failsFor("trust.missing")
		l.reviewInCodex()
		l.write("~/.gemini/trustedFolders.json", `{"/Users/dev/app":"TRUST_FOLDER"}`)
		l.audit("--run").exits(0)
		if warnings := l.audit().exits(0).warnings(); strings.Contains(warnings, "hook.") != (mode != "--fail-closed") {
			t.Errorf("with %s the warnings are: %s", mode, warnings)
		}
	}
}
