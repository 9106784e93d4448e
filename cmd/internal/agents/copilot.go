package agents

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// Copilot is GitHub Copilot CLI. Its rules follow versions 1.0.69 and 1.0.102.
const Copilot Name = "copilot"

func copilot() *Agent {
	return &Agent{
		Name: Copilot, Title: "Copilot CLI", Programs: []string{"copilot"}, ManagesServers: true,
		Folder: ".copilot", FolderVariable: "COPILOT_HOME",
		System:           SystemPath{"/etc/github-copilot", "/etc/github-copilot", "/ProgramData/GitHub/Copilot"},
		ProjectVariables: []string{"COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
		Bash:             true,
		Unseen:           "settings from device management, and the client's version where the disk does not show it",
		Layout: Layout{
			UserFile: "hooks/" + GateName + ".json", ProjectFile: ".github/hooks/" + GateName + ".json",
			Managed: Managed{File: "policy.d/" + GateName + ".json"},
			Events: []Event{{
				"preToolUse", "bash|powershell|create|edit|str_replace_editor|apply_patch",
				[]string{"create", "edit", "str_replace_editor", "apply_patch"},
			}},
			CommandKey: "bash", TimeoutKey: "timeoutSec", TimeoutUnit: time.Second, Flat: true,
			RefusalFormat: `{"permissionDecision":"deny","permissionDecisionReason":"%s"}`,
		},
		Executable: ExecutableFiles{
			Anywhere: []string{".github/hooks", ".github/mcp.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json"},
			InFolder: []string{"hooks", "settings.json", "config.json", "mcp-config.json"},
		},
		read: readCopilot, projects: copilotProjects,
	}
}

const copilotEvents = `preToolUse PreToolUse postToolUse PostToolUse postToolUseFailure sessionStart SessionStart sessionEnd SessionEnd
	userPromptSubmitted UserPromptSubmit errorOccurred agentStop Stop subagentStart subagentStop SubagentStop preCompact PreCompact
	permissionRequest PermissionRequest notification Notification`

// copilotEntry accepts a hook, or a group of hooks as Claude Code writes them.
func copilotEntry(value any) *schema.Mismatch {
	if at(value, "hooks") != nil {
		return schema.Fields{"matcher": schema.String, "hooks": schema.ListOf(copilotHook)}.Rule()(value)
	}
	return copilotHook(value)
}

func copilotHook(value any) *schema.Mismatch {
	keys := schema.Fields{
		"type": schema.OneOf("command", "http", "prompt"), "timeoutSec": schema.Positive, "timeout": schema.Positive,
		"env": schema.Object, "args": schema.Strings,
	}.With(schema.String, "bash powershell command exec url prompt cwd matcher")
	action := cmp.Or(at(value, "bash"), at(value, "powershell"), at(value, "command"), at(value, "exec"), at(value, "url"), at(value, "prompt"))
	return cmp.Or(keys.Rule()(value), schema.Demand(action != nil, "a hook with a command"))
}

func (s *Settings) copilotHookFile() format {
	one := func(value any) *schema.Mismatch {
		n, _ := schema.NumberOf(value)
		return schema.Demand(n == 1, "1")
	}
	event := schema.List
	if s.copilotVersion().before(1, 0, 71) { // later releases drop only a bad entry
		event = schema.ListOf(copilotEntry)
	}
	keys := schema.Fields{"version": one, "hooks": schema.Fields{}.With(event, copilotEvents).Rule()}
	return format{syntax: plainJSON, rule: keys.Rule(), hooksOnly: true}
}

// copilotSettingsFile differs from a hook file in that one bad entry, or one mismatch with keys, drops all of it.
func copilotSettingsFile(parse syntax, keys schema.Fields) format {
	keys["hooks"] = schema.Fields{}.With(schema.ListOf(copilotEntry), copilotEvents).Rule()
	return format{syntax: parse, rule: keys.Rule()}
}

// copilotKeys are the common settings whose types the client checks, in the user's file and in a project's.
func copilotKeys() schema.Fields {
	return schema.Fields{"model": schema.String, "enabledPlugins": schema.Object}.
		With(schema.Boolean, "includeCoAuthoredBy disableAllHooks").
		With(schema.Strings, "deniedUrls companyAnnouncements disabledSkills disabledMcpServers")
}

func copilotUserFile() format {
	keys := copilotKeys().With(schema.Boolean, "autoUpdate experimental").With(schema.Strings, "allowedUrls disabledHooks")
	return copilotSettingsFile(jsonWith(jsonfile.Syntax{Comments: true, ByteOrderMark: true, TrailingCommas: true}), keys)
}

func readCopilot(s *Settings) {
	user := s.load(s.folder()+"/settings.json", UserScope, copilotUserFile())
	project := s.loadAll(s.atTopOfWorkTree(".github/copilot/settings.json", ".github/copilot/settings.local.json"), ProjectScope,
		copilotSettingsFile(plainJSON, copilotKeys()))
	for _, f := range slices.Concat(present(user), project) {
		f.notes.Add(Unchecked, "settings.keys", f.Name,
			"A setting of a wrong type makes Copilot CLI drop this file, and only the common settings were checked.", "Move the hook to a file in the hooks folder.")
	}
	for _, f := range s.loadAll(s.atTopOfWorkTree(".claude/settings.json", ".claude/settings.local.json"), ProjectScope, copilotSettingsFile(plainJSON, schema.Fields{})) {
		f.Borrowed, project = true, append(project, f)
	}
	files := slices.Concat(s.copilotHookFiles(), present(user), project)
	for _, f := range files {
		s.addCopilotHooks(f)
	}
	isTrusted := s.copilotTrust()
	for _, f := range files {
		if f.get("disableAllHooks") == true {
			reachesOthers := isTrusted && slices.Contains(project, f)
			s.switchOff(f, "disableAllHooks", func(h *Hook) bool { return h.File == f || reachesOthers && unmanaged(h) })
		}
	}
	s.copilotManaged()
	s.copilotDisabledHooks(user)
	s.IgnoresExitCode2 = s.copilotVersion().before(1, 0, 70)
}

// copilotVersion is the oldest version that may run: the installed one, or else the newest that has been unpacked.
func (s *Settings) copilotVersion() version {
	v := s.version()
	if v != nil {
		return v
	}
	for _, cache := range []string{s.Home + "/.cache/copilot", s.Home + "/Library/Caches/copilot", s.folder()} {
		for _, dir := range s.Glob(cache+"/pkg", "*", "*") {
			if unpacked := parseVersion(path.Base(dir)); slices.Compare(unpacked, v) > 0 {
				v = unpacked
			}
		}
	}
	return v
}

// copilotManaged applies the administrator's settings, which hold no hooks themselves.
func (s *Settings) copilotManaged() {
	dir := SystemPath{s.Agent.System.Linux, "/Library/Application Support/GitHubCopilot", "/Program Files/GitHubCopilot"}
	paths := append(s.systemPaths(dir, "managed-settings.json"), s.systemPaths(s.Agent.System, "managed-settings.json")...)
	for _, f := range slices.Concat(s.loadAll(paths, ManagedScope, format{syntax: plainJSON, fatal: true}), s.managedPreferences("com.github.copilot")) {
		if only := f.get("allowManagedHooksOnly"); only == true || only == "true" {
			s.switchOff(f, "allowManagedHooksOnly", unmanaged)
		}
		s.applyPluginOnly(f)
	}
}

// copilotHookFiles returns the files that hold only hooks, in the order in which they run.
func (s *Settings) copilotHookFiles() (files []*File) {
	how := s.copilotHookFile()
	for _, dir := range s.systemPaths(s.Agent.System, "policy.d") {
		files = append(files, s.loadAll(s.Glob(dir, "*.json"), ManagedScope, how)...)
	}
	for _, f := range files {
		s.demandRootOnly(f)
	}
	files = append(files, s.loadAll(s.jsonFilesBelow(s.folder()+"/hooks"), UserScope, how)...)
	for _, dir := range s.atTopOfWorkTree(".github/hooks") {
		files = append(files, s.loadAll(s.jsonFilesBelow(dir), ProjectScope, how)...)
	}
	for _, dir := range s.Glob(s.folder()+"/installed-plugins", "*", "*") {
		for _, f := range s.loadPlugin(dir, "plugin.json", format{syntax: plainJSON, hooksOnly: true}, "hooks.json") {
			f.unconfirmedPlugin()
			files = append(files, f)
		}
	}
	return files
}

// jsonFilesBelow looks three folders deep.
func (s *Settings) jsonFilesBelow(dir string) []string {
	const visible, name = "[^.]*", "[^.]*.json"
	return slices.Concat(s.Glob(dir, name), s.Glob(dir, visible, name), s.Glob(dir, visible, visible, name))
}

func (s *Settings) addCopilotHooks(f *File) {
	if !f.Borrowed {
		s.checkEvents(f, "preToolUse", "PreToolUse")
	}
	for _, event := range []string{"preToolUse", "PreToolUse"} {
		var hooks []*Hook
		if slices.ContainsFunc(listAt(f.get("hooks", event)), func(entry any) bool { return at(entry, "hooks") != nil }) {
			hooks = s.addGroups(f, event)
		} else {
			hooks = s.addEntries(f, event, copilotEntry, "exec", "bash", "command")
		}
		for _, h := range hooks {
			s.prepareForCopilot(h)
			if m := copilotHook(h.entry); m != nil { // one inside a group
				h.Note(Failed, "hook.shape", fmt.Sprintf("Copilot CLI drops this hook: %v.", m.Within("its entry")), "Correct the entry.")
			}
			switch {
			case h.matcher == "": // unlike none at all, it never fires
				h.selectBy(nil, "bash")
			case event == "PreToolUse":
				h.selectBy(copilotClaudeMatch, "Bash")
			default:
				h.selectBy(anchoredJavaScript, "bash", "powershell")
			}
		}
	}
}

func anchoredJavaScript(matcher, tool string) match {
	if matcher == "" {
		return matches
	}
	return javaScriptMatch("^(?:"+matcher+")$", tool)
}

// copilotClaudeMatch takes a tool by Claude Code's name for it, or by its own.
func copilotClaudeMatch(matcher, tool string) match {
	return max(matchIf(matcher == "*"), anchoredJavaScript(matcher, tool), anchoredJavaScript(matcher, strings.ToLower(tool)))
}

func copilotTimeout(h *Hook) any {
	if timeout := h.entry["timeoutSec"]; timeout != nil {
		return timeout
	}
	return h.entry["timeout"]
}

func (s *Settings) prepareForCopilot(h *Hook) {
	h.setTimeout(copilotTimeout(h), time.Second, 30*time.Second)
	h.Env = textValues(h.entry["env"])
	if textAt(h.entry, "exec") != "" {
		h.Args = []string{}
		h.setArgs(h.entry["args"])
	}
	if dir := textAt(h.entry, "cwd"); path.IsAbs(dir) {
		h.Dir = dir
	} else if h.File.Scope == ProjectScope {
		h.Dir = path.Join(s.ProjectFolders()[0], dir)
	}
}

func (s *Settings) copilotTrustedFolders() []any {
	config := s.peekAtState(s.folder()+"/config.json", jsonWith(jsonfile.Syntax{Comments: true}))
	return slices.Concat(listAt(config, "trustedFolders"), listAt(config, "trusted_folders"))
}

// copilotTrust fails the project's hooks unless the start folder is trusted, and reports whether it is.
func (s *Settings) copilotTrust() bool {
	file := s.folder() + "/config.json"
	isTrusted := slices.ContainsFunc(s.copilotTrustedFolders(), func(dir any) bool {
		return path.IsAbs(disk.Slashed(textAt(dir))) && disk.IsUnder(s.Real(s.Project), s.Real(textAt(dir)))
	})
	for _, h := range s.Hooks {
		if h.File.Scope == ProjectScope && !isTrusted {
			h.Notes.Add(Failed, "trust.folder", s.Show(file), "The project is not among the trusted folders, so Copilot CLI loads no hook from it.",
				"Start Copilot CLI in the project, and trust the folder.")
		}
	}
	return isTrusted
}
