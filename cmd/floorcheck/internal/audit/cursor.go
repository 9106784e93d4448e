package audit

import (
	"path"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/verify/probe"
)

var cursor = client{
	harness: probe.Cursor, title: "Cursor", folder: ".cursor",
	programs: []string{"cursor", "cursor-agent"}, traces: []string{"/Applications/Cursor.app", "~/Applications/Cursor.app"},
	unseen: "the team dashboard, workspace trust, and cloud agents. These rules follow Cursor's documentation, and were never run against it",
	survey: surveyCursor,
}

const cursorShellEvent = "beforeShellExecution"

var (
	versionOne = number("1", func(n float64) bool { return n == 1 })
	// versioned is the hook file of Cursor and of Copilot CLI.
	versioned   = format{syntax: unobservedJSON, shape: fields{"version": versionOne, "hooks": fields{"*": aList}.shape()}.shape("version")}
	cursorEntry = either(
		fields{"command": aString, "timeout": aNumber, "matcher": aString, "failClosed": aBoolean}.shape("command"),
		fields{"type": oneOf("prompt")}.shape("type"),
	)
)

func surveyCursor(s *survey) {
	files := slices.Concat(
		s.loadAll(s.systemPaths("/etc/cursor/hooks.json", "/Library/Application Support/Cursor/hooks.json"), managedScope, versioned),
		present(s.load(s.folder()+"/hooks.json", userScope, versioned)),
		s.loadAll(s.inProject(".cursor/hooks.json"), projectScope, versioned),
	)
	for _, dir := range slices.Concat(s.glob(s.folder()+"/plugins/local", "*"), s.glob(s.folder()+"/plugins/cache", "*", "*", "*")) {
		for _, src := range s.loadPlugin(dir, ".cursor-plugin/plugin.json", format{syntax: unobservedJSON}) {
			src.unconfirmedPlugin()
			files = append(files, src)
		}
	}
	for _, src := range files {
		s.addCursorHooks(src)
	}
	s.borrowClaude(userScope, s.home+"/.claude/settings.json")
	s.borrowClaude(projectScope, s.inProject(".claude/settings.json", ".claude/settings.local.json")...)
}

func (s *survey) addCursorHooks(src *source) {
	s.strayEvents(src, cursorShellEvent, "preToolUse")
	for _, event := range []string{cursorShellEvent, "preToolUse"} {
		for _, h := range s.addEntries(src, event, cursorEntry, "command") {
			h.setTimeout(h.entry["timeout"], time.Second, time.Minute)
			h.failClosed, h.dir = h.entry["failClosed"] == true, path.Dir(src.path)
			if src.scope == projectScope {
				h.dir = s.project
			}
			switch {
			case event != cursorShellEvent:
				h.match(scriptMatch, "Shell")
			case slices.Contains([]string{"", "*", ".", ".*", ".+", "^.*"}, textAt(h.matcher)):
				h.shell = covered
			default:
				h.shell = missed
				h.note(fault, "hook.matcher", "On "+event+" the matcher tests the command's text, so every command that it does not match runs unchecked.",
					"Leave the matcher out.")
			}
		}
	}
}

// borrowClaude adds the hooks of Claude Code's files, which Cursor and Copilot CLI load too.
func (s *survey) borrowClaude(sc scope, paths ...string) []*source {
	sources := s.loadAll(paths, sc, format{syntax: unobservedJSON, shape: claudeHookFile})
	for _, src := range sources {
		src.borrowed = true
		if s.client.harness == probe.Cursor {
			src.notes.add(gap, "settings.import", src.name, "Cursor loads Claude Code's hooks while its third-party import setting is on, as it is by default. That setting was not read.", "")
			if src.get("disableAllHooks") == true {
				src.notes.add(doubt, "off.disableAllHooks", src.name, "Whether Cursor honours disableAllHooks in Claude Code's settings is not known.", "Remove that setting.")
			}
		}
		s.addClaudeHooks(src)
	}
	return sources
}
