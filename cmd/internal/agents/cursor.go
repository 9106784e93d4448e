package agents

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// Cursor is the Cursor editor and its command line. Its rules follow the hook code in its SDK, version 1.5.3.
const Cursor Name = "cursor"

const cursorShellEvent = "beforeShellExecution"

func cursor() *Agent {
	return &Agent{
		Name: Cursor, Title: "Cursor", Programs: []string{"cursor", "cursor-agent"},
		Signs:            []string{"/Applications/Cursor.app", "~/Applications/Cursor.app"},
		Folder:           ".cursor",
		System:           SystemPath{"/etc/cursor", "/Library/Application Support/Cursor", "/ProgramData/Cursor"},
		ProjectVariables: []string{"CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
		HereDocument:     true,
		Unseen:           "the team dashboard, workspace trust, and cloud agents",
		Layout: Layout{
			UserFile: "hooks.json", ProjectFile: ".cursor/hooks.json", Syntax: jsonfile.Syntax{Comments: true},
			Managed: Managed{File: "hooks.json"},
			// A matcher on the first event would test the command's text.
			Events:     []Event{{Name: cursorShellEvent}, {"preToolUse", "Write|Delete", []string{"Write", "Delete"}}},
			CommandKey: "command", TimeoutKey: "timeout", TimeoutUnit: time.Second, Flat: true, Untyped: true,
		},
		Executable: ExecutableFiles{Anywhere: []string{".cursor/hooks.json", ".cursor/hooks", ".cursor/mcp.json"}, InFolder: []string{"hooks.json"}},
		read:       readCursor, projects: cursorProjects,
	}
}

func readCursor(s *Settings) {
	how := format{syntax: cursorJSON, rule: cursorFile(), hooksOnly: true}
	files := slices.Concat(
		s.loadAll(s.systemPaths(s.Agent.System, "hooks.json"), ManagedScope, how),
		present(s.load(s.folder()+"/hooks.json", UserScope, how)),
		s.loadAll(s.inProject(".cursor/hooks.json"), ProjectScope, how),
	)
	for _, dir := range slices.Concat(s.Glob(s.folder()+"/plugins/local", "*"), s.Glob(s.folder()+"/plugins/cache", "*", "*", "*")) {
		for _, f := range s.loadPlugin(dir, ".cursor-plugin/plugin.json", format{syntax: cursorJSON, hooksOnly: true}) {
			f.unconfirmedPlugin()
			files = append(files, f)
		}
	}
	for _, f := range files {
		s.checkCursorLinks(f)
		s.checkCommentMarks(f)
		s.addCursorHooks(f)
	}
	s.cursorImports()
}

// cursorJSON removes comments before it parses, and does not stop at strings.
func cursorJSON(text []byte) (object, error) {
	if len(text) == 0 {
		return object{"version": 1.0, "hooks": object{}}, nil
	}
	stripped := compiled(`//[^\n\r\x{2028}\x{2029}]*`).ReplaceAll(text, nil)
	stripped = compiled(`(?s)/\*.*?\*/`).ReplaceAll(stripped, nil)
	doc, err := plainJSON(stripped)
	if err == nil {
		return doc, nil
	}
	if _, err := jsonWith(cursor().Layout.Syntax)(text); err != nil {
		return nil, err
	}
	return nil, errors.New("a string holds // or /*, as a URL does, and Cursor takes that for the start of a comment")
}

// checkCommentMarks finds a file that is still JSON once Cursor has cut into its strings.
func (s *Settings) checkCommentMarks(f *File) {
	if meant, err := jsonWith(s.Agent.Layout.Syntax)(f.Text); err == nil && f.doc != nil && !reflect.DeepEqual(meant, f.doc) {
		s.Ignored.Add(Failed, "settings.mangled", f.Name,
			"Cursor takes the text between /* and */ for a comment, even inside strings, so it changes or loses hooks in this file.",
			"Move those commands into scripts.")
	}
}

// checkCursorLinks is for a file inside the workspace, to which Cursor follows no link.
func (s *Settings) checkCursorLinks(f *File) {
	if s.Project != "" && disk.IsUnder(f.Path, s.Project) && f.Place.Path != path.Join(s.Real(s.Project), strings.TrimPrefix(f.Path, s.Project)) {
		f.notes.Add(Failed, "settings.link", f.Name, "The file lies in the project and is reached through a symbolic link, so Cursor does not load it.",
			"Put the file itself there.")
	}
}

// cursorFile is what Cursor demands of a hooks.json. One mismatch drops the file.
func cursorFile() schema.Rule {
	hook := func(value any) *schema.Mismatch {
		keys := schema.Fields{
			"type": schema.OneOf("command", "prompt"), "matcher": cursorMatcher, "timeout": schema.Positive,
			"loop_limit": schema.OrNull(schema.Count), "failClosed": schema.Boolean,
		}
		if at(value, "type") == "prompt" {
			filled := func(v any) *schema.Mismatch { return schema.Demand(strings.TrimSpace(textAt(v)) != "", "some text") }
			return keys.With(filled, "prompt model").Rule("prompt")(value)
		}
		return keys.With(schema.String, "command").Rule("command")(value)
	}
	events := schema.Fields{"*": schema.Forbidden}.With(schema.ListOf(hook), `beforeShellExecution beforeMCPExecution
		afterShellExecution afterMCPExecution beforeReadFile afterFileEdit beforeTabFileRead afterTabFileEdit stop
		beforeSubmitPrompt afterAgentResponse afterAgentThought sessionStart sessionEnd preCompact subagentStart subagentStop
		preToolUse postToolUse postToolUseFailure workspaceOpen`)
	return schema.Fields{"version": schema.Count, "hooks": events.Rule()}.Rule("version", "hooks")
}

func cursorMatcher(value any) *schema.Mismatch {
	matcher, isText := value.(string)
	return schema.Demand(isText && (matchesAll(matcher) || !invalidInJavaScript(matcher)), "a regular expression")
}

func (s *Settings) addCursorHooks(f *File) {
	s.checkEvents(f, cursorShellEvent, "preToolUse")
	for _, h := range s.addEntries(f, cursorShellEvent, schema.Anything, "command") {
		s.prepareForCursor(h)
		if h.MeantForShell, h.MatchesCommandText = true, true; !slices.Contains([]string{"", "*", ".", ".*", ".+", "^.*"}, textAt(h.matcher)) {
			h.MissesShell = true
			h.Note(Failed, "hook.matcher", "On "+cursorShellEvent+" the matcher tests the command's text, so every command that it does not match runs unchecked.",
				"Leave the matcher out.")
		}
	}
	for _, h := range s.addEntries(f, "preToolUse", schema.Anything, "command") {
		s.prepareForCursor(h)
		h.selectBy(javaScriptMatch, "Shell")
	}
}

func (s *Settings) prepareForCursor(h *Hook) {
	h.setTimeout(h.entry["timeout"], time.Second, time.Minute)
	h.FailClosed = h.entry["failClosed"] == true && !h.File.Borrowed
	h.BlocksOnSilence, h.Dir = h.FailClosed, path.Dir(h.File.Path)
	if h.File.Scope == ProjectScope {
		h.Dir = s.Project
	}
}

// cursorImports adds the hooks of Claude Code's files. Cursor reads nothing else in them, and no off switch.
func (s *Settings) cursorImports() {
	how := format{syntax: plainJSON, rule: cursorImportedFile(), hooksOnly: true}
	for _, f := range slices.Concat(
		present(s.load(s.Home+"/.claude/settings.json", UserScope, how)),
		s.loadAll(s.inProject(".claude/settings.json", ".claude/settings.local.json"), ProjectScope, how),
	) {
		f.Borrowed = true
		f.notes.Add(Unchecked, "settings.import", f.Name,
			"Cursor loads Claude Code's hooks while its third-party import setting is on, as it is by default. That setting was not read.", "")
		if !hasMatcher(f.get("hooks")) {
			f.notes.Add(Failed, "settings.import", f.Name, "Cursor imports Claude Code's hooks only from a file in which some group has a matcher.",
				fmt.Sprintf("Run 'floorgate install --harness %s'.", Cursor))
		}
		s.checkCursorLinks(f)
		for _, h := range s.addGroups(f, "PreToolUse") {
			s.prepareForCursor(h)
			h.setArgs(h.entry["args"])
			h.selectBy(cursorImportedMatch, "Shell")
		}
	}
}

const cursorImportedEvents = "PreToolUse PostToolUse UserPromptSubmit Stop SubagentStop SessionStart SessionEnd PreCompact"

func cursorImportedFile() schema.Rule {
	hook := schema.Fields{"timeout": schema.Positive, "command": schema.OrNull(schema.String)}.Rule()
	group := schema.Fields{"hooks": schema.ListOf(hook), "matcher": schema.OrNull(cursorMatcher)}.Rule("hooks")
	event := func(value any) *schema.Mismatch {
		if listAt(value) == nil { // skipped alone
			return nil
		}
		return schema.ListOf(group)(value)
	}
	return schema.Fields{"hooks": schema.Fields{}.With(event, cursorImportedEvents).Rule()}.Rule()
}

func hasMatcher(hooks any) bool {
	for event := range strings.FieldsSeq(cursorImportedEvents + " PermissionRequest Notification") {
		for _, group := range listAt(hooks, event) {
			if listAt(group, "hooks") != nil && slices.Contains(slices.Collect(maps.Keys(objectAt(group))), "matcher") {
				return true
			}
		}
	}
	return false
}

// cursorImportedMatch renames each of Claude Code's tools that stands alone between bars.
func cursorImportedMatch(matcher, tool string) match {
	parts := strings.Split(matcher, "|")
	for i, part := range parts {
		switch parts[i] = strings.TrimSpace(part); parts[i] {
		case "Bash":
			parts[i] = "Shell"
		case "Edit":
			parts[i] = "Write"
		}
	}
	return javaScriptMatch(strings.Join(parts, "|"), tool)
}
