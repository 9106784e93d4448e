package candidate

import (
	"path"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
)

// An otherCommand is a program with honest uses that has been named, and what a later word must be to make it a shape.
type otherCommand struct {
	shape    edges.Shape
	words    edges.List // options or verbs
	patterns edges.List
	disk     bool
	operand  bool // any will do
}

func (o *otherCommand) completedBy(e *edges.Edges, w string) bool {
	return o.shape != "" && (o.words.Has(w) || o.patterns.Match(w) || o.operand && w != "" && w[0] != '-' || o.disk && e.IsDisk(path.Clean(w)))
}

// otherProgram notes such a program, and reports whether its name completes a recursive delete.
func (s *bashCommand) otherProgram(name string) bool {
	switch o, in := &s.Delete.Others, &s.Intrinsic; {
	case o.FileDeleters.Has(name):
		return s.finder
	case o.Fd.Has(name):
		s.finder = true
	case o.Rsync.Has(name):
		s.other = otherCommand{shape: edges.RecursiveDelete, patterns: o.Options.Get().RsyncDelete}
	case o.Tar.Has(name):
		s.other = otherCommand{shape: edges.RecursiveDelete, words: o.Options.Get().TarRemove}
	case o.Cmake.Has(name):
		s.other = otherCommand{shape: edges.RecursiveDelete, words: o.Options.Get().CmakeRemoveTree}
	case in.Redirect.Copiers.Has(name), in.Redirect.Rescuers.Has(name):
		s.writer = true
	case in.Mkfs.DiskTools[name] != nil:
		s.other = otherCommand{shape: edges.MakeFilesystem, disk: true}
		if tool := in.Mkfs.DiskTools[name].Get(); tool.AnyTarget {
			s.other.words, s.other.operand = tool.ErasesWith, len(tool.ErasesWith) == 0
		}
	}
	return false
}
