package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/verify/probe"
)

var codex = client{
	harness: probe.Codex, title: "Codex", folder: ".codex", variable: "CODEX_HOME",
	programs: []string{"codex"}, traces: []string{"/Applications/Codex.app"},
	offFlags:        []string{"--disable hooks", "--disable codex_hooks", "--ignore-user-config", "features.hooks=false", "features.codex_hooks=false"},
	pluginVariables: []string{"PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"},
	unseen:          "cloud policy, profiles, and input typed into a running shell, for which Codex calls no hook",
	survey:          surveyCodex,
}

var (
	codexHandler = byType(fields{
		"command": fields{
			"command": aString, "timeout": nullable(wholeNumber), "async": aBoolean,
			"statusMessage": nullable(aString), "onFailure": nullable(oneOf("continue", "block")),
		}.shape("command"),
	}.with(anything, "prompt agent mcp_tool"))
	// codexHooks holds every event, since a bad entry under any of them drops the file.
	codexHooks = fields{}.with(listOf(fields{"matcher": nullable(aString), "hooks": listOf(codexHandler)}.shape()),
		`PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SessionStart SessionEnd UserPromptSubmit
		SubagentStart SubagentStop Stop`).shape()
	codexHookFile = format{syntax: codexJSON, shape: fields{
		"hooks": codexHooks, "description": nullable(aString),
		"*": noOtherKey,
	}.shape()}
	codexConfig = format{syntax: plainTOML, fatal: true, shape: fields{
		"hooks": codexHooks, "features": fields{"hooks": aBoolean, "codex_hooks": aBoolean}.shape(),
	}.shape()}
)

func surveyCodex(s *survey) {
	system, user := s.load("/etc/codex/config.toml", managedScope, codexConfig), s.load(s.folder()+"/config.toml", userScope, codexConfig)
	files := present(s.load("/etc/codex/hooks.json", managedScope, codexHookFile), s.load(s.folder()+"/hooks.json", userScope, codexHookFile))
	projectLayers, projectFiles := s.codexProject(present(system, user))
	managed := s.codexManaged()
	layers := slices.Concat(present(system, user), projectLayers, managed)
	for _, src := range slices.Concat(present(system, user), files, projectFiles, managed) {
		s.addCodexHooks(src, user, s.spellings(s.codexName(src)))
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
	for _, src := range managed {
		if src.get("allow_managed_hooks_only") == true {
			s.switchOff(src, "allow_managed_hooks_only", unmanaged)
		}
	}
}

// codexName is the path by which Codex records trust in a file. It resolves links in the project's
// path and in CODEX_HOME, but not a linked .codex or a linked file.
func (s *survey) codexName(src *source) string {
	dir, file := path.Dir(src.path), path.Base(src.path)
	switch {
	case src.scope == projectScope:
		return path.Join(s.real(path.Dir(dir)), path.Base(dir), file)
	case s.pathVariable(s.client.variable) != "":
		return path.Join(s.real(dir), file)
	}
	return src.path
}

// codexProject returns the project's configuration if Codex trusts it, and all its files that can hold hooks.
func (s *survey) codexProject(layers []*source) (applied, files []*source) {
	folders := s.projectFolders()
	for _, dir := range folders {
		trusted := s.codexTrusts(layers, dir, folders[0])
		config := codexConfig
		config.fatal = trusted
		layer := s.load(dir+"/.codex/config.toml", projectScope, config)
		for _, src := range present(layer, s.load(dir+"/.codex/hooks.json", projectScope, codexHookFile)) {
			if files = append(files, src); !trusted {
				src.notes.add(fault, "trust.folder", src.name, "Codex does not trust this project, so it loads no hook from it.",
					"Start Codex in the project, and trust it.")
			}
		}
		if trusted {
			applied = append(applied, present(layer)...)
		}
	}
	return applied, files
}

func (s *survey) codexTrusts(layers []*source, folders ...string) bool {
	for _, dir := range folders {
		for _, spelling := range slices.Concat(s.spellings(s.real(dir)), s.spellings(dir)) {
			if level, _ := last(layers, "projects", spelling, "trust_level"); level != nil {
				return level == "trusted"
			}
		}
	}
	return false
}

// codexManaged returns the managed layers, lowest first.
func (s *survey) codexManaged() []*source {
	profiles := s.loadAll(s.managedPreferences("com.openai.codex"), managedScope, format{syntax: propertyList, fatal: true})
	var layers []*source
	for _, kind := range [][2]string{{"managed_config.toml", "config_toml_base64"}, {"requirements.toml", "requirements_toml_base64"}} {
		layers = append(layers, s.load("/etc/codex/"+kind[0], managedScope, codexConfig))
		for _, profile := range profiles {
			if encoded := textAt(profile.get(kind[1])); encoded != "" {
				src := &source{path: profile.path, name: profile.name + " " + kind[1], scope: managedScope}
				if text, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded)); err != nil {
					s.reject(src, codexConfig, fmt.Errorf("it is not base64: %w", err))
				} else {
					s.parse(src, text, codexConfig)
				}
				layers = append(layers, src)
			}
		}
	}
	return present(layers...)
}

