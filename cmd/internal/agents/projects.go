package agents

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

// Projects lists the folders in which the agent records that the user has worked. Some may be gone. A record that
// cannot be read or parsed is noted on the disk as unread.
func (a *Agent) Projects(m *Machine) (folders []string) {
	for _, dir := range a.projects(&Settings{Machine: m, Agent: a, listsProjects: true}) {
		if dir = disk.Slashed(dir); path.IsAbs(dir) {
			folders = append(folders, path.Clean(dir))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// InProject returns the same user's view from a project. The two share what they have parsed, so the disk must not
// change between their readings.
func (m *Machine) InProject(project string) *Machine {
	if m.parsed == nil {
		m.parsed = map[parsedKey]parsedFile{}
	}
	view := *m
	view.Disk = m.For(m.Home, project)
	return &view
}

// A parsedKey names one way of reading one file. The scope is zero for a file that is no settings layer.
type parsedKey struct {
	agent Name
	name  string
	scope Scope
}

type parsedFile struct {
	doc object
	err error
}

// parseOnce keeps a user's files from being parsed again for each of their projects.
func (s *Settings) parseOnce(name string, scope Scope, parse func() (object, error)) (object, error) {
	key := parsedKey{s.Agent.Name, name, scope}
	f, ok := s.parsed[key]
	if !ok {
		if f.doc, f.err = parse(); s.parsed != nil && scope != ProjectScope {
			s.parsed[key] = f
		}
	}
	return f.doc, f.err
}

func keysAt(value any, keys ...string) []string {
	return slices.Collect(maps.Keys(objectAt(value, keys...)))
}

func claudeProjects(s *Settings) []string { return keysAt(s.claudeState().doc, "projects") }

func codexProjects(s *Settings) []string {
	return keysAt(s.peek(s.folder()+"/config.toml", plainTOML), "projects")
}

func geminiProjects(s *Settings) []string {
	trusted := s.peek(s.geminiTrustFile(), geminiFormat().syntax)
	return append(keysAt(trusted), keysAt(s.peekAtState(s.folder()+"/projects.json", plainJSON), "projects")...)
}

// cursorProjects reads the editor's record of each folder that it has opened.
func cursorProjects(s *Settings) (folders []string) {
	for _, data := range []string{"Library/Application Support", ".config", "AppData/Roaming"} {
		for _, file := range s.Glob(path.Join(s.Home, data, "Cursor/User/workspaceStorage"), "*", "workspace.json") {
			folders = append(folders, localFolder(textAt(s.peekAtState(file, plainJSON), "folder")))
		}
	}
	return folders
}

// localFolder returns the path of a file: address, and "" for a folder on another machine. It does without
// net/url, which would add to the gate's start.
func localFolder(address string) string {
	escaped, isLocal := strings.CutPrefix(address, "file:///")
	if !isLocal {
		return ""
	}
	dir := compiled(`%[[:xdigit:]]{2}`).ReplaceAllStringFunc(escaped, func(code string) string {
		n, _ := strconv.ParseUint(code[1:], 16, 8)
		return string([]byte{byte(n)})
	})
	return path.Join("/", disk.Slashed(dir))
}

func copilotProjects(s *Settings) (folders []string) {
	for _, dir := range s.copilotTrustedFolders() {
		folders = append(folders, textAt(dir))
	}
	return folders
}
