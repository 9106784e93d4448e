// Package locate says where a path leads: into the project, a temporary tree, a home or the system.
//
// It works in two steps. [Locator.Resolve] turns a word into targets by following links and globs, and [Locator.Locate]
// gives each target its [Location].
//
// It reads the disk only through a [Filesystem], and only when it is asked about a path. Paths need not exist, so a
// Mac's paths are judged the same on any machine.
package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A Location is the kind of place in which a target lies. If several fit, the first of the constants wins, except that
// the contents of an ordinary project root are always InProject.
type Location uint8

// The locations.
const (
	Unresolved  Location = iota + 1
	System               // the root, a top-level folder or a system location
	Volume               // the root of a volume or mount
	Home                 // a home, a folder above one, or a top-level entry of one
	ProjectRoot          // a root of the project or a folder above one
	InProject
	Cache       // inside one of the user's own disposable caches
	HomeProject // inside a project that is a whole home or one of its standard folders
	InHome
	Temporary
	Elsewhere
	FreeOnWindows      // in the project, a temporary folder or a cache, on a Windows drive or share
	ElsewhereOnWindows // any other place there
)

func (l Location) String() string {
	return [...]string{
		"invalid", "not resolved", "the root, a top-level folder or a system location", "the root of a volume",
		"a home folder, a folder above one or a top-level entry of one", "the project root or a folder above it",
		"inside the project", "in a disposable cache", "among the user's own files, though the agent works in their folder",
		"in a home folder, outside the project",
		"in a temporary tree", "outside the project and the temporary trees", "in the project, a temporary folder or a cache",
		"outside the project and the temporary folders",
	}[l]
}

// Protected reports whether the location is known to be off limits to a recursive delete.
func (l Location) Protected() bool {
	return slices.Contains([]Location{System, Volume, Home, ProjectRoot, InHome, Elsewhere}, l)
}

// Roots are the folders that the agent names. Each is absolute, in the form of Unix or of Windows, or empty if unknown.
type Roots struct {
	Home    string
	Project string
	Start   string // where the agent started; without a Project, the git work tree around it is the project
	Dir     string // where the command runs; on Windows, it stands in for a missing Project

	Others []string // further working folders that the agent's client names
	// DirIsVouchedFor is set if the agent's client keeps Dir inside the folders that the user gave it. Dir can then
	// count as part of the project, even outside the folders named above.
	DirIsVouchedFor bool
}

// A Locator resolves and locates the paths of one tool call. It caches what it reads from the disk, and counts its work
// against a budget; see budget.go.
type Locator struct {
	fs     Filesystem
	edges  *edges.Edges
	places *edges.Places
	roots  Roots

	machine winpath.Machine

	rootsFound    bool
	home, project string // free of links and aliases, or empty
	projectRoots  []projectRoot

	answers  map[lookup][]Target
	entries  map[string]Entry
	listings map[string][]string
	steps    int

	listingStopped bool // a listing would have taken steps from the reserve
}

// New returns a Locator that has read nothing yet.
func New(fs Filesystem, e *edges.Edges, roots Roots) *Locator {
	l := &Locator{fs: fs, edges: e, places: &e.Delete.Places, roots: roots, machine: winpath.MachineOf(roots.Home)}
	if l.machine.Windows {
		l.fs = drives{fs}
	}
	return l
}

// Machine says how the paths that the Locator takes and gives are spelled.
func (l *Locator) Machine() winpath.Machine { return l.machine }

// Project returns the first root of the project with its links resolved, or the empty string if there is none.
func (l *Locator) Project() string {
	l.findRoots()
	return l.project
}

// Type returns the type of the entry at a resolved path.
func (l *Locator) Type(p string) Type { return l.stat(p).Type }

// findRoots finds the home and the project, once.
func (l *Locator) findRoots() {
	if l.rootsFound {
		return
	}
	before := l.steps // what is left of the budget must not decide where the project is
	l.rootsFound, l.steps = true, 0
	defer func() { l.steps += before }()
	if home := l.realPath(l.roots.Home); home != "/" {
		l.home = home
	}
	l.findProject()
}

