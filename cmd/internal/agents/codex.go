package agents

import (
	"encoding/base64"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// Codex is the Codex CLI. Its rules follow version 0.177.3.
const Codex Name = "codex"

func codex() *Agent {
	return &Agent{
		Name: Codex, Title: "Codex", Programs: []string{"codex"}, Signs: []string{"/Applications/Codex.app"}, ManagesServers: true,
		Folder: ".codex", FolderVariable: "CODEX_HOME",
		System: SystemPath{"/etc/codex", "/etc/codex", "/ProgramData/OpenAI/Codex"},
		OffFlags: []string{
			"--disable hooks", "--disable codex_hooks", "--ignore-user-config", "features.hooks=false", "features.codex_hooks=false",
		},
		PluginVariables: []string{"PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"},
		Bash:            true,
		Unseen:          "cloud policy, profiles, and input typed into a running shell, for which Codex calls no hook",
		Layout: Layout{
			UserFile: "hooks.json", ProjectFile: ".codex/hooks.json",
			Managed:    Managed{File: "hooks.json", Switch: Switch{"requirements.toml", "features", "hooks"}},
			Events:     []Event{{"PreToolUse", "Bash|PowerShell|apply_patch", []string{"apply_patch"}}},
			CommandKey: "command", TimeoutKey: "timeout", TimeoutUnit: time.Second, OnFailure: true, TrustsByPosition: true,
		},
		Executable: ExecutableFiles{Anywhere: []string{".codex/config.toml", ".codex/hooks.json"}, InFolder: []string{"config.toml", "hooks.json"}},
		read:       readCodex, projects: codexProjects,
	}
}

// codexHooks holds every event, since a bad entry under any of them drops the file.
func codexHooks() schema.Rule {
	hook := schema.ByType(schema.Fields{
		"command": schema.Fields{
			"command": schema.String, "timeout": schema.OrNull(schema.Digits), "async": schema.Boolean,
			"statusMessage": schema.OrNull(schema.String), "onFailure": schema.OrNull(schema.OneOf("continue", "block")),
		}.Rule("command"),
		"mcp_tool": schema.Fields{"server": schema.String, "tool": schema.String}.Rule("server", "tool"),
	}.With(schema.Anything, "prompt agent"))
	group := schema.Fields{"matcher": schema.OrNull(schema.String), "hooks": schema.ListOf(hook)}.Rule()
	return schema.Fields{}.With(schema.ListOf(group), `PreToolUse PermissionRequest PostToolUse PreCompact PostCompact
		SessionStart SessionEnd UserPromptSubmit SubagentStart SubagentStop Stop`).Rule()
}

func codexHookFile() format {
	keys := schema.Fields{"hooks": codexHooks(), "description": schema.OrNull(schema.String), "*": schema.Forbidden}
	return format{syntax: codexJSON, rule: keys.Rule(), hooksOnly: true}
}

func codexConfig() format {
	keys := schema.Fields{"hooks": codexHooks(), "features": schema.Fields{}.With(schema.Boolean, "hooks codex_hooks").Rule()}
	return format{syntax: plainTOML, rule: keys.Rule(), fatal: true}
}

// codexJSON refuses a repeated key, and text that is not Unicode.
func codexJSON(text []byte) (object, error) {
	doc, err := jsonfile.Parse(text, jsonfile.Syntax{})
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) {
		return nil, errors.New("it is not in UTF-8")
	}
	const hookDepth = 6
	if repeated, ok := doc.RepeatedKey(doc.Root(), hookDepth); ok {
		return nil, fmt.Errorf("line %d: a key is repeated", doc.Line(repeated))
	}
	return objectAt(doc.Value(doc.Root())), nil
}

// codexMatch takes exact names between bars, or else an unanchored Rust expression, whose syntax is Go's.
func codexMatch(matcher, tool string) match {
	names := strings.Split(matcher, "|")
	switch {
	case matchesAll(matcher):
		return matches
	case !found(`^[\w|]+$`, matcher):
		return matchIf(found(matcher, tool))
	case tool == "apply_patch" && (slices.Contains(names, "Write") || slices.Contains(names, "Edit")):
		return matches
	}
	return matchIf(slices.Contains(names, tool))
}

// codexSystemFile returns a file of the administrator's, or nil.
func (s *Settings) codexSystemFile(name string, how format) *File {
	return s.load(s.systemPaths(s.Agent.System, name)[0], ManagedScope, how)
}

