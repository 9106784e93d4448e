package edges

import (
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A List is a table of names, options or patterns.
type List []string

// Has reports whether w is an entry.
func (l List) Has(w string) bool { return slices.Contains(l, w) }

// Any reports whether an entry satisfies the test.
func (l List) Any(test func(entry string) bool) bool { return slices.ContainsFunc(l, test) }

// Match reports whether text fits an entry, taken as a glob whose stars match slashes too.
func (l List) Match(text string) bool {
	return text != "" && l.Any(func(entry string) bool {
		return entry[0] == text[0] && word.Match(word.Pattern(entry), text) // no entry starts with a wildcard
	})
}

// Spells reports whether text is made of the entries alone, which are single letters.
func (l List) Spells(text string) bool { return strings.Trim(text, strings.Join(l, "")) == "" }

// MayName is a quick first test. It is false if no program that a shape names, and no shell of Windows, starts with the
// same two letters as name, in any case. Most words fail it, which saves searching every table for them.
func (e *Edges) MayName(name string) bool {
	return name != "" && e.initials[name[0]%32]&secondLetter(name) != 0
}

func secondLetter(name string) uint32 { return 1 << (name[min(1, len(name)-1)] % 32) }

// noteInitials builds the index for [Edges.MayName]: for each first letter, one bit for each second letter.
func (e *Edges) noteInitials() {
	in, w := &e.Intrinsic, &e.Delete.Windows
	lists := []List{
		e.Delete.Find.Programs, in.DD.Programs, in.Mkfs.Programs, in.Redirect.Programs, in.Chmod.Programs, slices.Collect(maps.Keys(in.Mkfs.Verbs)),
		w.PowerShells, w.CmdShells, w.Cmdlets, w.Commands, in.Mkfs.Windows.Cmdlets, in.Mkfs.Windows.Commands, slices.Collect(maps.Keys(w.Mirrors)),
	}
	o := &e.Delete.Others
	lists = append(lists, o.Rsync, o.Fd, o.Tar, o.Cmake, o.FileDeleters, in.Redirect.Copiers, in.Redirect.Rescuers, slices.Collect(maps.Keys(in.Mkfs.DiskTools)))
	for _, d := range e.Delete.Deleters {
		lists = append(lists, d.Programs)
	}
	for _, programs := range lists {
		for _, name := range programs {
			e.initials[name[0]%32] |= secondLetter(name)
		}
	}
}
