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
)

// A Target is one thing that a command deletes.
type Target struct {
	Path string // absolute, a word in the sense of package word
	Name string // if set, a glob: only what has such a name, at any depth below Path, is meant
}

// A Tally counts entries.
type Tally struct {
	Files, Folders, Links int
	Bytes                 int64 // of the files
}

// Entries returns the number of entries of all kinds.
func (t Tally) Entries() int { return t.Files + t.Folders + t.Links }

// A Result is what was found.
type Result struct {
	Tally
	Targets      []string // free of links but for the last name, which may be a glob
	Missing      []string // targets that do not exist
	Samples      []string
	Repositories []string // the folders that hold a .git, up to [MaxRepositories] and one more
	Stops        []Stop   // sorted by path
	// Incomplete is set if the enumeration ended early: at [MaxStops], or at the bound of a [Recheck].
	Incomplete bool
}

// A Stop is something that must be reported before a delete can go ahead.
type Stop struct {
	Kind Kind
	Path string
	To   string // where a link leads in the end
	Text string // what a link holds, or why a part cannot be read
}

// Kind is the kind of a stop.
type Kind uint8

// The kinds.
const (
	Escape     Kind = iota + 1 // a link that leaves the targets, or through which one is reached
	Unreadable                 // a folder that cannot be listed
	Unresolved                 // a target that the command's text does not fix
)

// Bounds on what is kept, so that memory does not grow with the number of files.
const (
	MaxStops        = 5000
	MaxRepositories = 200
	maxSamples      = 10
)

// RecheckSteps bounds a [Recheck]. A file is one step, and a folder or a link is ten.
const RecheckSteps = 200_000

const slowStep = 10

// All enumerates the targets of a command that runs in dir. It calls progress, unless that is nil, every
// few thousand entries.
func All(disk Filesystem, dir string, targets []Target, progress func(Tally)) Result {
	w := walk{disk: disk, sizes: true, progress: progress}
	return w.run(dir, targets)
}

// Recheck is a quick [All] for the stops alone. It takes the levels nearest the targets first, and ends
// after [RecheckSteps].
func Recheck(disk Filesystem, dir string, targets []Target) Result {
	w := walk{disk: disk, limit: RecheckSteps}
	return w.run(dir, targets)
}

// Behind counts what lies at the end of a link, up to a bound. It reports whether that is all.
func Behind(disk Filesystem, s Stop) (t Tally, complete bool) {
	w := walk{disk: disk, sizes: true, limit: RecheckSteps / 10}
	m := w.run(s.To, []Target{{Path: s.To}})
	return m.Tally, !m.Incomplete && !slices.ContainsFunc(m.Stops, func(s Stop) bool { return s.Kind != Escape })
}

// A walk is one enumeration.
type walk struct {
	Result
	disk     Filesystem
	dir      string // the command's, free of links
	sizes    bool
	progress func(Tally)

	limit, steps int      // no limit if 0
	queue        []func() // with a limit, the folders that wait for their turn

	roots   []root
	rootsIn map[string][]int // by folder
	stopped map[string]bool
}

func (w *walk) run(dir string, targets []Target) Result {
	w.rootsIn, w.stopped = map[string][]int{}, map[string]bool{}
	if resolved, err := w.disk.Real(dir); err == nil {
		w.dir = resolved
	}
	for _, t := range targets {
		w.resolve(t)
	}
	slices.SortStableFunc(w.roots, func(a, b root) int { return cmp.Compare(len(a.dir), len(b.dir)) })
	for i, r := range w.roots {
		w.rootsIn[r.dir] = append(w.rootsIn[r.dir], i)
	}
	for i := range w.roots {
		w.visitRoot(i)
	}
	for ; len(w.queue) > 0 && !w.Incomplete; w.queue = w.queue[1:] {
		w.queue[0]()
	}
	slices.Sort(w.Samples)
	slices.Sort(w.Repositories)
	slices.SortFunc(w.Stops, func(a, b Stop) int { return strings.Compare(a.Path, b.Path) })
	return w.Result
}

func (w *walk) spend(steps int) bool {
	w.steps += steps
	w.Incomplete = w.Incomplete || w.limit > 0 && w.steps > w.limit
	return !w.Incomplete
}

func (w *walk) stop(s Stop) {
	if w.stopped[s.Path] {
		return
	}
	if w.Incomplete = w.Incomplete || len(w.Stops) == MaxStops; !w.Incomplete {
		w.stopped[s.Path], w.Stops = true, append(w.Stops, s)
	}
}

// unreadable records an error, unless it only says that there is nothing at the path.
func (w *walk) unreadable(p string, err error) {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	w.stop(Stop{Kind: Unreadable, Path: p, Text: err.Error()})
}

// each visits the entries of a folder.
func (w *walk) each(dir string, visit func(p string, mode fs.FileMode)) {
	if !w.spend(slowStep) {
		return
	}
	w.unreadable(dir, w.disk.Each(dir, func(e fs.DirEntry) bool {
		visit(join(dir, e.Name()), e.Type())
		return w.spend(1)
	}))
}

// descend is each, now or after the folders that are nearer to the targets.
func (w *walk) descend(dir string, visit func(p string, mode fs.FileMode)) {
	if w.limit == 0 {
		w.each(dir, visit)
	} else {
		w.queue = append(w.queue, func() { w.each(dir, visit) })
	}
}

// count takes in an entry that is deleted, and all that it holds.
func (w *walk) count(p string, mode fs.FileMode) {
	if path.Base(p) == ".git" && len(w.Repositories) <= MaxRepositories {
		w.Repositories = append(w.Repositories, parent(p))
	}
	text, isLink := linkText(w.disk, p, mode)
	switch {
	case isLink:
		w.Links++
		if s := w.link(p, text); !w.covered(s.To, len(w.roots)) {
			w.stop(s)
		}
	case mode.IsDir():
		w.Folders++
	default:
		w.countFile(p)
	}
	if w.progress != nil && w.Entries()%4096 == 0 {
		w.progress(w.Tally)
	}
	if mode.IsDir() && !isLink {
		w.descend(p, w.count)
	}
}

func (w *walk) countFile(p string) {
	if w.Files++; !w.sizes {
		return
	}
	if info, err := w.disk.Lstat(p); err == nil {
		w.Bytes += info.Size()
	} else {
		w.unreadable(parent(p), err)
	}
	// Each file has the same chance to be a sample, and the same tree gives the same ones.
	if len(w.Samples) < maxSamples {
		w.Samples = append(w.Samples, p)
	} else if i := uint64(w.Files) * 0x9e3779b97f4a7c15 >> 32 % uint64(w.Files); i < maxSamples {
		w.Samples[i] = p
	}
}

// link follows a link as far as it leads.
func (w *walk) link(p, text string) Stop {
	w.spend(slowStep)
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