func (s *survey) codexPlugins(layers []*source, user *source) {
	for _, dir := range s.glob(s.folder()+"/plugins/cache", "*", "*", "*") {
		plugin := path.Dir(dir)
		id := path.Base(plugin) + "@" + path.Base(path.Dir(plugin))
		entry, _ := last(layers, "plugins", id)
		for _, src := range s.loadPlugin(dir, ".codex-plugin/plugin.json", codexHookFile) {
			if entry == nil || at(entry, "enabled") == false {
				src.disabledPlugin()
			} else if len(s.glob(plugin, "*")) > 1 {
				src.unconfirmedPlugin()
			}
			s.addCodexHooks(src, user, []string{id + ":" + strings.TrimPrefix(src.path, dir+"/")})
		}
	}
}

// addCodexHooks takes the names under which the user's configuration may record trust in the file.
func (s *survey) addCodexHooks(src, user *source, names []string) {
	s.strayEvents(src, "PreToolUse")
	for _, h := range s.addGroups(src, "PreToolUse") {
		h.match(codexMatch, "Bash")
		h.refuseAsync("async")
		h.failClosed = h.entry["onFailure"] == "block"
		h.setTimeout(codexTimeout(h), time.Second, 0)
		if src.scope != managedScope {
			s.codexTrust(h, objectAt(user.get("hooks", "state")), names)
		}
	}
}

func codexTimeout(h *hook) int64 {
	if n, ok := numberOf(h.entry["timeout"]); ok {
		return int64(max(min(n, 1<<53), 1))
	}
	return 600
}

func (s *survey) codexTrust(h *hook, state object, names []string) {
	const review = "Start Codex, open /hooks, and trust the hook."
	position := fmt.Sprintf(":pre_tool_use:%d:%d", h.group, h.index)
	var entry any
	for _, name := range slices.Backward(names) {
		if e := state[name+position]; e != nil {
			entry = e
		}
	}
	switch hash := trustHash(h); {
	case at(entry, "enabled") == false:
		h.note(fault, "off.enabled", "The hook's entry in config.toml has enabled = false, so Codex never calls it.", "Enable it in /hooks.")
	case at(entry, "trusted_hash") == hash:
	case at(entry, "trusted_hash") != nil:
		h.note(fault, "trust.hash", "The trusted_hash in config.toml is not this hook's: it has changed or moved since its review. Codex skips it without a word.", review)
	case s.trustedElsewhere(h, state, position, hash):
		h.note(doubt, "trust.path", "The hook is trusted under another path, and this copy does not show where the file lay on its machine.",
			"Put the home and the project inside --root, at their own paths.")
	default:
		h.note(fault, "trust.missing", "No trusted_hash in config.toml names this hook at its position, so Codex skips it without a word.", review)
	}
}

// trustedElsewhere is for a folder that was copied out of its machine.
func (s *survey) trustedElsewhere(h *hook, state object, position, hash string) bool {
	moved := s.host(h.source.path) == h.source.path && !s.whole()
	return moved && slices.ContainsFunc(slices.Collect(maps.Keys(state)), func(key string) bool {
		return strings.HasSuffix(key, "/.codex/"+path.Base(h.source.path)+position) && at(state[key], "trusted_hash") == hash
	})
}

// trustHash is the digest of a hook with its defaults filled in, as Codex records it after a review.
func trustHash(h *hook) string {
	handler := object{"type": "command", "command": h.command, "timeout": codexTimeout(h), "async": h.entry["async"] == true}
	if h.failClosed {
		handler["onFailure"] = "block"
	}
	if message := h.entry["statusMessage"]; message != nil {
		handler["statusMessage"] = message
	}
	identity := object{"event_name": "pre_tool_use", "hooks": []any{handler}}
	if h.matcher != nil {
		identity["matcher"] = h.matcher
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(compactJSON(identity)))
}

// compactJSON sorts keys, and leaves <, > and & as they are.
func compactJSON(value any) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // it holds only what was decoded before
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}
