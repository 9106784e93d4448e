package agents

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// Gemini is Gemini CLI. Its rules follow version 0.72.0.
const Gemini Name = "gemini"

func gemini() *Agent {
	return &Agent{
		Name: Gemini, Title: "Gemini CLI", Programs: []string{"gemini"}, ManagesServers: true,
		Folder: ".gemini", FolderVariable: "GEMINI_CLI_HOME", VariableNamesHome: true,
		System:           SystemPath{"/etc/gemini-cli", "/Library/Application Support/GeminiCli", "/ProgramData/gemini-cli"},
		OffVariables:     []string{"GEMINI_RESTRICTED_MODE"},
		ProjectVariables: []string{"GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"},
		Bash:             true,
		Unseen:           "an editor's workspace trust, and .env files",
		Layout: Layout{
			UserFile: "settings.json", ProjectFile: ".gemini/settings.json", Syntax: jsonfile.Syntax{Comments: true},
			Managed: Managed{
				File: "settings.json", Switch: Switch{Table: "hooksConfig", Key: "enabled"},
				Gap: `Gemini CLI skips even this hook in a folder that is not trusted, or if a user or project lists it in "hooksConfig.disabled". An audit reports both.`,
			},
			Events:     []Event{{"BeforeTool", "^(run_shell_command|write_file|replace)$", []string{"write_file", "replace"}}},
			CommandKey: "command", TimeoutKey: "timeout", TimeoutUnit: time.Millisecond, Named: true,
		},
		Executable: ExecutableFiles{Anywhere: []string{".gemini/settings.json"}, InFolder: []string{"settings.json", "trustedFolders.json", "extensions"}},
		read:       readGemini, projects: geminiProjects,
	}
}

func geminiFormat() format { return format{syntax: jsonWith(gemini().Layout.Syntax), fatal: true} }

func readGemini(s *Settings) {
	defaults, system := s.geminiSystem()
	user := present(s.load(s.folder()+"/settings.json", UserScope, geminiFormat()))
	project := s.loadAll(s.inProject(".gemini/settings.json"), ProjectScope, geminiFormat())
	trust := s.geminiTrust(slices.Concat(defaults, user, system))
	for _, f := range slices.Concat(defaults, user, project, system) {
		f.notes = append(f.notes, trust.notesFor(f)...)
		s.addGeminiHooks(f)
	}
	for _, f := range s.geminiExtensions() {
		s.addGeminiHooks(f)
	}
	if trust.level == distrusted {
		project = nil
	}
	layers := slices.Concat(defaults, user, project, system)
	if on, by := last(layers, "hooksConfig", "enabled"); on != nil && on != true && on != "true" {
		s.switchOff(by, "hooksConfig.enabled", everyHook)
	}
	for _, f := range layers {
		s.switchOff(f, "hooksConfig.disabled", func(h *Hook) bool {
			return holds(f.get("hooksConfig", "disabled"), cmp.Or(h.Name, textAt(h.entry, "command")))
		})
	}
	s.checkRepeats()
}

// geminiSystem returns the lowest and the highest layer.
func (s *Settings) geminiSystem() (defaults, system []*File) {
	paths := s.systemPaths(s.Agent.System, "settings.json")
	if moved := s.PathVariable("GEMINI_CLI_SYSTEM_SETTINGS_PATH"); moved != "" {
		paths = []string{moved}
	}
	for _, p := range paths {
		lowest := cmp.Or(s.PathVariable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), path.Dir(p)+"/system-defaults.json")
		defaults = append(defaults, s.load(lowest, ManagedScope, geminiFormat()))
		system = append(system, s.load(p, ManagedScope, geminiFormat()))
	}
	for _, f := range present(slices.Concat(defaults, system)...) {
		s.demandRootOnly(f)
	}
	return present(defaults...), present(system...)
}

