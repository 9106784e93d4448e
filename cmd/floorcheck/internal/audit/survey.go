package audit

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/floorcheck/floorcheck/verify/probe"
)

// A scope is whose settings a file holds.
type scope int

const (
	managedScope scope = iota + 1
	userScope
	projectScope
)

// A source is one settings file.
type source struct {
	path, name string // name is how reports show it
	scope      scope
	place      place
	// doc is nil if the file could not be parsed.
	doc object
	// dropped says that the client applies nothing in it.
	dropped bool
	// notes apply to every hook in the file.
	notes notes
	// plugin is the folder of the plugin that it belongs to, if any.
	plugin string
	// borrowed marks Claude Code's settings when another client loads them.
	borrowed bool
}

// A survey is what one client would make of its settings.
type survey struct {
	*machine
	client  *client
	sources []*source
	hooks   []*hook
	// notes are about the client as a whole. A fault here stops every hook.
	notes notes
	// broken lists files and entries that the client ignores.
	broken notes
	// env is what the settings add to a hook's environment.
	env map[string]string
}

// A format is how a client reads one kind of file.
type format struct {
	syntax syntax
	shape  shape
	// fatal says that the client refuses to start on a bad file, rather than ignore it.
	fatal bool
}

// load reads a settings file once. It returns nil if there is none.
func (s *survey) load(p string, sc scope, f format) *source {
	text, at, err := s.read(p, maxSettings)
	if absent(err) || slices.ContainsFunc(s.sources, func(src *source) bool { return src.path == p }) {
		return nil
	}
	src := &source{path: p, name: s.show(p), scope: sc, place: at}
	s.sources = append(s.sources, src)
	if errors.Is(err, errIrregular) {
		s.reject(src, f, err)
		return src
	}
	if err != nil {
		src.dropped = true
		s.notes.add(doubt, "settings.unreadable", src.name, fmt.Sprintf("The file cannot be read: %v. It may hold the gate, or switch it off.", err),
			"Audit as a user who can read it.")
		return src
	}
	s.record("settings", at.host, text)
	s.parse(src, text, f)
	if e := s.exposure(at); e != nil && e.certain {
		s.notes.add(warning, "settings.writable", src.name, fmt.Sprintf("%s %s, who could remove the gate.", s.show(e.path), e.how),
			"Let only its user, or root, own and write it.")
	}
	return src
}

func (s *survey) parse(src *source, text []byte, f format) {
	var err error
	if src.doc, err = f.syntax(text); errors.Is(err, errUnknowable) {
		affected := &src.notes
		if src.doc == nil { // it could hold anything
			affected = &s.notes
		}
		affected.add(doubt, "settings.encoding", src.name, fmt.Sprintf("The file may be ignored: %v.", err), "Save it as plain UTF-8.")
		return
	}
	if err == nil && f.shape != nil {
		if m := f.shape(src.doc); m != nil {
			err = m
		}
	}
	if err != nil {
		s.reject(src, f, err)
	}
}

func (s *survey) reject(src *source, f format, cause error) {
	src.dropped = true
	id, fix := "settings.syntax", "Correct it, and save it as plain UTF-8."
	if _, ok := errors.AsType[*misfit](cause); ok {
		id, fix = "settings.type", "Correct or remove that entry."
	}
	if f.fatal {
		s.notes.add(fault, id, src.name, fmt.Sprintf("%s refuses to start with this file: %v.", s.client.title, cause), fix)
		return
	}
	s.broken.add(fault, id, src.name, fmt.Sprintf("%s drops the whole file, and every hook in it: %v.", s.client.title, cause), fix)
}

// get returns a setting, if the client applies the file. src may be nil.
func (src *source) get(keys ...string) any {
	if src == nil || src.dropped {
		return nil
	}
	return at(src.doc, keys...)
}

// last returns the setting of the last file that has it, and that file.
func last(layers []*source, keys ...string) (any, *source) {
	for _, src := range slices.Backward(layers) {
		if value := src.get(keys...); value != nil {
			return value, src
		}
	}
	return nil, nil
}

func present(sources ...*source) []*source {
	return slices.DeleteFunc(sources, func(src *source) bool { return src == nil })
}

func (s *survey) loadAll(paths []string, sc scope, f format) (sources []*source) {
	for _, p := range paths {
		sources = append(sources, s.load(p, sc, f))
	}
	return present(sources...)
}

// inProject returns the paths of files in the project, or none without a project.
func (s *survey) inProject(names ...string) (paths []string) {
	for _, name := range names {
		if s.project != "" {
			paths = append(paths, path.Join(s.project, name))
		}
	}
	return paths
}

// inWorkTree is inProject for the top of the project's git work tree as well.
func (s *survey) inWorkTree(names ...string) (paths []string) {
	if folders := s.projectFolders(); len(folders) > 1 {
		for _, name := range names {
			paths = append(paths, path.Join(folders[0], name))
		}
	}
	return append(paths, s.inProject(names...)...)
}

// switchOff faults the hooks that a setting reaches.
func (s *survey) switchOff(by *source, setting string, reaches func(*hook) bool) {
	for _, h := range s.hooks {
		if reaches(h) {
			h.notes.add(fault, "off."+setting, by.name, fmt.Sprintf("Because of %s here, %s never calls the hook.", setting, s.client.title),
				"Remove that setting from this file.")
		}
	}
}

func everyHook(*hook) bool   { return true }
func unmanaged(h *hook) bool { return h.source.scope != managedScope }

// managedPreferences returns the files of an MDM domain, the machine's and then the user's.
func (s *survey) managedPreferences(domain string) []string {
	const folder = "/Library/Managed Preferences/"
	return s.systemPaths("", folder+domain+".plist", folder+path.Base(s.home)+"/"+domain+".plist")
}

// A client is one coding agent.
type client struct {
	harness probe.Harness
	title   string
	// folder is its settings folder in the home, which the variable moves.
	folder, variable string
	// programs are its commands, and traces other paths that show it is installed.
	programs, traces []string
	// offFlags and offVariables switch its hooks off from outside the settings.
	offFlags, offVariables []string
	// pluginVariables give a plugin's hooks their folder.
	pluginVariables []string
	// dropsRepeats says that it runs only one of several hooks with the same command.
	dropsRepeats bool
	// unseen says what else can switch its hooks off.
	unseen string
	survey func(*survey)
}

func clientOf(h probe.Harness) *client {
	return map[probe.Harness]*client{
		probe.Claude: &claude, probe.Codex: &codex, probe.Gemini: &gemini, probe.Cursor: &cursor, probe.Copilot: &copilot,
	}[h]
}
