package agents

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// Claude is Claude Code. Its rules follow version 2.1.358.
const Claude Name = "claude"

// claudeCowork makes Claude Code read cowork_settings.json in place of the user's settings.json.
const claudeCowork = "CLAUDE_CODE_USE_COWORK_PLUGINS"

func claude() *Agent {
	return &Agent{
		Name: Claude, Title: "Claude Code", Programs: []string{"claude"}, Signs: []string{"~/.claude.json"}, ManagesServers: true,
		Folder: ".claude", FolderVariable: "CLAUDE_CONFIG_DIR",
		System:                SystemPath{"/etc/claude-code", "/Library/Application Support/ClaudeCode", "/Program Files/ClaudeCode"},
		OffFlags:              []string{"--bare", "--safe-mode", "--restricted", "--setting-sources", `"disableAllHooks":true`},
		OffVariables:          []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"},
		UserOffVariables:      []string{claudeCowork},
		ManagedHooksAlwaysRun: true,
		ProjectVariables:      []string{"CLAUDE_PROJECT_DIR"},
		PluginVariables:       []string{"CLAUDE_PLUGIN_ROOT"},
		AsksOnStdout:          true,
		Unseen:                "settings delivered by a server, a folder that is not yet trusted, and hooks in skills or subagents",
		Layout: Layout{
			UserFile: "settings.json", ProjectFile: ".claude/settings.json", Syntax: jsonfile.Syntax{ByteOrderMark: true, UTF16: true},
			Managed:    Managed{File: "managed-settings.d/" + GateName + ".json"},
			Events:     []Event{{"PreToolUse", "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit", []string{"Write", "Edit", "NotebookEdit"}}},
			CommandKey: "command", TimeoutKey: "timeout", TimeoutUnit: time.Second, OnFailure: true, ShellOnWindows: true,
		},
		Executable: ExecutableFiles{
			Anywhere: []string{".claude/settings.json", ".claude/settings.local.json", ".claude/hooks"},
			InFolder: []string{"settings.json", "cowork_settings.json", ".claude.json", "hooks", "plugins"},
			InHome:   []string{".claude.json", "Library/Application Support/Claude/claude_desktop_config.json"},
		},
		read: readClaude, projects: claudeProjects,
	}
}

// claudeJSON takes a byte order mark, little-endian UTF-16 and an empty file, but no comment.
func claudeJSON(text []byte) (object, error) {
	switch {
	case len(text) > 2<<20:
		return nil, errors.New("it is larger than 2 MiB")
	case jsonfile.IsBlank(jsonfile.UTF8(text)):
		return object{}, nil
	}
	return jsonWith(claude().Layout.Syntax)(text)
}

func readClaude(s *Settings) {
	claudeFormat := format{syntax: claudeJSON, rule: claudeFile}
	managed := s.claudeManaged()
	user := s.load(s.folder()+"/settings.json", UserScope, claudeFormat)
	// The variables that switch hooks off count only in these files, and not in a project's.
	variableFiles := slices.Concat(present(s.claudeState(), user), managed)
	coworkOrigin := s.whereSwitchedOn(claudeCowork, variableFiles)
	var cowork *File
	if coworkOrigin != "" {
		cowork = s.load(s.folder()+"/cowork_settings.json", UserScope, claudeFormat)
	}
	layers := slices.Concat(
		present(user, cowork),
		s.loadAll(s.inProject(".claude/settings.json"), ProjectScope, claudeFormat),
		s.loadAll(s.inWorkTree(".claude/settings.local.json"), ProjectScope, claudeFormat),
		managed,
	)
	for _, f := range layers {
		maps.Copy(s.Env, textValues(f.get("env")))
		if f.Scope != ManagedScope {
			s.unknownClaudeKeys(f)
		}
	}
	for _, f := range slices.Concat(layers, s.claudePlugins(layers)) {
		s.addClaudeHooks(f)
		s.checkEvents(f, "PreToolUse")
	}
	s.claudeSwitches(layers, managed)
	for _, name := range s.Agent.OffVariables {
		if origin := s.whereSwitchedOn(name, variableFiles); origin != "" {
			s.switchOff(&File{Name: origin}, name, unmanaged)
		}
	}
	if coworkOrigin != "" {
		s.switchOff(&File{Name: coworkOrigin}, claudeCowork, func(h *Hook) bool { return h.File.Scope == UserScope && h.File != cowork })
	}
	s.checkRepeats()
	if s.switchedOn("CLAUDE_CODE_USE_POWERSHELL_TOOL") {
		s.toolsInUse = []string{"PowerShell"}
	}
	if s.misplaced(s.folder() + "/settings.local.json") {
		s.Ignored.Add(Failed, "settings.misplaced", s.Show(s.folder()+"/settings.local.json"),
			"Claude Code reads this file only when it starts in the home folder.", "Move the hook to settings.json.")
	}
}

