package agents

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

// This file says how much of each file the rules of this package look at, so that a copy can leave the rest out.
// A rule that reads a further value needs an entry here.

// A Use is what a file was read as. Of two uses of one file, the later one in this list counts.
type Use int

// The uses.
const (
	// AsState is a file that the agent writes for itself, of which only [StateKeys] are read.
	AsState Use = iota + 1
	AsSettings
	AsStartupFile
)

// A Reading is one use of a file, with the extension that tells its syntax.
type Reading struct {
	Use       Use
	Extension string
}

// read notes the use of a file.
func (m *Machine) read(p string, limit int64, use Use) ([]byte, disk.Place, error) {
	text, at, err := m.Read(p, limit)
	if err == nil && m.Readings != nil && use > m.Readings[at.Path].Use {
		m.Readings[at.Path] = Reading{use, path.Ext(p)}
	}
	return text, at, err
}

// StateKeys are the keys that are read at the top of a file that the agent writes for itself.
func StateKeys() []string {
	return strings.Fields("env projects trustedFolders trusted_folders version folder")
}

// A Need is how much of a text in the settings is looked at.
type Need int

// The needs.
const (
	// NeedsType is text of which only the type, and whether it is empty, count.
	NeedsType Need = iota + 1
	// NeedsVariable is a variable's value, which counts only as a switch or as a path that was looked for.
	NeedsVariable
	// NeedsWords is a command or a path, of which the structure and the names of files count.
	NeedsWords
	// NeedsDigest is an agent's record of a hook. See [Hook.Digests].
	NeedsDigest
	// NeedsTOML is a TOML document in base64.
	NeedsTOML
	NeedsAll
)

// maxNeededDepth is more keys than lead to any value that is looked at.
const maxNeededDepth = 8

// NeedOf judges a value by the keys that lead to it. Positions in lists are not among them.
func NeedOf(keys []string) Need {
	if len(keys) == 0 || len(keys) > maxNeededDepth {
		return NeedsType
	}
	first, last := keys[0], keys[len(keys)-1]
	switch inHook := first == "hooks" && len(keys) > 2 && isPreToolEvent(keys[1]); {
	case first == "env" && len(keys) == 2, inHook && keys[len(keys)-2] == "env":
		return NeedsVariable
	case isPrivate(keys):
		return NeedsType
	case inHook && among(last, "command bash powershell exec args name cwd"), first == "hooksConfig" && last == "disabled",
		len(keys) == 1 && (first == "hooks" || isFolder(first)), last == "overrides":
		return NeedsWords
	case first == "hooks" && last == "trusted_hash", first == "disabledHooks":
		return NeedsDigest
	case len(keys) == 1 && strings.HasSuffix(first, "_toml_base64"):
		return NeedsTOML
	case first == "hooks" && among(last, "matcher shell onFailure timeout timeoutSec"),
		among(first, "hooks statusLine fileSuggestion") && last == "type",
		first == "permissions" && among(last, "defaultMode disableBypassPermissionsMode disableAutoMode"),
		first == "plugins" && among(last, "installPath projectPath"),
		first == "projects" && last == "trust_level", first == "hooksConfig" && last == "enabled",
		len(keys) == 1 && among(first, `name version folder trustedFolders trusted_folders defaultShell parentSettingsBehavior
			autoUpdatesChannel tui strictPluginOnlyCustomization allowManagedHooksOnly`):
		return NeedsAll
	}
	return NeedsType
}

// NeedOfKey judges the last of the keys itself.
func NeedOfKey(keys []string) Need {
	key, parents := keys[len(keys)-1], keys[:len(keys)-1]
	const marketplace = `^[A-Za-z._-]{1,30}\d{0,2}[A-Za-z._-]{0,10}$`
	switch {
	case schema.ShowKey(key) == key, NeedOf(keys) == NeedsVariable:
		return NeedsAll
	case len(parents) == 0 && isFolder(key):
		return NeedsWords
	case len(parents) == 0 && (strings.HasSuffix(key, "_toml_base64") || compiled(marketplace).MatchString(key)),
		len(parents) <= 2 && among(strings.Join(parents, "."), "projects plugins enabledPlugins hooks.state"):
		return NeedsAll
	}
	return NeedsType
}

// isFolder recognises the keys of a file that records trust in folders.
func isFolder(key string) bool { return strings.ContainsAny(key, `/\`) }

// isPrivate reports whether keys lead into the settings of a server or of a program's environment.
func isPrivate(keys []string) bool {
	return slices.ContainsFunc(keys[:len(keys)-1], func(key string) bool { return among(key, "env headers mcpServers mcp_servers") })
}

func among(word, words string) bool {
	return word != "" && slices.Contains(strings.Fields(words), word)
}

// Vocabulary lists the words of commands and variables that the rules of this package look for.
func Vocabulary() []string {
	words := strings.Fields(GateName + ` user project local true false yes on TRUE True YES ON export set alias abbr function end
		HOME XDG_CONFIG_HOME extensionPath pathSeparator TRUST_FOLDER TRUST_PARENT DO_NOT_TRUST`)
	for _, a := range All() {
		words = slices.Concat(words, a.Programs, a.OffFlags, a.OffVariables, a.UserOffVariables, a.ProjectVariables, a.PluginVariables,
			[]string{string(a.Name), a.FolderVariable})
	}
	return words
}

// Digests returns the digest by which the agent would record the hook, and the one that it would record if the
// hook's entry were changed. Both are empty for an agent that keeps none.
func (s *Settings) Digests(h *Hook, change func(keys []string, value any) any) (before, after string) {
	changed := *h
	changed.entry = objectAt(change([]string{"hooks", h.Event}, h.entry))
	changed.Command = textAt(changed.entry, "command")
	switch s.Agent.Name {
	case Codex:
		return codexHash(h), codexHash(&changed)
	case Copilot:
		return copilotHash(h), copilotHash(&changed)
	}
	return "", ""
}
