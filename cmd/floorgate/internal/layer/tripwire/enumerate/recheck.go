package enumerate

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"path"
	"time"
)

// A Scope is what a [Recheck] looks at.
type Scope struct {
	Dir     string // the command's working folder
	Targets []Target
	// WorkTrees are the folders in which git picks what to delete. Only git knows what it would pick now, so any
	// change in them counts, except in .git and at the paths that Unwatched accepts.
	WorkTrees []string
	Unwatched func(path string) bool
	Now       time.Time // later times of modification are ignored, since they come from another clock
}

// A Look is what a [Recheck] found.
type Look struct {
	Result
	// WorkDigest changes with the name, size or time of any file in the work trees.
	WorkDigest string
	// Latest is the file or folder that was modified last, in the targets or the work trees.
	Latest   string
	LatestAt time.Time
}

// Recheck is quick enough for the hook. It lists shallow folders first, and gives up after [RecheckSteps].
func Recheck(disk Filesystem, s Scope) (l Look) {
	w := walk{disk: disk, limit: RecheckSteps}
	w.changed = func(p string, at time.Time) {
		if at.After(l.LatestAt) && !at.After(s.Now) {
			l.Latest, l.LatestAt = p, at
		}
	}
	w.run(s.Dir, s.Targets)
	if len(s.WorkTrees) > 0 {
		l.WorkDigest = w.digest(s)
	}
	l.Result = w.Result
	return l
}

// digest adds up a hash for each file of the work trees, so that their order does not matter.
func (w *walk) digest(s Scope) string {
	var sum uint64
	var visit func(p string, mode fs.FileMode)
	visit = func(p string, mode fs.FileMode) {
		if path.Base(p) == ".git" || s.Unwatched(p) {
			return
		}
		info, err := w.disk.Lstat(p)
		if err != nil {
			return
		}
		w.changed(p, info.ModTime())
		if _, isLink := linkText(w.disk, p, mode); mode.IsDir() && !isLink {
			w.listQuietly(p, visit)
			return
		}
		h := fnv.New64a()
		fmt.Fprintln(h, p, info.Size(), info.ModTime().UnixNano())
		sum += h.Sum64()
	}
	for _, top := range s.WorkTrees {
		visit(top, fs.ModeDir)
	}
	return fmt.Sprintf("%016x", sum)
}

// listQuietly makes no stop of a folder that cannot be read, since git cannot read it either.
func (w *walk) listQuietly(dir string, visit func(p string, mode fs.FileMode)) {
	if w.spend(costlySteps) {
		_ = w.disk.Each(dir, func(e fs.DirEntry) bool {
			visit(join(dir, e.Name()), e.Type())
			return w.spend(1)
		})
	}
}

// WorkTree returns the top of the git work tree that holds a folder, with links resolved, or the empty string.
func WorkTree(disk Filesystem, dir string) string {
	dir, err := disk.Real(dir)
	for ; err == nil && dir != parent(dir); dir = parent(dir) {
		if _, err := disk.Lstat(dir + "/.git"); err == nil {
			return dir
		}
	}
	return ""
}