func readCodex(s *Settings) {
	system, user := s.codexSystemFile("config.toml", codexConfig()), s.load(s.folder()+"/config.toml", UserScope, codexConfig())
	files := present(s.codexSystemFile("hooks.json", codexHookFile()), s.load(s.folder()+"/hooks.json", UserScope, codexHookFile()))
	projectLayers, projectFiles := s.codexProject(present(system, user))
	managed := s.codexManaged()
	layers := slices.Concat(present(system, user), projectLayers, managed)
	for _, f := range slices.Concat(present(system, user), files, projectFiles, managed) {
		s.addCodexHooks(f, user, s.Names(s.codexName(f)))
	}
	s.codexPlugins(layers, user)

	for _, key := range []string{"hooks", "codex_hooks"} {
		if on, by := last(layers, "features", key); on != nil {
			if on == false {
				s.switchOff(by, "features."+key, everyHook)
			}
			break
		}
	}
	for _, f := range managed {
		if f.get("allow_managed_hooks_only") == true {
			s.switchOff(f, "allow_managed_hooks_only", unmanaged)
		}
	}
}

// codexProject returns the project's configuration if Codex trusts it, and all its files that can hold hooks.
func (s *Settings) codexProject(layers []*File) (applied, files []*File) {
	folders := s.ProjectFolders()
	for _, dir := range folders {
		trusted := s.codexTrusts(layers, dir, folders[0])
		config := codexConfig()
		config.fatal = trusted
		layer := s.load(dir+"/.codex/config.toml", ProjectScope, config)
		for _, f := range present(layer, s.load(dir+"/.codex/hooks.json", ProjectScope, codexHookFile())) {
			if files = append(files, f); !trusted {
				f.notes.Add(Failed, "trust.folder", f.Name, "Codex does not trust this project, so it loads no hook from it.",
					"Start Codex in the project, and trust it.")
			}
		}
		if trusted {
			applied = append(applied, present(layer)...)
		}
	}
	return applied, files
}

func (s *Settings) codexTrusts(layers []*File, folders ...string) bool {
	for _, dir := range folders {
		for _, spelling := range slices.Concat(s.Names(s.Real(dir)), s.Names(dir)) {
			if level, _ := last(layers, "projects", spelling, "trust_level"); level != nil {
				return level == "trusted"
			}
		}
	}
	return false
}

// codexManaged returns the managed layers, lowest first.
func (s *Settings) codexManaged() []*File {
	profiles := s.managedPreferences("com.openai.codex")
	var layers []*File
	for _, kind := range [][2]string{{"managed_config.toml", "config_toml_base64"}, {"requirements.toml", "requirements_toml_base64"}} {
		layers = append(layers, s.codexSystemFile(kind[0], codexConfig()))
		for _, profile := range profiles {
			if encoded := textAt(profile.get(kind[1])); encoded != "" {
				f := &File{Path: profile.Path, Name: profile.Name + " " + kind[1], Scope: ManagedScope}
				if text, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded)); err != nil {
					s.reject(f, codexConfig(), fmt.Errorf("it is not base64: %w", err))
				} else {
					s.parse(f, text, codexConfig())
				}
				layers = append(layers, f)
			}
		}
	}
	return present(layers...)
}

func (s *Settings) codexPlugins(layers []*File, user *File) {
	for _, dir := range s.Glob(s.folder()+"/plugins/cache", "*", "*", "*") {
		plugin := path.Dir(dir)
		id := path.Base(plugin) + "@" + path.Base(path.Dir(plugin))
		entry, _ := last(layers, "plugins", id)
		for _, f := range s.loadPlugin(dir, ".codex-plugin/plugin.json", codexHookFile()) {
			if entry == nil || at(entry, "enabled") == false {
				f.disabledPlugin()
			} else if len(s.Glob(plugin, "*")) > 1 {
				f.unconfirmedPlugin()
			}
			s.addCodexHooks(f, user, []string{id + ":" + strings.TrimPrefix(f.Path, dir+"/")})
		}
	}
}

// addCodexHooks takes the names under which the user's configuration may record trust in the file.
func (s *Settings) addCodexHooks(f, user *File, names []string) {
	s.checkEvents(f, "PreToolUse")
	for _, h := range s.addGroups(f, "PreToolUse") {
		h.selectBy(codexMatch, "Bash")
		h.checkAsync("async")
		h.FailClosed = h.entry["onFailure"] == "block"
		h.setTimeout(codexTimeout(h), time.Second, 0)
		if f.Scope != ManagedScope {
			s.codexTrust(h, objectAt(user.get("hooks", "state")), names)
		}
	}
}

func codexTimeout(h *Hook) int64 {
	if n, ok := schema.NumberOf(h.entry["timeout"]); ok {
		return int64(max(min(n, 1<<53), 1))
	}
	return 600
}