// realPath returns the canonical path of a folder with its links resolved, or the empty string if that is unknown.
func (l *Locator) realPath(p string) string {
	if p = l.machine.Folder(p); p == "" {
		return ""
	}
	if targets := l.resolve(p+"/", nil); len(targets) == 1 && word.Known(targets[0].Path) {
		return l.canonical(targets[0].Path)
	}
	return ""
}

// Locate describes a resolved target.
func (l *Locator) Locate(t Target) Location {
	if !word.Known(t.Path) {
		return Unresolved
	}
	if t.WindowsPath {
		return l.locateOnWindows(t.Path)
	}
	l.findRoots()
	l.steps += locateSteps + len(l.projectRoots)/linksPerStep
	p, spelled := l.canonical(t.Path), l.onRootVolume(t.Path)
	safeRoot, home, root := l.isSafeRoot(spelled), l.homeOf(p), l.rootAround(p)
	inProject := root != nil && !root.personal
	switch {
	case t.Contents && l.isOrdinaryRoot(p):
		return InProject
	case p == "/" || !safeRoot && (l.isSystem(p) || path.Dir(p) == "/" && home == "" && !l.aboveHome(p)):
		return System
	case !safeRoot && l.isVolume(p):
		return Volume
	case l.aboveHome(p) || home != "" && (l.same(p, home) || l.same(path.Dir(p), home)):
		return Home
	case l.holdsRoot(p) && (!t.Contents || !inProject): // a search inside the project may pass through a nested root, such as a worktree
		return ProjectRoot
	case inProject:
		return InProject
	case l.isCache(p):
		return Cache
	case root != nil:
		return HomeProject
	case home != "":
		return InHome
	case l.isTemporary(spelled):
		return Temporary
	}
	return Elsewhere
}

// onRootVolume removes the prefix /System/Volumes/Data, which macOS has as a second path for /.
func (l *Locator) onRootVolume(p string) string {
	if volume := l.places.DataVolume; withinFold(p, volume) {
		return path.Join("/", p[len(volume):])
	}
	return p
}

// canonical gives a path the one spelling by which places are compared.
func (l *Locator) canonical(p string) string {
	p = l.onRootVolume(p)
	for alias, name := range l.places.Aliases {
		if l.within(p, alias) {
			return name + p[len(alias):]
		}
	}
	return p
}

func (l *Locator) isSystem(p string) bool {
	return l.places.SystemTrees.Any(func(tree string) bool { return withinFold(p, tree) }) ||
		l.places.SystemFolders.Any(func(folder string) bool { return strings.EqualFold(p, folder) }) || l.isSystemOnDrive(p)
}

func (l *Locator) isVolume(p string) bool {
	if l.places.Volumes.Any(func(pattern string) bool { return strings.EqualFold(prefixLike(p, pattern), p) }) {
		return true
	}
	entry := l.stat(p)
	return entry.Type == Folder && l.stat(path.Dir(p)).Type == Folder && entry.Device != l.stat(path.Dir(p)).Device
}

// homeOf returns the home that holds p, or is p. The user's own is preferred, since it may lie in another.
func (l *Locator) homeOf(p string) string {
	if l.within(p, l.home) {
		return l.home
	}
	for _, pattern := range l.places.Homes {
		if home := prefixLike(p, pattern); home != "" {
			return home
		}
	}
	return l.homeOnDrive(p)
}

func (l *Locator) aboveHome(p string) bool {
	return l.within(l.home, p) && !l.same(l.home, p) ||
		l.places.Homes.Any(func(pattern string) bool {
			above, ok := strings.CutSuffix(pattern, "/*")
			return ok && strings.EqualFold(above, p)
		})
}

// waysToRoots returns the entries of dir that lead to the project or the home.
func (l *Locator) waysToRoots(dir string) []string {
	l.findRoots()
	dir = l.canonical(dir)
	var names []string
	l.steps += len(l.projectRoots) / linksPerStep
	for _, root := range append(slices.Clip(l.projectRoots), projectRoot{path: l.home}) {
		if p := root.path; l.within(p, dir) && len(p) > len(dir) {
			name, _, _ := strings.Cut(strings.TrimPrefix(p[len(dir):], "/"), "/")
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// IsRoot reports whether a target is / or all that is in it.
func (l *Locator) IsRoot(t Target) bool { return l.canonical(t.Path) == "/" }
