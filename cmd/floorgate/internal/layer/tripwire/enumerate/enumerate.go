// Package enumerate lists what the targets of a delete can reach. It only reads.
package enumerate

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Target is one thing that a command deletes.
type Target struct {
	Path string // absolute; it may hold the marks of package word for globs and unknown parts
	Name string // if set, only entries that match this glob are deleted, at any depth below Path
	// SplitAt holds the characters at which the names are split on their way to the delete, as by xargs. Each piece is
	// then a path from the folder SplitIn.
	SplitAt, SplitIn string
}

// A Tally counts entries.
type Tally struct {
	Files, Folders, Links int
	Bytes                 int64 // of the files
}

// Entries returns the number of entries of all kinds.
func (t Tally) Entries() int { return t.Files + t.Folders + t.Links }

// IsPastRecheck reports whether a [Recheck] of this much would end at its bound.
func (t Tally) IsPastRecheck() bool {
	return t.Entries()+costlySteps*(t.Folders+t.Links) > RecheckSteps
}

// A Result is what was found.
type Result struct {
	Tally
	Targets      []string // with links resolved, except in the last name, which may be a glob
	Missing      []string // targets that do not exist
	Pieces       []string // what is reached only because a name is split
	Samples      []string
	Repositories []string // the folders that hold a .git, up to [MaxRepositories] and one more
	Stops        []Stop   // sorted by path
	// Incomplete is set if the enumeration ended early: at [MaxStops], or at the bound of a [Recheck].
	Incomplete bool
	// Holds reports whether a path, with its links resolved, is among what was counted.
	Holds func(path string) bool
}

// A Stop is what the docs call a hard stop: the user must hear of it before the delete can go ahead.
type Stop struct {
	Kind Kind
	Path string
	To   string // where a link leads in the end
	Text string // a link's own text, or why a folder cannot be read
}

// Kind is the kind of a stop.
type Kind uint8

// The kinds.
const (
	Escape     Kind = iota + 1 // a link that leaves the targets, or through which one is reached
	Unreadable                 // a folder that cannot be listed
	Unresolved                 // a target that cannot be worked out from the command's text
)

// Bounds on what is kept, so that memory does not grow with the number of files.
const (
	MaxStops        = 5000
	MaxRepositories = 200
	maxSamples      = 10
)

// RecheckSteps bounds a [Recheck]. A file is one step, and a folder or a link is ten.
const RecheckSteps = 200_000

// costlySteps is the price of listing a folder or following a link.
const costlySteps = 10

// All enumerates the targets of a command that runs in dir. It calls progress, unless that is nil, every
// few thousand entries.
func All(disk Filesystem, dir string, targets []Target, progress func(Tally)) Result {
	w := walk{disk: disk, progress: progress}
	return w.run(dir, targets)
}

// IsEmpty reports whether the targets surely reach nothing but what spare accepts. It ends at the first thing that they do.
func IsEmpty(disk Filesystem, dir string, targets []Target, spare func(path string) bool) bool {
	w := walk{disk: disk, limit: RecheckSteps}
	w.takes = func(_ root, p string) bool {
		w.Incomplete = w.Incomplete || !spare(p)
		return false
	}
	found := w.run(dir, targets)
	return !found.Incomplete && len(found.Stops) == 0
}

// CountBehind counts what a link leads to. If that is too much or partly unreadable, complete is false.
func CountBehind(disk Filesystem, s Stop) (t Tally, complete bool) {
	w := walk{disk: disk, limit: RecheckSteps / 10}
	m := w.run(s.To, []Target{{Path: s.To}})
	return m.Tally, !m.Incomplete && !slices.ContainsFunc(m.Stops, func(s Stop) bool { return s.Kind != Escape })
}

// A walk is one enumeration.
type walk struct {
	Result
	disk     Filesystem
	dir      string // the command's working folder, with links resolved
	progress func(Tally)
	// takes, if set, sees each entry first. One that it does not take is neither counted nor entered.
	takes func(r root, path string) bool
	// changed, if set, is given the time at which each file and folder was last modified.
	changed func(path string, at time.Time)
	sampled uint64 // the number of files that could have been a sample
	// seeksPieces is set for the walk that finds the pieces of names for another.
	seeksPieces bool

	limit, steps int      // steps allowed (0 for any number) and steps taken
	queue        []func() // the folders still to be listed, if there is a limit

	roots   []root
	rootsIn map[place][]int // for each place, the indexes of its roots
	stopped map[string]bool // the paths in Stops
}

