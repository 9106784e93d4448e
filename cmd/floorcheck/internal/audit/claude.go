package audit

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/verify/probe"
)

var claude = client{
	harness: probe.Claude, title: "Claude Code", folder: ".claude", variable: "CLAUDE_CONFIG_DIR",
	programs: []string{"claude"}, traces: []string{"~/.claude.json"},
	offFlags:     []string{"--bare", "--safe-mode", "--restricted", "--setting-sources"},
	offVariables: claudeOffVariables, pluginVariables: []string{"CLAUDE_PLUGIN_ROOT"},
	dropsRepeats: true,
	unseen:       "settings delivered by a server, a folder that is not yet trusted, and hooks in skills or subagents",
	survey:       surveyClaude,
}

var claudeOffVariables = []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}

var claudeFormat = format{syntax: claudeJSON, shape: claudeFile}

func surveyClaude(s *survey) {
	managed := s.claudeManaged()
	layers := slices.Concat(
		present(s.load(s.folder()+"/settings.json", userScope, claudeFormat)),
		s.loadAll(s.inProject(".claude/settings.json"), projectScope, claudeFormat),
		s.loadAll(s.inWorkTree(".claude/settings.local.json"), projectScope, claudeFormat),
		managed,
	)
	for _, src := range layers {
		maps.Copy(s.env, textValues(src.get("env")))
		if src.scope != managedScope {
			s.unknownClaudeKeys(src)
		}
	}
	for _, src := range slices.Concat(layers, s.claudePlugins(layers)) {
		s.addClaudeHooks(src)
		s.strayEvents(src, "PreToolUse")
	}
	for _, src := range layers {
		s.claudeSwitches(src)
	}
	if s.misplaced(s.folder() + "/settings.local.json") {
		s.broken.add(fault, "settings.misplaced", s.show(s.folder()+"/settings.local.json"),
			"Claude Code reads this file only when it starts in the home folder.", "Move the hook to settings.json.")
	}
}

// misplaced reports whether a file that was not loaded holds the reference gate.
func (s *survey) misplaced(p string) bool {
	text, _, _ := s.read(p, maxSettings)
	return mentionsGate(string(text)) && !slices.ContainsFunc(s.sources, func(src *source) bool { return src.path == p })
}

// claudeManaged returns the managed settings, lowest first. In those a wrong type elsewhere leaves the hooks in force.
func (s *survey) claudeManaged() []*source {
	var files []*source
	for _, dir := range s.systemPaths("/etc/claude-code", "/Library/Application Support/ClaudeCode") {
		paths := append([]string{dir + "/managed-settings.json"}, s.glob(dir+"/managed-settings.d", "[^.]*.json")...)
		files = append(files, s.loadAll(paths, managedScope, format{syntax: claudeJSON, fatal: true})...)
	}
	profiles := s.loadAll(s.managedPreferences("com.anthropic.claudecode"), managedScope, format{syntax: propertyList, fatal: true})
	if i := slices.IndexFunc(profiles, func(src *source) bool { return len(src.doc) > 0 }); i >= 0 {
		for _, src := range files {
			src.notes.add(doubt, "settings.outranked", src.name,
				"Managed preferences in "+profiles[i].name+" outrank this file, and Claude Code may use them in its place.",
				"Put the hook into the managed preferences.")
		}
	}
	files = append(files, profiles...)
	for _, src := range files {
		if m := claudeHookFile(src.doc); m != nil {
			s.reject(src, format{}, m)
		}
	}
	return files
}

