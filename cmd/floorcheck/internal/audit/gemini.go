package audit

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/verify/probe"
)

var gemini = client{
	harness: probe.Gemini, title: "Gemini CLI", folder: ".gemini", variable: "GEMINI_CLI_HOME",
	programs:     []string{"gemini"},
	offVariables: []string{"GEMINI_RESTRICTED_MODE"},
	dropsRepeats: true,
	unseen:       "an editor's workspace trust, and .env files",
	survey:       surveyGemini,
}

var geminiFormat = format{syntax: commentedJSON, fatal: true}

func surveyGemini(s *survey) {
	defaults, system := s.geminiSystem()
	user := present(s.load(s.folder()+"/settings.json", userScope, geminiFormat))
	project := s.loadAll(s.inProject(".gemini/settings.json"), projectScope, geminiFormat)
	trust := s.geminiTrust(slices.Concat(defaults, user, system))
	for _, src := range slices.Concat(defaults, user, project, system) {
		src.notes = append(src.notes, trust.notesFor(src)...)
		s.addGeminiHooks(src)
	}
	for _, src := range s.geminiExtensions() {
		s.addGeminiHooks(src)
	}
	if trust.level == distrusted {
		project = nil
	}
	layers := slices.Concat(defaults, user, project, system)
	if on, by := last(layers, "hooksConfig", "enabled"); on != nil && on != true && on != "true" {
		s.switchOff(by, "hooksConfig.enabled", everyHook)
	}
	for _, src := range layers {
		s.switchOff(src, "hooksConfig.disabled", func(h *hook) bool {
			name := cmp.Or(textAt(h.entry, "name"), textAt(h.entry, "command"))
			return slices.ContainsFunc(listAt(src.get("hooksConfig", "disabled")), func(v any) bool { return v == name })
		})
	}
}

// geminiSystem returns the lowest and the highest layer.
func (s *survey) geminiSystem() (defaults, system []*source) {
	paths := s.systemPaths("/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json")
	if moved := s.pathVariable("GEMINI_CLI_SYSTEM_SETTINGS_PATH"); moved != "" {
		paths = []string{moved}
	}
	for _, p := range paths {
		lowest := cmp.Or(s.pathVariable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), path.Dir(p)+"/system-defaults.json")
		defaults = append(defaults, s.load(lowest, managedScope, geminiFormat))
		system = append(system, s.load(p, managedScope, geminiFormat))
	}
	for _, src := range present(slices.Concat(defaults, system)...) {
		s.demandRootOnly(src)
	}
	return present(defaults...), present(system...)
}

// demandRootOnly is for a managed file that the client skips unless only root
// can write it. A copy that root does not own at all has lost its owners.
func (s *survey) demandRootOnly(src *source) {
	folder, err := s.locate(path.Dir(src.place.path))
	if err != nil || src.place.info == nil || rootOnly(src.place.info) && rootOnly(folder.info) {
		return
	}
	top, _ := s.locate("/")
	if owner, _, _ := ownerOf(top.info); owner != 0 && src.place.info.Mode()&0o022 == 0 {
		src.notes.add(gap, "settings.owner", src.name, s.client.title+" skips this file unless root owns it, and this copy has lost its owners.", "")
		return
	}
	src.notes.add(fault, "settings.owner", src.name, s.client.title+" skips this file, because somebody other than root can write it or its folder.",
		"Give both to root, and run chmod go-w on them.")
}

