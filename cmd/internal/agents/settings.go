package agents

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// GateName is the name of the reference gate.
const GateName = "floorgate"

// FallbackName is the script, beside a settings file, that answers when the reference gate cannot run.
const FallbackName = GateName + "-fallback.sh"

// Settings are what one agent would make of its settings files.
type Settings struct {
	*Machine
	Agent *Agent
	Files []*File
	// Hooks are the commands that the files name for the moment before a tool call. Each has notes of its own.
	Hooks []*Hook
	// Notes are about the agent as a whole. A failure here stops every hook.
	Notes Notes
	// Ignored lists the files and entries that the agent passes over.
	Ignored Notes
	// Env is what the settings add to a hook's environment.
	Env map[string]string
	// IgnoresExitCode2 says that this release runs a refused command, unless the refusal is also in JSON.
	IgnoresExitCode2 bool

	// toolsInUse are the further shell tools that are switched on.
	toolsInUse []string
	// listsProjects says that the files are read for the projects that they name.
	listsProjects bool
}

// Read loads an agent's settings as it would on starting in the machine's project.
func (a *Agent) Read(m *Machine) *Settings {
	s := &Settings{Machine: m, Agent: a, Env: map[string]string{}}
	a.read(s)
	s.checkEnvironment()
	s.excuseBorrowedFiles()
	return s
}

// excuseBorrowedFiles turns a fault in Claude Code's settings into a warning for another agent that loads them.
func (s *Settings) excuseBorrowedFiles() {
	for i, n := range s.Ignored {
		if slices.ContainsFunc(s.Files, func(f *File) bool { return f.Borrowed && strings.HasPrefix(n.Subject, f.Name) }) && n.Level > Unchecked {
			s.Ignored[i].Level = Warning
		}
	}
}

func (s *Settings) folder() string { return s.FolderOf(s.Agent) }

// inProject returns the paths of files in the project, or none without a project.
func (s *Settings) inProject(names ...string) (paths []string) {
	for _, name := range names {
		if s.Project != "" {
			paths = append(paths, path.Join(s.Project, name))
		}
	}
	return paths
}

// inWorkTree is inProject for the top of the project's git work tree as well.
func (s *Settings) inWorkTree(names ...string) (paths []string) {
	if folders := s.ProjectFolders(); len(folders) > 1 {
		for _, name := range names {
			paths = append(paths, path.Join(folders[0], name))
		}
	}
	return append(paths, s.inProject(names...)...)
}

// atTopOfWorkTree returns the paths of files at the top of the project's git work tree, or in the project if it is in none.
func (s *Settings) atTopOfWorkTree(names ...string) []string {
	paths := s.inWorkTree(names...)
	return paths[:min(len(paths), len(names))]
}

// managedPreferences returns the files of a macOS configuration profile, the machine's and then the user's.
func (s *Settings) managedPreferences(domain string) []*File {
	dir, name := SystemPath{Mac: "/Library/Managed Preferences"}, domain+".plist"
	paths := slices.Concat(s.systemPaths(dir, name), s.systemPaths(dir, path.Base(s.Home)+"/"+name))
	return s.loadAll(paths, ManagedScope, format{syntax: propertyList, fatal: true})
}

// switchOff fails the hooks that a setting reaches.
func (s *Settings) switchOff(by *File, setting string, reaches func(*Hook) bool) {
	for _, h := range s.Hooks {
		if reaches(h) {
			h.Notes.Add(Failed, "off."+setting, by.Name, fmt.Sprintf("%s is set, so %s never calls the hook.", setting, s.Agent.Title),
				"Remove that setting.")
		}
	}
}

func everyHook(*Hook) bool   { return true }
func unmanaged(h *Hook) bool { return h.File.Scope != ManagedScope }

// MissedShells says which of the agent's further shell tools none of these hooks sees.
func (s *Settings) MissedShells(hooks []*Hook) (notes Notes) {
	first := hooks[0]
	for _, tool := range first.otherShells {
		if slices.ContainsFunc(hooks, func(h *Hook) bool { return len(h.otherShells) == 0 || h.Sees(tool) }) {
			continue
		}
		level, when := Warning, "Where that tool is on, its"
		if s.System == "windows" || slices.Contains(s.toolsInUse, tool) {
			level, when = Failed, "That tool is on here, and its"
		}
		notes.Add(level, "hook.matcher", first.Place,
			fmt.Sprintf("The matcher misses the shell tool %s. %s commands run unchecked.", tool, when), "Add "+tool+" to the matcher.")
	}
	return notes
}

func mentionsGate(value any) bool { return strings.Contains(fmt.Sprint(value), GateName) }

func truthy(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}