func (s *Settings) addGeminiHooks(f *File) {
	s.checkEvents(f, "BeforeTool")
	for _, h := range s.addGroups(f, "BeforeTool") {
		h.selectBy(func(matcher, tool string) match { return javaScriptMatch(strings.TrimSpace(matcher), tool) }, "run_shell_command")
		h.Env = textValues(h.entry["env"])
		if f.Scope == ProjectScope {
			h.Dir = s.Project
		}
		timeout := h.entry["timeout"]
		if n, err := strconv.ParseInt(textAt(timeout), 10, 64); err == nil { // it takes digits in quotes
			timeout = n
		}
		if h.setTimeout(timeout, time.Millisecond, time.Minute); timeout != nil && schema.Number(timeout) != nil {
			h.Note(Inconclusive, "hook.timeout", "The timeout is not a number, so the hook may get no time at all.", "Write 10000 for ten seconds.")
		}
		// Gemini CLI replaces these in the text, inside quotes too.
		pairs := []string{"${HOME}", s.Home, "$HOME/", s.Home + "/", "${/}", "/", "${pathSeparator}", "/"}
		if f.Plugin != "" {
			pairs = append(pairs, "${extensionPath}", f.Plugin)
		}
		for _, name := range []string{"$GEMINI_PROJECT_DIR", "$GEMINI_CWD", "$CLAUDE_PROJECT_DIR"} {
			if s.Project != "" {
				pairs = append(pairs, name, "'"+strings.ReplaceAll(s.Project, "'", `'\''`)+"'")
			}
		}
		h.Command = strings.NewReplacer(pairs...).Replace(h.Command)
	}
}

func (s *Settings) geminiExtensions() (files []*File) {
	enablement := s.peek(s.folder()+"/extensions/extension-enablement.json", plainJSON)
	for _, manifest := range s.Glob(s.folder()+"/extensions", "*", "gemini-extension.json") {
		name := textAt(s.peek(manifest, plainJSON), "name")
		for _, f := range s.loadPlugin(path.Dir(manifest), "", format{syntax: plainJSON}) {
			if files = append(files, f); name == "" {
				f.disabledPlugin()
			} else if slices.ContainsFunc(listAt(enablement, name, "overrides"), func(rule any) bool { return strings.HasPrefix(textAt(rule), "!") }) {
				f.notes.Add(Failed, "off.plugin", f.Name, "The extension is disabled in some folders, where its hooks are never called.", "Enable it everywhere.")
			}
		}
	}
	return files
}

// A trustLevel is what an agent has recorded about the project.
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

func (s *Settings) geminiTrustFile() string {
	return cmp.Or(s.PathVariable("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), s.folder()+"/trustedFolders.json")
}

// geminiTrust applies the longest rule that covers the project.
func (s *Settings) geminiTrust(layers []*File) folderTrust {
	forced := s.variable("GEMINI_CLI_TRUST_WORKSPACE")
	if forced.value == "false" {
		return folderTrust{distrusted, forced.origin}
	}
	if on, _ := last(layers, "security", "folderTrust", "enabled"); on == false || forced.value == "true" {
		return folderTrust{level: trusted}
	}
	file := s.geminiTrustFile()
	levels := schema.Fields{"*": schema.OneOf("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")}.Rule()
	rules := objectAt(s.load(file, UserScope, format{syntax: geminiFormat().syntax, rule: levels, fatal: true}).get())
	trust, longest := folderTrust{undecided, s.Show(file)}, 0
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		dir, level := rule, trusted
		switch rules[rule] {
		case "TRUST_PARENT":
			dir = path.Dir(rule)
		case "DO_NOT_TRUST":
			level = distrusted
			s.Notes.Add(Warning, "trust.elsewhere", trust.file, "Some folders are marked DO_NOT_TRUST. In them Gemini CLI skips every hook in its settings.",
				"Do not run Gemini CLI in those folders.")
		}
		if disk.IsUnder(s.Real(s.Project), s.Real(dir)) && s.Project != "" && path.IsAbs(disk.Slashed(dir)) && len(rule) > longest {
			trust.level, longest = level, len(rule)
		}
	}
	if s.Project == "" {
		trust.level = trusted
	}
	return trust
}

func (t folderTrust) notesFor(f *File) (n Notes) {
	const fix = "Start Gemini CLI in the project, and trust the folder."
	switch {
	case t.level == distrusted:
		n.Add(Failed, "trust.folder", t.file, "The project is not trusted, so Gemini CLI skips every hook in its settings there, the user's too.", fix)
	case t.level == undecided && f.Scope == ProjectScope:
		n.Add(Failed, "trust.folder", t.file, "The project has not been trusted, so Gemini CLI loads no hook from it.", fix)
	case t.level == undecided:
		n.Add(Inconclusive, "trust.folder", t.file, "The project has not been trusted yet. Gemini CLI will ask, and after a no it skips every hook there.", fix)
	}
	return n
}
