package enumerate

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A root is where a delete starts: the entries of one folder that match a name or a glob.
type root struct {
	dir  string // with links resolved
	name string
	deep bool // the name matches at any depth below dir
	// split says how the names that the root yields are split. It is nil if they are not.
	split *splitting
	piece bool // the root is a piece of such a name
}

// A place is where a root is looked up. The name is empty for a root that can select many entries.
type place struct{ dir, name string }

func (r root) place() place {
	if r.deep || word.IsGlob(r.name) {
		return place{dir: r.dir}
	}
	return place{r.dir, r.name}
}

// maxRoots bounds the folders that the globs of one command may lead to.
const maxRoots = 20_000

func (r root) selects(name string) bool {
	if !word.IsGlob(r.name) {
		return name == r.name
	}
	if r.deep {
		return word.Match(r.name, name)
	}
	return word.MatchName(r.name, name) && (runtime.GOOS != "linux" || word.Match(r.name, name))
}

// resolve turns a target into roots, as the shell and the kernel would.
func (w *walk) resolve(t Target) {
	p := strings.ReplaceAll(strings.ReplaceAll(t.Path, word.Physical, "."), word.Fresh, word.Star)
	if i := strings.IndexAny(p, word.Below+word.BelowLinks); i >= 0 && !strings.Contains(p[i:], "..") {
		p = p[:i]
	}
	if !word.Known(p) || word.IsFound(p) || !filepath.IsAbs(p) {
		w.addStop(UnresolvedStop(t.Path))
		return
	}
	if t.Name != "" {
		p += "/"
	}
	volume, found := filepath.ToSlash(filepath.VolumeName(p)), len(w.roots)
	w.resolveBelow(volume+"/", strings.Split(p[len(volume):], "/"), t.Name)
	if len(w.roots) == found {
		w.Missing = append(w.Missing, t.Path)
	}
	if t.SplitAt != "" {
		split := newSplitting(w.disk, t, p)
		for i := found; i < len(w.roots); i++ {
			w.roots[i].split = split
		}
	}
}

// resolveBelow follows the names in rest from dir, whose links are resolved already, and adds the roots
// that they lead to. searchName is [Target.Name].
func (w *walk) resolveBelow(dir string, rest []string, searchName string) {
	if !w.spend(1) {
		return
	}
	if len(rest) == 0 {
		if searchName == "" {
			w.addRoot(root{dir: parent(dir), name: path.Base(dir)})
		} else {
			w.addRoot(root{dir: dir, name: searchName, deep: true})
		}
		return
	}
	switch name, rest := rest[0], rest[1:]; {
	case name == "" || name == ".":
		w.resolveBelow(dir, rest, searchName)
	case name == "..":
		w.resolveBelow(parent(dir), rest, searchName)
	case len(rest) == 0:
		w.addRoot(root{dir: dir, name: name})
	case len(name) > 1 && strings.Trim(name, word.Star+word.StarDot) == "": // as zsh reads **
		w.addRoot(root{dir: dir, name: firstName(rest), deep: true})
	case word.IsGlob(name):
		w.list(dir, func(p string, mode fs.FileMode) {
			if (root{name: name}).selects(path.Base(p)) {
				w.enter(p, mode, rest, searchName)
			}
		})
		w.enterNew(join(dir, word.Literal(name)), rest, searchName)
	default:
		info, err := w.disk.Lstat(join(dir, name))
		if w.noteUnreadable(dir, err); err == nil {
			w.enter(join(dir, name), info.Mode(), rest, searchName)
		} else if errors.Is(err, fs.ErrNotExist) {
			w.enterNew(join(dir, name), rest, searchName)
		}
	}
}

// enterNew goes into a folder that the command may make first, if the path comes out of it again.
func (w *walk) enterNew(dir string, rest []string, searchName string) {
	if slices.Contains(rest, "..") {
		w.resolveBelow(dir, rest, searchName)
	}
}

func firstName(names []string) string {
	if names[0] == "" {
		return word.StarDot
	}
	return names[0]
}

// enter goes into a folder on the way to a target. A link on the way is a stop, with two exceptions: a link
// directly under /, such as a Mac's /tmp, and one from outside that leads to the working folder or above it.
func (w *walk) enter(p string, mode fs.FileMode, rest []string, searchName string) {
	if text, ok := linkText(w.disk, p, mode); ok {
		s := w.followLink(p, text)
		info, err := w.disk.Lstat(s.To)
		if w.noteUnreadable(p, err); err != nil || !info.IsDir() {
			return
		}
		if parent(p) != "/" && (within(p, w.dir) || !within(w.dir, s.To)) {
			w.addStop(s)
		}
		p, mode = s.To, info.Mode()
	}
	if mode.IsDir() {
		w.resolveBelow(p, rest, searchName)
	}
}

func (w *walk) addRoot(r root) {
	if r.name == "/" {
		r.name = word.StarDot
	}
	if len(w.roots) == maxRoots {
		w.addStop(Stop{Kind: Unreadable, Path: r.dir, Text: "the command has too many targets"})
		w.Incomplete = true
		return
	}
	w.roots = append(w.roots, r)
}

// isDeleted reports whether one of the first n roots deletes a path.
func (w *walk) isDeleted(p string, n int) bool {
	var names []string
	for dir := parent(p); dir != p; p, dir = dir, parent(dir) {
		names = append(names, path.Base(p))
		if named := w.rootsIn[place{dir, path.Base(p)}]; len(named) > 0 && named[0] < n {
			return true
		}
		for _, i := range w.rootsIn[place{dir: dir}] {
			if r := w.roots[i]; i < n && (r.selects(path.Base(p)) || r.deep && slices.ContainsFunc(names, r.selects)) {
				return true
			}
		}
	}
	return false
}

// visitRoot counts what root i selects, except what an earlier root has counted.
func (w *walk) visitRoot(i int) {
	r := w.roots[i]
	shown := join(r.dir, r.name)
	if r.deep {
		shown = join(r.dir, "**/"+r.name)
	}
	var visit func(p string, mode fs.FileMode)
	visit = func(p string, mode fs.FileMode) {
		switch selected := r.selects(path.Base(p)); {
		case !selected && (!r.deep || !mode.IsDir()), i > 0 && w.isDeleted(p, i):
		case selected:
			w.count(r, p, mode)
		default:
			w.descend(p, visit)
		}
	}
	if r.deep || word.IsGlob(r.name) {
		w.list(r.dir, visit)
	} else if info, err := w.disk.Lstat(shown); errors.Is(err, fs.ErrNotExist) {
		w.Missing = append(w.Missing, shown)
		return
	} else if w.noteUnreadable(r.dir, err); err == nil && w.spend(costlySteps) {
		visit(shown, info.Mode())
	}
	if !r.piece && !slices.Contains(w.Targets[max(0, len(w.Targets)-100):], shown) {
		w.Targets = append(w.Targets, shown)
	}
}

// UnresolvedStop returns the stop for a path that is not known. People type its name after --accept, so that is ASCII.
func UnresolvedStop(p string) Stop {
	for strings.Contains(p, word.Unknown+word.Unknown) {
		p = strings.ReplaceAll(p, word.Unknown+word.Unknown, word.Unknown)
	}
	return Stop{Kind: Unresolved, Path: word.Show(strings.ReplaceAll(p, word.Unknown, "..."))}
}