// misplaced reports whether a file that was not loaded holds the reference gate.
func (s *Settings) misplaced(p string) bool {
	text, _, _ := s.read(p, MaxFile, AsSettings)
	return mentionsGate(string(text)) && !slices.ContainsFunc(s.Files, func(f *File) bool { return f.Path == p })
}

// claudeManaged returns the managed settings, lowest first. In those a wrong type elsewhere leaves the hooks in force.
func (s *Settings) claudeManaged() []*File {
	var files []*File
	for _, dir := range s.systemPaths(s.Agent.System, "") {
		paths := append([]string{dir + "/managed-settings.json"}, s.Glob(dir+"/managed-settings.d", "[^.]*.json")...)
		files = append(files, s.loadAll(paths, ManagedScope, format{syntax: claudeJSON, fatal: true})...)
	}
	profiles := s.managedPreferences("com.anthropic.claudecode")
	if i := slices.IndexFunc(profiles, func(f *File) bool { return len(f.doc) > 0 }); i >= 0 {
		for _, f := range files {
			f.notes.Add(Inconclusive, "settings.outranked", f.Name,
				"Managed preferences in "+profiles[i].Name+" outrank this file, and Claude Code may use them in its place.",
				"Put the hook into the managed preferences.")
		}
	}
	files = append(files, profiles...)
	for _, f := range files {
		if m := claudeHookFile(f.doc); m != nil {
			s.reject(f, format{}, m)
		}
	}
	return files
}

func (s *Settings) addClaudeHooks(f *File) {
	for _, h := range s.addGroups(f, "PreToolUse") {
		h.setArgs(h.entry["args"])
		h.setTimeout(h.entry["timeout"], time.Second, 10*time.Minute)
		h.checkAsync("async", "asyncRewake")
		h.FailClosed = h.entry["onFailure"] == "block" && !s.version().before(2, 1, 295)
		h.selectBy(namesOrJavaScript, "Bash", "PowerShell")
		if textAt(h.entry, "if") != "" {
			h.Note(Failed, "hook.if", `With "if" the hook sees only the commands that match it, and every other one runs unchecked.`, `Remove "if".`)
		}
		if h.entry["shell"] == "powershell" {
			h.Note(Inconclusive, "hook.shell", "The command is for PowerShell, and only commands for a POSIX shell are read.", `Remove "shell".`)
		}
	}
}

// claudeState returns the file in which Claude Code keeps its own state. Its "env" counts as the user's.
func (s *Settings) claudeState() *File {
	p := path.Join(cmp.Or(s.PathVariable(s.Agent.FolderVariable), s.Home), ".claude.json")
	return &File{Name: s.Show(p), doc: s.peekAtState(p, jsonWith(s.Agent.Layout.Syntax))}
}

// whereSwitchedOn names the environment or the file that switches a variable on, or returns "".
func (s *Settings) whereSwitchedOn(name string, files []*File) string {
	for _, f := range files {
		if truthy(textValues(f.get("env"))[name]) {
			return f.Name
		}
	}
	if v := s.variable(name); truthy(v.value) {
		return v.origin
	}
	return ""
}

