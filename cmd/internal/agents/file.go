package agents

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// MaxFile is the size of the largest settings file that is read.
const MaxFile = 4 << 20

// A Scope is whose settings a file holds.
type Scope int

// The scopes.
const (
	ManagedScope Scope = iota + 1 // an administrator's
	UserScope
	ProjectScope
)

// A File is one settings file.
type File struct {
	// Path is on the disk, and Name is how reports show it.
	Path, Name string
	Scope      Scope
	Place      disk.Place
	// Text is nil if the file could not be read.
	Text []byte
	// Plugin is the folder of the plugin that it belongs to, if any.
	Plugin string
	// Borrowed marks Claude Code's settings when another agent loads them.
	Borrowed bool

	// doc is nil if the file could not be parsed.
	doc object
	// dropped says that the agent applies nothing in it.
	dropped bool
	// notes apply to every hook in the file.
	notes Notes
}

// A format is how an agent reads one kind of file.
type format struct {
	syntax syntax
	rule   schema.Rule
	// fatal says that the agent refuses to start on a bad file, where others ignore it.
	fatal bool
	// hooksOnly says that the file can add hooks, and can switch no other off.
	hooksOnly bool
}

// load reads a settings file once. It returns nil if there is none.
func (s *Settings) load(p string, scope Scope, how format) *File {
	text, at, err := s.read(p, MaxFile, AsSettings)
	if disk.Absent(err) || slices.ContainsFunc(s.Files, func(f *File) bool { return f.Path == p }) {
		return nil
	}
	f := &File{Path: p, Name: s.Show(p), Scope: scope, Place: at}
	s.Files = append(s.Files, f)
	switch {
	case errors.Is(err, disk.ErrIrregular):
		s.reject(f, how, err)
	case err != nil:
		s.cannotTell(f, how, err)
	default:
		f.Text = text
		s.parse(f, text, how)
		s.checkWriters(f)
	}
	return f
}

func (s *Settings) loadAll(paths []string, scope Scope, how format) (files []*File) {
	for _, p := range paths {
		files = append(files, s.load(p, scope, how))
	}
	return present(files...)
}

func present(files ...*File) []*File {
	return slices.DeleteFunc(files, func(f *File) bool { return f == nil })
}

// peek reads a file that is no settings layer. It returns nil if that fails.
func (s *Settings) peek(p string, parse syntax) object {
	return s.peekAs(p, MaxFile, AsSettings, parse)
}

// maxState is the size of the largest file that is read of those which an agent writes for itself.
const maxState = 64 << 20

// peekAtState is peek for a file of which only [StateKeys] are needed.
func (s *Settings) peekAtState(p string, parse syntax) object {
	return s.peekAs(p, maxState, AsState, parse)
}

func (s *Settings) peekAs(p string, limit int64, use Use, parse syntax) object {
	if f, ok := s.parsed[parsedKey{s.Agent.Name, p, 0}]; ok && f.err == nil {
		return f.doc
	}
	text, _, err := s.read(p, limit, use)
	if s.NoteUnread(p, err); err != nil {
		return nil
	}
	doc, err := s.parseOnce(p, 0, func() (object, error) { return parse(text) })
	if s.listsProjects && !jsonfile.IsBlank(text) {
		s.NoteUnread(p, err)
	}
	return doc
}

func (s *Settings) parse(f *File, text []byte, how format) {
	var err error
	f.doc, err = s.parseOnce(f.Name, f.Scope, func() (object, error) {
		doc, err := how.syntax(text)
		if err == nil && how.rule != nil {
			if m := how.rule(doc); m != nil {
				err = m
			}
		}
		return doc, err
	})
	if errors.Is(err, errTooNested) {
		s.cannotTell(f, how, err)
	} else if err != nil {
		s.reject(f, how, err)
	}
}

// cannotTell is for a file that the agent may well read, though it cannot be read here.
func (s *Settings) cannotTell(f *File, how format, cause error) {
	f.dropped = true
	notes, stake := &s.Notes, "It may hold the gate, or switch it off."
	if how.hooksOnly {
		notes, stake = &s.Ignored, "It may hold the gate."
	}
	notes.Add(Inconclusive, "settings.unreadable", f.Name, fmt.Sprintf("The file cannot be read: %v. %s", cause, stake), "Make it readable, or check as a user who can read it.")
}

func (s *Settings) reject(f *File, how format, cause error) {
	f.dropped = true
	id, fix := "settings.syntax", "Correct it, and save it as plain UTF-8."
	if _, ok := errors.AsType[*schema.Mismatch](cause); ok {
		id, fix = "settings.type", "Correct or remove that entry."
	}
	if how.fatal {
		s.Notes.Add(Failed, id, f.Name, fmt.Sprintf("%s refuses to start with this file: %v.", s.Agent.Title, cause), fix)
		return
	}
	s.Ignored.Add(Failed, id, f.Name, fmt.Sprintf("%s drops the whole file, and every hook in it: %v.", s.Agent.Title, cause), fix)
}

func (s *Settings) checkWriters(f *File) {
	if e := s.Exposure(f.Place); e != nil && e.Certain {
		s.Notes.Add(Warning, "settings.writable", f.Name, fmt.Sprintf("%s %s, who could remove the gate.", s.Show(e.Path), e.How),
			"Let only its user, or root, own and write it.")
	}
}

// demandRootOnly is for a managed file that the agent skips unless only root can write it. A copy that root does
// not own at all has lost its owners.
func (s *Settings) demandRootOnly(f *File) {
	folder, err := s.Locate(path.Dir(f.Place.Path))
	if err != nil || f.Place.Info == nil || disk.RootOnly(f.Place.Info) && disk.RootOnly(folder.Info) {
		return
	}
	if top, err := s.Locate(s.SystemRoot + "/"); err == nil && !disk.OwnedByRoot(top.Info) && f.Place.Info.Mode()&0o022 == 0 {
		f.notes.Add(Unchecked, "settings.owner", f.Name, s.Agent.Title+" skips this file unless root owns it, and this copy has lost its owners.", "")
		return
	}
	f.notes.Add(Failed, "settings.owner", f.Name, s.Agent.Title+" skips this file, because somebody other than root can write it or its folder.",
		"Give both to root, and run chmod go-w on them.")
}

// get returns a setting, if the agent applies the file. f may be nil.
func (f *File) get(keys ...string) any {
	if f == nil || f.dropped {
		return nil
	}
	return at(f.doc, keys...)
}

// last returns the setting of the last file that has it, and that file.
func last(layers []*File, keys ...string) (any, *File) {
	for _, f := range slices.Backward(layers) {
		if value := f.get(keys...); value != nil {
			return value, f
		}
	}
	return nil, nil
}
