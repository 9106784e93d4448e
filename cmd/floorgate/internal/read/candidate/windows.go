package candidate

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
)

// An Action is what unparsed text seems to do in PowerShell or cmd.
type Action uint8

// The actions.
const (
	Nothing Action = iota
	Deleting
	Mirroring
	Formatting
)

// inWindows returns what text looks like once quotes and escapes are removed and encoded commands are
// decoded. It takes time in proportion to the text.
func inWindows(e *edges.Edges, text string) Action {
	var s statement
	for w := range rawtext.Words(text) {
		switch {
		case w == "" && s.previous != "":
			s = statement{listed: s.recurses}
		case w != "":
			if seen := s.next(e, w); seen != Nothing {
				return seen
			}
		}
	}
	encoded := false
	for w := range strings.FieldsSeq(text) {
		// Decoded text is shorter by more than half, so this ends.
		if encoded {
			if s := inWindows(e, rawtext.DecodeCommand(strings.Trim(w, `"');}`))); s != Nothing {
				return s
			}
		}
		encoded = e.Delete.Windows.EncodedCommand.Has(w)
	}
	return Nothing
}

// WindowsAction returns what one statement of [rawtext.Statements] looks like. The rm of git is none of these.
func WindowsAction(e *edges.Edges, words []string) Action {
	var s statement
	for _, w := range words {
		if seen := s.next(e, w); seen != Nothing {
			return seen
		}
	}
	return Nothing
}

// A statement is what has been seen so far of one would-be command.
type statement struct {
	listed   bool // the statement before may have listed a tree for this one
	recurses bool // and so may this one

	previous        string
	cmdlet, command bool
	mirrors         edges.List
	driveWithin     int // words, after the command that formats
}

// next takes a word and returns what it completes.
func (s *statement) next(e *edges.Edges, text string) Action {
	w, format := &e.Delete.Windows, &e.Intrinsic.Mkfs.Windows
	flag, _, _ := strings.Cut(text, ":")
	previous := s.previous
	s.previous, s.recurses, s.driveWithin = text, s.recurses || w.RecurseOfAListing.Has(text), s.driveWithin-1
	switch {
	case s.driveWithin >= 0 && winpath.IsDrive(text):
		return Formatting
	case s.listed && previous == "" && text != "rm" && w.Cmdlets.Has(text),
		s.cmdlet && w.Recurse.Has(flag), s.command && rawtext.HasSwitch([]string{text}, w.RecursiveSwitch):
		return Deleting
	case s.mirrors != nil && s.mirrors.Has(strings.Replace(text, "//", "/", 1)):
		return Mirroring
	case len(text) > w.Limits.ProgramBytes:
		return Nothing
	}
	if name, switches, ok := strings.Cut(text, "/"); ok && e.MayName(name) && w.Commands.Has(name) && rawtext.HasSwitch([]string{"/" + switches}, w.RecursiveSwitch) {
		return Deleting
	}
	switch name := rawtext.Program(text); {
	case !e.MayName(name):
	case format.Cmdlets.Has(name):
		return Formatting
	case format.Commands.Has(name):
		s.driveWithin = format.MaxWordsToDrive
	default:
		s.cmdlet = s.cmdlet || w.Cmdlets.Has(name) && !w.OwnVerbs.Has(previous)
		s.command = s.command || w.Commands.Has(name)
		if switches, ok := w.Mirrors[name]; ok {
			s.mirrors = switches
		}
	}
	return Nothing
}