// claudeSwitches applies the settings that switch hooks off. The last file that has one decides.
func (s *Settings) claudeSwitches(layers, managed []*File) {
	if by := switchedOnBy(managed, "allowManagedHooksOnly"); by != nil {
		s.switchOff(by, "allowManagedHooksOnly", unmanaged)
	}
	for _, f := range managed {
		s.applyPluginOnly(f)
	}
	// A project's shared settings can switch hooks off, but cannot switch them on again.
	layers = slices.DeleteFunc(slices.Clone(layers), func(f *File) bool {
		return f.Scope == ProjectScope && path.Base(f.Path) == "settings.json" && f.get("disableAllHooks") == false
	})
	if by := switchedOnBy(layers, "disableAllHooks"); by != nil {
		s.switchOff(by, "disableAllHooks", func(h *Hook) bool { return by.Scope == ManagedScope || unmanaged(h) })
	}
}

// applyPluginOnly is for managed settings that leave only their own hooks and those of plugins.
func (s *Settings) applyPluginOnly(f *File) {
	const key = "strictPluginOnlyCustomization"
	if only := at(f.doc, key); only == true || holds(only, "hooks") {
		s.switchOff(f, key, func(h *Hook) bool { return unmanaged(h) && h.File.Plugin == "" })
	}
}

// switchedOnBy returns the last file that has a setting, if it is on there. In managed settings a restriction counts
// even beside a mistake, or with one.
func switchedOnBy(layers []*File, key string) *File {
	for _, f := range slices.Backward(layers) {
		if value := at(f.doc, key); value != nil && (!f.dropped || f.Scope == ManagedScope) {
			if isSet(value) {
				return f
			}
			break
		}
	}
	return nil
}

func isSet(value any) bool { return value != nil && value != false }

// switchedOn reports whether a variable is on, in the settings or the environment.
func (s *Settings) switchedOn(name string) bool {
	return truthy(s.Env[name]) || truthy(s.variable(name).value)
}

func (s *Settings) unknownClaudeKeys(f *File) {
	var unknown []string
	known := claudeSettings()
	for _, key := range slices.Sorted(maps.Keys(objectAt(f.get()))) {
		if known[key] == nil {
			unknown = append(unknown, schema.ShowKey(key))
		}
	}
	if len(unknown) > 0 {
		s.Notes.Add(Unchecked, "settings.keys", f.Name, fmt.Sprintf(
			"The types of these keys are not known: %s. A wrong type makes Claude Code drop the file.", strings.Join(slices.Compact(unknown), ", ")),
			"Run 'claude doctor' on that machine.")
	}
}

// claudePlugins returns the hook files of the installed plugins.
func (s *Settings) claudePlugins(layers []*File) (files []*File) {
	installed := objectAt(s.peek(s.folder()+"/plugins/installed_plugins.json", claudeJSON), "plugins")
	markets := s.peek(s.folder()+"/plugins/known_marketplaces.json", claudeJSON)
	for _, id := range slices.Sorted(maps.Keys(installed)) {
		installs := listAt(installed[id])
		if installs == nil {
			installs = []any{installed[id]}
		}
		enabled, by := last(layers, "enabledPlugins", id)
		for _, install := range installs {
			dir, owner := disk.Slashed(textAt(install, "installPath")), textAt(install, "projectPath")
			if !path.IsAbs(dir) || owner != "" && (s.Project == "" || s.Real(owner) != s.Real(s.Project)) {
				continue
			}
			for _, f := range s.loadPlugin(dir, ".claude-plugin/plugin.json", format{syntax: claudeJSON, rule: claudeHookFile}) {
				if files = append(files, f); enabled == nil || enabled == false {
					f.disabledPlugin()
				} else if f.Scope = by.Scope; markets[id[strings.LastIndex(id, "@")+1:]] == nil {
					f.notes.Add(Inconclusive, "plugin.marketplace", f.Name, "The plugin's marketplace is not in known_marketplaces.json, and without it the plugin may not load.",
						"Add the marketplace again.")
				}
			}
		}
	}
	return files
}
