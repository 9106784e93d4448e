package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install/jsonedit"
)

func (in *inspection) codex() {
	dir := in.site.system("/etc/codex", "/etc/codex", "ProgramData/OpenAI/Codex")
	if in.site.getenv("CODEX_HOME") != "" {
		in.userDir = resolved(in.userDir)
	}
	managed := in.load(managedScope, filepath.Join(dir, "requirements.toml"), filepath.Join(dir, "managed_config.toml"))
	system := in.load(systemScope, filepath.Join(dir, "config.toml"))
	user := in.load(userScope, filepath.Join(in.userDir, "config.toml"))
	files := in.load(userScope, filepath.Join(in.userDir, in.userFile))
	var project []*layer
	for _, dir := range in.site.toWorkTree() {
		project = append(project, in.load(projectScope, filepath.Join(resolved(dir), ".codex/config.toml"))...)
		files = append(files, in.load(projectScope, filepath.Join(resolved(dir), in.projectFile))...)
	}
	layers := slices.Concat(managed, project, user, system, files)
	for _, l := range layers {
		if l.require(codexSettings()); l.doc != nil {
			l.reject(codexFileError(l.doc))
		}
	}
	trusted := in.codexTrustsProject(slices.Concat(user, system))
	configs := slices.Concat(managed, project, user, system)
	if !trusted {
		configs = slices.Concat(managed, user, system)
	}
	in.managedPreferences("com.openai.codex")
	in.judge(layers, func(h handler) []Problem {
		problems := slices.Concat(in.unusable(configs), switchedOff(configs, false, "features", "hooks"), switchedOff(configs, false, "features", "codex_hooks"))
		if h.layer.scope >= systemScope {
			return problems
		}
		if h.layer.scope == projectScope && !trusted {
			problems = append(problems, Problem{"Codex does not trust the project, so it skips " + h.File, "Start Codex there and trust the folder.", true})
		}
		return slices.Concat(problems, switchedOff(managed, true, "allow_managed_hooks_only"), codexReview(h, user))
	})
}

// codexSettings is the part of Codex's schema that bears on hooks, in JSON and in TOML.
func codexSettings() shape {
	handler := byType(map[string]members{
		"command": {"command!": aString, "statusMessage": orNull(aString), "timeout": orNull(wholeFrom(0)), "async": aSwitch, "onFailure": oneOf("block continue")},
		"prompt":  {}, "agent": {}, "mcp_tool": {"server! tool!": aString},
	})
	const events = "PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SessionStart SessionEnd UserPromptSubmit SubagentStart SubagentStop Stop"
	return members{
		"features": members{"hooks codex_hooks": aSwitch}.check,
		"hooks":    members{events: listOf(members{"matcher": orNull(aString), "hooks": listOf(handler)}.check)}.check,
	}.check
}

// codexFileError finds what else makes Codex drop a hooks.json.
func codexFileError(doc *jsonedit.Document) error {
	if !utf8.Valid(doc.Text()) {
		return errors.New("the text is not UTF-8")
	}
	for _, n := range doc.Items(doc.Root()) {
		if n.Key != "hooks" && n.Key != "description" {
			return fmt.Errorf("line %d: the key %q is unknown", doc.Line(n), n.Key)
		}
	}
	const handlerDepth = 6
	return repeatedKey(doc, doc.Root(), handlerDepth)
}

func repeatedKey(doc *jsonedit.Document, parent jsonedit.Node, depth int) error {
	if depth == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, n := range doc.Items(parent) {
		if seen[n.Key] {
			return fmt.Errorf("line %d: the key %q is repeated", doc.Line(n), n.Key)
		}
		seen[n.Key] = doc.IsObject(parent)
		if err := repeatedKey(doc, n, depth-1); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) codexTrustsProject(configs []*layer) bool {
	for _, dir := range in.site.toWorkTree() {
		for _, l := range configs {
			for _, name := range []string{resolved(dir), dir} {
				if level := l.data.get("projects", name, "trust_level"); level != nil {
					return level == "trusted"
				}
			}
		}
	}
	return false
}

// codexReview looks for the user's approval of a handler, which holds for one text in one position.
func codexReview(h handler, user []*layer) []Problem {
	var state table
	for _, l := range user {
		state = asTable(l.data.get("hooks", "state", fmt.Sprintf("%s:pre_tool_use:%d:%d", h.File, h.position[0], h.position[1])))
	}
	const fix = "Start Codex, type /hooks and approve the floorgate hook."
	switch {
	case state["enabled"] == false:
		return []Problem{{Cause: "the hook in " + h.File + " is disabled in " + user[0].path, Fix: "Start Codex, type /hooks and enable the floorgate hook."}}
	case state["trusted_hash"] == nil:
		return []Problem{{"Codex skips the hook in " + h.File + " until you have reviewed it", fix, true}}
	case state["trusted_hash"] != codexHash(h):
		return []Problem{{"Codex skips the hook in " + h.File + ", which has changed since your review", fix, true}}
	}
	return nil
}

func codexHash(h handler) string {
	fields := table{"async": false, "timeout": 600}
	for _, key := range []string{"type", "command", "async", "timeout", "statusMessage"} {
		if h.fields[key] != nil {
			fields[key] = h.fields[key]
		}
	}
	if h.fields["onFailure"] == "block" {
		fields["onFailure"] = "block"
	}
	identity := table{"event_name": "pre_tool_use", "hooks": []table{fields}}
	if h.group["matcher"] != nil {
		identity["matcher"] = h.group["matcher"]
	}
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	if enc.Encode(identity) != nil {
		return "no hash"
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}