// addClaudeHooks also serves the clients that load Claude Code's files.
func (s *survey) addClaudeHooks(src *source) {
	for _, h := range s.addGroups(src, "PreToolUse") {
		h.setArgs(h.entry["args"])
		h.setTimeout(h.entry["timeout"], time.Second, 10*time.Minute)
		h.refuseAsync("async", "asyncRewake")
		if s.client.harness == probe.Claude {
			h.failClosed = h.entry["onFailure"] == "block" && !s.olderThan(2, 1, 295)
			h.match(claudeMatch, "Bash", "PowerShell")
		} else {
			h.match(claudeMatch, "Bash")
		}
		if textAt(h.entry, "if") != "" {
			h.note(fault, "hook.if", `With "if" the hook sees only the commands that match it, and every other one runs unchecked.`, `Remove "if".`)
		}
		if h.entry["shell"] == "powershell" {
			h.note(doubt, "hook.shell", "The command is for PowerShell, which floorcheck does not read.", `Remove "shell".`)
		}
		if src.borrowed && h.args != nil {
			h.note(doubt, "hook.args", s.client.title+` is not documented to pass "args" to a hook from Claude Code's settings.`,
				"Wire the gate into this agent's own settings.")
		}
	}
}

func (s *survey) claudeSwitches(src *source) {
	get, reach := src.get, unmanaged
	if src.scope == managedScope {
		// In managed settings a restriction counts even beside a mistake, or with one.
		get, reach = func(keys ...string) any { return at(src.doc, keys...) }, everyHook
		if switchedOn(get("allowManagedHooksOnly")) {
			s.switchOff(src, "allowManagedHooksOnly", unmanaged)
		}
		if only := get("strictPluginOnlyCustomization"); only == true || slices.ContainsFunc(listAt(only), func(v any) bool { return v == "hooks" }) {
			s.switchOff(src, "strictPluginOnlyCustomization", func(h *hook) bool { return unmanaged(h) && h.source.plugin == "" })
		}
	}
	if switchedOn(get("disableAllHooks")) {
		s.switchOff(src, "disableAllHooks", reach)
	}
	for _, name := range claudeOffVariables {
		if truthy(textValues(get("env"))[name]) {
			s.switchOff(src, name, reach)
		}
	}
}

func switchedOn(value any) bool { return value != nil && value != false }

func truthy(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

func (s *survey) unknownClaudeKeys(src *source) {
	var unknown []string
	for _, key := range slices.Sorted(maps.Keys(objectAt(src.get()))) {
		if claudeSettings[key] == nil {
			unknown = append(unknown, showKey(key))
		}
	}
	if len(unknown) > 0 {
		s.notes.add(gap, "settings.keys", src.name, fmt.Sprintf(
			"The types of these keys are not known: %s. A wrong type makes Claude Code drop the file.", strings.Join(slices.Compact(unknown), ", ")),
			"Run 'claude doctor' on that machine.")
	}
}

// claudePlugins returns the hook files of the installed plugins.
func (s *survey) claudePlugins(layers []*source) (sources []*source) {
	installed := objectAt(s.peek(s.folder()+"/plugins/installed_plugins.json", claudeJSON), "plugins")
	markets := s.peek(s.folder()+"/plugins/known_marketplaces.json", claudeJSON)
	for _, id := range slices.Sorted(maps.Keys(installed)) {
		installs := listAt(installed[id])
		if installs == nil {
			installs = []any{installed[id]}
		}
		enabled, by := last(layers, "enabledPlugins", id)
		for _, install := range installs {
			dir, owner := slashed(textAt(install, "installPath")), textAt(install, "projectPath")
			if !path.IsAbs(dir) || owner != "" && (s.project == "" || s.real(owner) != s.real(s.project)) {
				continue
			}
			for _, src := range s.loadPlugin(dir, ".claude-plugin/plugin.json", format{syntax: claudeJSON, shape: claudeHookFile}) {
				if sources = append(sources, src); enabled == nil || enabled == false {
					src.disabledPlugin()
				} else if src.scope = by.scope; markets[id[strings.LastIndex(id, "@")+1:]] == nil {
					src.notes.add(doubt, "plugin.marketplace", src.name, "The plugin's marketplace is not in known_marketplaces.json, and without it the plugin may not load.",
						"Add the marketplace again.")
				}
			}
		}
	}
	return sources
}
