package enumerate

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A splitting cuts names into pieces, as xargs does with a name that holds a space.
type splitting struct {
	at, in string // as in [Target]
	start  string // the folder that the command itself spells out, with links resolved. The names are the paths below it
	// nested is set if what lies inside a match is named too, as by a search.
	nested bool
}

// newSplitting takes a target, and its path without the mark of a search.
func newSplitting(disk Filesystem, t Target, start string) *splitting {
	for !word.Exact(start) {
		start = parent(start)
	}
	if resolved, err := disk.Real(start); err == nil {
		start = resolved
	}
	return &splitting{at: t.SplitAt, in: t.SplitIn, start: start, nested: word.IsFound(t.Path)}
}

// pieces returns the paths that a delete gets in place of p, or none if it gets p itself.
func (s *splitting) pieces(p string) (paths []string) {
	name, below := strings.CutPrefix(p, join(s.start, ""))
	if !below || !strings.ContainsAny(name, s.at+`"'\`) {
		return nil
	}
	name = strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(word.WithoutMarks(name))
	for i, piece := range strings.FieldsFunc("./"+name, func(r rune) bool { return strings.ContainsRune(s.at, r) }) {
		from := s.in
		if i == 0 {
			from = s.start
		}
		paths = append(paths, word.Join(from, piece), word.Join(from, word.Pattern(piece))) // a shell also expands it
	}
	return slices.Compact(paths)
}

// resolvePieces walks the targets whose names are split, and adds a root for each piece that may name something. It
// returns those roots.
func (w *walk) resolvePieces(dir string, targets []Target) []root {
	split := slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return t.SplitAt == "" })
	if len(split) == 0 || w.seeksPieces {
		return nil
	}
	first, seen := len(w.roots), map[string]bool{}
	search := walk{disk: w.disk, limit: w.limit, seeksPieces: true}
	search.takes = func(r root, p string) bool {
		if r.deep && !r.selects(path.Base(p)) {
			return true
		}
		for _, piece := range r.split.pieces(p) {
			if !seen[piece] && !w.Incomplete && w.mayExist(piece) {
				seen[piece] = true
				w.resolve(Target{Path: piece})
			}
		}
		return r.split.nested
	}
	w.Incomplete = search.run(dir, split).Incomplete || w.Incomplete
	w.spend(search.steps)
	for i := first; i < len(w.roots); i++ {
		w.roots[i].piece = true
	}
	return slices.Clone(w.roots[first:])
}

func (w *walk) mayExist(p string) bool {
	if w.spend(1); word.Exact(p) {
		_, err := w.disk.Lstat(p)
		return err == nil
	}
	found := !word.Exact(parent(p))
	if !found {
		pattern := root{name: path.Base(p)}
		w.list(parent(p), func(entry string, _ fs.FileMode) { found = found || pattern.selects(path.Base(entry)) })
	}
	return found
}

// notePieces lists the pieces that lie outside the command's own targets.
func (w *walk) notePieces(pieces []root) {
	own := walk{rootsIn: map[place][]int{}, roots: w.roots}
	for i, r := range w.roots {
		if len(pieces) > 0 && !r.piece {
			own.rootsIn[r.place()] = append(own.rootsIn[r.place()], i)
		}
	}
	for _, r := range pieces {
		if p := join(r.dir, r.name); !own.isDeleted(p, len(own.roots)) {
			w.Pieces = append(w.Pieces, p)
		}
	}
	slices.Sort(w.Pieces)
	w.Pieces = slices.Compact(w.Pieces)
}