func (s *survey) addGeminiHooks(src *source) {
	s.strayEvents(src, "BeforeTool")
	for _, h := range s.addGroups(src, "BeforeTool") {
		h.match(func(matcher, tool string) coverage { return scriptMatch(strings.TrimSpace(matcher), tool) }, "run_shell_command")
		h.env = textValues(h.entry["env"])
		if src.scope == projectScope {
			h.dir = s.project
		}
		timeout := h.entry["timeout"]
		if n, err := strconv.ParseInt(textAt(timeout), 10, 64); err == nil { // it takes digits in quotes
			timeout = n
		}
		if h.setTimeout(timeout, time.Millisecond, time.Minute); timeout != nil && aNumber(timeout) != nil {
			h.note(doubt, "hook.timeout", "The timeout is not a number, so the hook may get no time at all.", "Write 10000 for ten seconds.")
		}
		// Gemini CLI replaces these in the text, inside quotes too.
		pairs := []string{"${HOME}", s.home, "$HOME/", s.home + "/", "${/}", "/", "${pathSeparator}", "/"}
		if src.plugin != "" {
			pairs = append(pairs, "${extensionPath}", src.plugin)
		}
		for _, name := range []string{"$GEMINI_PROJECT_DIR", "$GEMINI_CWD", "$CLAUDE_PROJECT_DIR"} {
			if s.project != "" {
				pairs = append(pairs, name, probe.Quote(s.project))
			}
		}
		h.command = strings.NewReplacer(pairs...).Replace(h.command)
	}
}

func (s *survey) geminiExtensions() (sources []*source) {
	enablement := s.peek(s.folder()+"/extensions/extension-enablement.json", plainJSON)
	for _, manifest := range s.glob(s.folder()+"/extensions", "*", "gemini-extension.json") {
		name := textAt(s.peek(manifest, plainJSON), "name")
		for _, src := range s.loadPlugin(path.Dir(manifest), "", format{syntax: plainJSON}) {
			if sources = append(sources, src); name == "" {
				src.disabledPlugin()
			} else if slices.ContainsFunc(listAt(enablement, name, "overrides"), func(rule any) bool { return strings.HasPrefix(textAt(rule), "!") }) {
				src.notes.add(fault, "off.plugin", src.name, "The extension is disabled in some folders, where its hooks are never called.", "Enable it everywhere.")
			}
		}
	}
	return sources
}

// A trustLevel is what a client has recorded about the project.
type trustLevel int

const (
	undecided trustLevel = iota + 1
	distrusted
	trusted
)

// A folderTrust is a level, and the file that gives it.
type folderTrust struct {
	level trustLevel
	file  string
}

// geminiTrust applies the longest rule that covers the project.
func (s *survey) geminiTrust(layers []*source) folderTrust {
	forced := s.variable("GEMINI_CLI_TRUST_WORKSPACE")
	if forced.value == "false" {
		return folderTrust{distrusted, forced.origin}
	}
	if on, _ := last(layers, "security", "folderTrust", "enabled"); on == false || forced.value == "true" {
		return folderTrust{level: trusted}
	}
	file := cmp.Or(s.pathVariable("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), s.folder()+"/trustedFolders.json")
	levels := fields{"*": oneOf("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")}.shape()
	rules := objectAt(s.load(file, userScope, format{syntax: commentedJSON, shape: levels, fatal: true}).get())
	trust, longest := folderTrust{undecided, s.show(file)}, 0
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		dir, level := rule, trusted
		switch rules[rule] {
		case "TRUST_PARENT":
			dir = path.Dir(rule)
		case "DO_NOT_TRUST":
			level = distrusted
			s.notes.add(warning, "trust.elsewhere", trust.file, "Some folders are marked DO_NOT_TRUST. In them Gemini CLI skips every hook in its settings.",
				"Do not run Gemini CLI in those folders.")
		}
		if _, ok := under(s.real(s.project), s.real(dir)); ok && s.project != "" && path.IsAbs(slashed(dir)) && len(rule) > longest {
			trust.level, longest = level, len(rule)
		}
	}
	if s.project == "" {
		trust.level = trusted
	}
	return trust
}

func (t folderTrust) notesFor(src *source) (n notes) {
	const fix = "Start Gemini CLI in the project, and trust the folder."
	switch {
	case t.level == distrusted:
		n.add(fault, "trust.folder", t.file, "The project is not trusted, so Gemini CLI skips every hook in its settings there, the user's too.", fix)
	case t.level == undecided && src.scope == projectScope:
		n.add(fault, "trust.folder", t.file, "The project has not been trusted, so Gemini CLI loads no hook from it.", fix)
	case t.level == undecided:
		n.add(warning, "trust.folder", t.file, "The project has not been trusted. Gemini CLI will ask, and after a no it skips every hook there.", fix)
	}
	return n
}