func (w *walk) run(dir string, targets []Target) Result {
	w.rootsIn, w.stopped = map[place][]int{}, map[string]bool{}
	if resolved, err := w.disk.Real(dir); err == nil {
		w.dir = resolved
	}
	for _, t := range targets {
		w.resolve(t)
	}
	pieces := w.resolvePieces(dir, targets)
	slices.SortStableFunc(w.roots, func(a, b root) int { return cmp.Compare(len(a.dir), len(b.dir)) })
	for i, r := range w.roots {
		w.rootsIn[r.place()] = append(w.rootsIn[r.place()], i)
	}
	for i := range w.roots {
		w.visitRoot(i)
	}
	for ; len(w.queue) > 0 && !w.Incomplete; w.queue = w.queue[1:] {
		w.queue[0]()
	}
	w.Holds = func(p string) bool { return w.isDeleted(p, len(w.roots)) }
	w.notePieces(pieces)
	slices.Sort(w.Samples)
	slices.Sort(w.Repositories)
	slices.SortFunc(w.Stops, func(a, b Stop) int { return strings.Compare(a.Path, b.Path) })
	return w.Result
}

// spend counts steps, and reports whether the walk may go on.
func (w *walk) spend(steps int) bool {
	w.steps += steps
	w.Incomplete = w.Incomplete || w.limit > 0 && w.steps > w.limit
	return !w.Incomplete
}

func (w *walk) addStop(s Stop) {
	if w.stopped[s.Path] {
		return
	}
	if w.Incomplete = w.Incomplete || len(w.Stops) == MaxStops; !w.Incomplete {
		w.stopped[s.Path], w.Stops = true, append(w.Stops, s)
	}
}

// noteUnreadable turns an error into a stop, unless it only says that the path does not exist.
func (w *walk) noteUnreadable(p string, err error) {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	w.addStop(Stop{Kind: Unreadable, Path: p, Text: err.Error()})
}

// list calls visit for each entry of a folder.
func (w *walk) list(dir string, visit func(p string, mode fs.FileMode)) {
	if !w.spend(costlySteps) {
		return
	}
	w.noteUnreadable(dir, w.disk.Each(dir, func(e fs.DirEntry) bool {
		visit(join(dir, e.Name()), e.Type())
		return w.spend(1)
	}))
}

// descend lists dir now or, if the walk has a limit, queues it behind shallower folders.
func (w *walk) descend(dir string, visit func(p string, mode fs.FileMode)) {
	if w.limit == 0 {
		w.list(dir, visit)
	} else {
		w.queue = append(w.queue, func() { w.list(dir, visit) })
	}
}

// count adds an entry that would be deleted to the result, with everything in it.
func (w *walk) count(r root, p string, mode fs.FileMode) {
	if w.takes != nil && !w.takes(r, p) {
		return
	}
	if path.Base(p) == ".git" && len(w.Repositories) <= MaxRepositories {
		w.Repositories = append(w.Repositories, parent(p))
	}
	text, isLink := linkText(w.disk, p, mode)
	switch {
	case isLink:
		w.Links++
		if s := w.followLink(p, text); !w.isDeleted(s.To, len(w.roots)) {
			w.addStop(s)
		}
	case mode.IsDir():
		w.Folders++
		w.measure(p)
	default:
		w.Files++
		w.Bytes += w.measure(p)
		w.sample(p)
	}
	if w.progress != nil && w.Entries()%4096 == 0 {
		w.progress(w.Tally)
	}
	if mode.IsDir() && !isLink {
		w.descend(p, func(p string, mode fs.FileMode) { w.count(r, p, mode) })
	}
}

// measure returns the size of an entry, and reports its time.
func (w *walk) measure(p string) int64 {
	info, err := w.disk.Lstat(p)
	if err != nil {
		w.noteUnreadable(parent(p), err)
		return 0
	}
	if w.changed != nil {
		w.changed(p, info.ModTime())
	}
	return info.Size()
}

// sample gives each file outside .git the same chance to be a sample. The same tree gives the same ones.
func (w *walk) sample(p string) {
	if strings.Contains(p+"/", "/.git/") {
		return
	}
	if w.sampled++; len(w.Samples) < maxSamples {
		w.Samples = append(w.Samples, p)
	} else if i := w.sampled * 0x9e3779b97f4a7c15 >> 32 % w.sampled; i < maxSamples {
		w.Samples[i] = p
	}
}

// followLink returns the stop for the link at p, with its final destination. The caller decides if it counts.
func (w *walk) followLink(p, text string) Stop {
	w.spend(costlySteps)
	s := Stop{Kind: Escape, Path: p, To: path.Clean(text), Text: text}
	if !filepath.IsAbs(text) {
		s.To = join(parent(p), text)
	}
	if resolved, err := w.disk.Real(s.To); err == nil {
		s.To = resolved
	} else {
		s.To = filepath.ToSlash(filepath.Clean(s.To))
	}
	return s
}

func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

func parent(p string) string { return filepath.ToSlash(filepath.Dir(p)) }

func within(p, dir string) bool { return p == dir || strings.HasPrefix(p, join(dir, "")) }
