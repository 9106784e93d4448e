package audit

import (
	"path"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/verify/probe"
)

var copilot = client{
	harness: probe.Copilot, title: "Copilot CLI", folder: ".copilot", variable: "COPILOT_HOME",
	programs: []string{"copilot"},
	unseen:   "and the client's version where the disk does not show it. These rules follow Copilot CLI's documentation, and were never run against it",
	survey:   surveyCopilot,
}

var (
	copilotEntry = fields{"timeoutSec": positive, "timeout": positive, "env": anObject, "args": manyStrings}.
			with(aString, "type bash powershell command exec cwd matcher").shape()
	// In a settings file one bad entry drops every hook.
	copilotSettings = format{syntax: unobservedJSON, shape: fields{"hooks": fields{"*": listOf(copilotEntry)}.shape()}.shape()}
)

func surveyCopilot(s *survey) {
	policy := s.loadAll(s.glob("/etc/github-copilot/policy.d", "*.json"), managedScope, versioned)
	for _, src := range policy {
		s.demandRootOnly(src)
	}
	files := slices.Concat(policy, s.loadAll(s.glob(s.folder()+"/hooks", "*.json"), userScope, versioned))
	for _, dir := range s.inWorkTree(".github/hooks") {
		files = append(files, s.loadAll(s.glob(dir, "*.json"), projectScope, versioned)...)
	}
	for _, dir := range s.glob(s.folder()+"/installed-plugins", "*", "*") {
		for _, src := range s.loadPlugin(dir, "plugin.json", format{syntax: unobservedJSON}, "hooks.json") {
			src.unconfirmedPlugin()
			files = append(files, src)
		}
	}
	settings := slices.Concat(
		present(s.load(s.folder()+"/settings.json", userScope, copilotSettings)),
		s.loadAll(s.inWorkTree(".github/copilot/settings.json", ".github/copilot/settings.local.json"), projectScope, copilotSettings),
	)
	for _, src := range slices.Concat(files, settings) {
		s.addCopilotHooks(src)
	}
	settings = append(settings, s.borrowClaude(projectScope, s.inWorkTree(".claude/settings.json", ".claude/settings.local.json")...)...)
	for _, src := range slices.Concat(files, settings) {
		if src.get("disableAllHooks") == true {
			s.switchOff(src, "disableAllHooks", func(h *hook) bool { return h.source == src || unmanaged(h) && slices.Contains(settings, src) })
		}
	}
	s.copilotTrust()
	if s.olderThan(1, 0, 57) {
		s.notes.add(fault, "client.version", "", "Before 1.0.57, Copilot CLI runs a command that a hook refuses by its exit code.", "Update Copilot CLI.")
	}
}

func (s *survey) addCopilotHooks(src *source) {
	s.strayEvents(src, "preToolUse", "PreToolUse")
	if slices.ContainsFunc(listAt(src.get("hooks", "PreToolUse")), func(entry any) bool { return at(entry, "hooks") != nil }) {
		s.addClaudeHooks(src)
	} else {
		for _, h := range s.addCopilotEntries(src, "PreToolUse") {
			h.match(claudeMatch, "Bash")
		}
	}
	for _, h := range s.addCopilotEntries(src, "preToolUse") {
		h.match(anchoredMatch, "bash", "powershell")
	}
}

func (s *survey) addCopilotEntries(src *source, event string) []*hook {
	hooks := s.addEntries(src, event, copilotEntry, "exec", "bash", "command")
	for _, h := range hooks {
		timeout := h.entry["timeoutSec"]
		if timeout == nil {
			timeout = h.entry["timeout"]
		}
		h.setTimeout(timeout, time.Second, 30*time.Second)
		h.env = textValues(h.entry["env"])
		if textAt(h.entry, "exec") != "" {
			h.args = []string{}
			h.setArgs(h.entry["args"])
		}
		if dir := textAt(h.entry, "cwd"); path.IsAbs(dir) {
			h.dir = dir
		} else if src.scope == projectScope {
			h.dir = path.Join(s.projectFolders()[0], dir)
		}
	}
	return hooks
}

// copilotTrust holds the project's hooks against the trusted folders, if the client has listed any.
func (s *survey) copilotTrust() {
	file := s.folder() + "/config.json"
	config := s.peek(file, commentedJSON)
	listed := config["trustedFolders"] != nil || config["trusted_folders"] != nil
	found := slices.ContainsFunc(slices.Concat(listAt(config, "trustedFolders"), listAt(config, "trusted_folders")), func(dir any) bool {
		_, ok := under(s.real(s.project), s.real(textAt(dir)))
		return ok && path.IsAbs(slashed(textAt(dir)))
	})
	for _, h := range s.hooks {
		switch {
		case h.source.scope != projectScope || found:
		case listed:
			h.notes.add(fault, "trust.folder", s.show(file), "The project is not among the trusted folders, so Copilot CLI loads no hook from it.",
				"Start Copilot CLI in the project, and trust the folder.")
		default:
			h.notes.add(gap, "trust.folder", s.show(file), "A project's hooks need a trusted folder, and no list of those was found.", "")
		}
	}
}
