package install

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
)

// Cursor and Copilot CLI list handlers without groups, and also run hooks from Claude Code's settings.

func (in *inspection) cursor() {
	dir := in.site.system("/etc/cursor", "/Library/Application Support/Cursor", "ProgramData/Cursor")
	layers := slices.Concat(in.load(managedScope, filepath.Join(dir, "hooks.json")),
		in.load(userScope, filepath.Join(in.userDir, in.userFile)), in.load(projectScope, in.inProject(in.projectFile)...))
	requireVersion(layers)
	in.judge(layers, func(h handler) []Problem {
		in.noteFolderTrust(h)
		if h.fields["failClosed"] == true {
			return []Problem{{Cause: "the hook in " + h.File + " sets failClosed, which can block every call that the gate passes", Fix: `Run "floorgate install --fail-closed".`}}
		}
		return nil
	})
	in.borrowed(append(in.claudeProjectFiles(), filepath.Join(in.site.Home, ".claude/settings.json")), "while its import of third-party settings is on")
}

func (in *inspection) copilot() {
	policy := in.site.system("/etc/github-copilot/policy.d", "/etc/github-copilot/policy.d", "ProgramData/GitHub/Copilot/policy.d")
	files := slices.Concat(in.load(managedScope, jsonFiles(policy)...), in.load(userScope, jsonFiles(filepath.Join(in.userDir, "hooks"))...))
	for _, dir := range in.inProject(".github/hooks") {
		files = append(files, in.load(projectScope, jsonFiles(dir)...)...)
	}
	requireVersion(files)
	in.syntax.Comments, in.syntax.ByteOrderMark = true, true
	settings := slices.Concat(in.load(projectScope, in.inProject(".github/copilot/settings.local.json", ".github/copilot/settings.json")...),
		in.load(userScope, filepath.Join(in.userDir, "settings.json")))
	claude := in.borrowed(in.inProject(".claude/settings.local.json", ".claude/settings.json"), "in a trusted folder")
	in.judge(slices.Concat(files, settings), func(h handler) []Problem {
		in.noteFolderTrust(h)
		if h.layer.scope == managedScope {
			return nil
		}
		return slices.Concat(switchedOff([]*layer{h.layer}, true, "disableAllHooks"),
			switchedOff(settings, true, "disableAllHooks"), switchedOff(claude, true, "disableAllHooks"))
	})
}

func requireVersion(layers []*layer) {
	for _, l := range layers {
		if version, _ := number(l.data["version"]); version != 1 {
			l.reject(errors.New(`"version" is not 1`))
		}
	}
}

func (in *inspection) noteFolderTrust(h handler) {
	if h.layer.scope == projectScope {
		in.note("%s runs the hook in %s only if you have trusted the folder, which was not checked.", in.title, h.File)
	}
}

// borrowed notes the gate in Claude Code's files, and returns them. Such a hook does not count as wired,
// because the condition under which it runs cannot be read.
func (in *inspection) borrowed(paths []string, condition string) []*layer {
	claude := &inspection{agent: in.site.agent(harness.Claude), site: in.site}
	layers := claude.load(projectScope, paths...)
	for _, l := range layers {
		if len(claude.handlers(l)) > 0 {
			in.note("%s also runs the gate from %s %s.", in.title, l.path, condition)
		}
	}
	return layers
}
