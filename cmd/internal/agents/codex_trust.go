package agents

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// codexName is the path by which Codex records trust in a file. It resolves links in the project's
// path and in CODEX_HOME, but not a linked .codex or a linked file.
func (s *Settings) codexName(f *File) string {
	dir, file := path.Dir(f.Path), path.Base(f.Path)
	switch {
	case f.Scope == ProjectScope:
		return path.Join(s.Real(path.Dir(dir)), path.Base(dir), file)
	case s.PathVariable(s.Agent.FolderVariable) != "":
		return path.Join(s.Real(dir), file)
	}
	return f.Path
}

// codexTrust looks for the user's approval of a hook, which holds for one text in one position.
func (s *Settings) codexTrust(h *Hook, state object, names []string) {
	const review = "Start Codex, type /hooks, and review the hook."
	position := fmt.Sprintf(":pre_tool_use:%d:%d", h.group, h.index)
	var entry any
	for _, name := range slices.Backward(names) {
		if e := state[name+position]; e != nil {
			entry = e
		}
	}
	switch hash := codexHash(h); {
	case at(entry, "enabled") == false:
		h.Note(Failed, "off.enabled", "The hook's entry in config.toml has enabled = false, so Codex never calls it.", "Enable it in /hooks.")
	case at(entry, "trusted_hash") == hash:
	case at(entry, "trusted_hash") != nil:
		h.Note(Failed, "trust.hash", "Codex skips the hook without a word, because it has changed or moved since your review.", review)
	case s.trustedElsewhere(h, state, position, hash):
		h.Note(Inconclusive, "trust.path", "The hook is trusted under another path, and this copy does not show where the file lay on its machine.",
			"Put the home and the project inside --root, at their own paths.")
	default:
		h.Note(Failed, "trust.missing", "Codex skips the hook without a word until you have reviewed it.", review)
	}
}

// trustedElsewhere is for a folder that was copied out of its machine.
func (s *Settings) trustedElsewhere(h *Hook, state object, position, hash string) bool {
	return s.IsOutsideRoot(h.File.Path) && slices.ContainsFunc(slices.Collect(maps.Keys(state)), func(key string) bool {
		return strings.HasSuffix(key, "/.codex/"+path.Base(h.File.Path)+position) && at(state[key], "trusted_hash") == hash
	})
}

// codexHash is the digest of a hook with its defaults filled in, as Codex records it after a review.
func codexHash(h *Hook) string {
	handler := object{"type": "command", "command": h.Command, "timeout": codexTimeout(h), "async": h.entry["async"] == true}
	if h.FailClosed {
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
