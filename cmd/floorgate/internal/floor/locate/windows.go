package locate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// locateOnWindows describes a path on a drive or a share, by its text alone.
func (l *Locator) locateOnWindows(target string) Location {
	windows := &l.edges.Delete.Windows
	p := windows.Places.Get()
	root := func(dir string) []string { return windowsNames(winpath.Absolute(windows, word.Unknown, "", dir)) }
	names := windowsNames(target)
	contents := false
	for last := len(names) - 1; last > 0 && isEverything(names[last]); last-- {
		names, contents = names[:last], true
	}
	home, project := root(l.roots.Home), root(cmp.Or(l.roots.Project, l.roots.Dir))
	// Only a drive, or a share such as C$ that stands for one, has system folders and homes.
	onDrive := len(names) > 1 && (strings.HasSuffix(names[0], ":/") || strings.HasSuffix(names[0], "$/"))
	inHomes := onDrive && fitsAny(names[1], p.Homes)
	switch {
	case len(names) == 1:
		return Volume
	case onDrive && l.isSystemTemporary(names):
		return FreeOnWindows
	case onDrive && l.isSystemOnWindows(names):
		return System
	case inHomes && len(names) <= 3, leadsTo(names, home):
		return Home
	case contents && slices.Equal(names, project) && !l.isPersonalOnWindows(project, home):
		return FreeOnWindows
	case inHomes && len(names) == 4, len(names) == len(home)+1 && leadsTo(names[:len(home)], home):
		return Home
	case leadsTo(names, project):
		return ProjectRoot
	case onDrive && p.Disposable.Has(names[1]), l.isCacheOnWindows(belowWindowsHome(names, home, p)):
		return FreeOnWindows
	}
	for _, dir := range append(slices.Clip(l.roots.Others), cmp.Or(l.roots.Project, l.roots.Dir)) {
		if folder := root(dir); isBelow(names, folder) && !l.isPersonalOnWindows(folder, home) {
			return FreeOnWindows
		}
	}
	return ElsewhereOnWindows
}

// isSystemOnWindows reports whether names, which start with a drive and go on, may be a system folder.
func (l *Locator) isSystemOnWindows(names []string) bool {
	p := l.edges.Delete.Windows.Places.Get()
	return !l.isSystemTemporary(names) && (fitsAny(names[1], p.SystemTrees) || len(names) == 2 && fitsAny(names[1], p.SystemFolders))
}

// isSystemTemporary reports whether names, which start with a drive, are or lie in the temporary folder of the system.
func (l *Locator) isSystemTemporary(names []string) bool {
	below := strings.Join(names[1:], "/") + "/"
	return l.edges.Delete.Windows.Places.Get().Temporary.Any(func(entry string) bool { return strings.HasPrefix(below, entry+"/") })
}

// isBelow reports whether names, taken as they are written, lie inside a folder.
func isBelow(names, folder []string) bool {
	return len(folder) > 0 && len(names) > len(folder) && slices.Equal(names[:len(folder)], folder)
}

// belowWindowsHome returns what follows anyone's home in a path, with a leading slash. It is empty outside a home.
func belowWindowsHome(names, home []string, p *edges.WindowsPlaces) string {
	switch {
	case isBelow(names, home):
		return "/" + strings.Join(names[len(home):], "/")
	case len(names) > 3 && p.Homes.Match(names[1]):
		return "/" + strings.Join(names[3:], "/")
	}
	return ""
}

// isPersonalOnWindows reports whether a folder is a whole drive, a home, a folder above one, or a standard folder such
// as Documents. That an agent works there does not make the files in it disposable.
func (l *Locator) isPersonalOnWindows(folder, home []string) bool {
	p := l.edges.Delete.Windows.Places.Get()
	if inHome := belowWindowsHome(folder, home, p); inHome != "" {
		return l.standardFolderOf(inHome) == inHome
	}
	return len(folder) == 1 || leadsTo(folder, home) || p.Homes.Match(folder[1])
}

// isCacheOnWindows reports whether a path below a home is or lies in a temporary folder or a cache.
func (l *Locator) isCacheOnWindows(inHome string) bool {
	known := l.places.InHome.Get()
	return slices.ContainsFunc(slices.Concat(l.edges.Delete.Windows.Places.Get().DisposableInHome, known.Caches, known.RebuiltFolders),
		func(folder string) bool { return withinFold(inHome, "/"+folder) })
}

// windowsNames returns the root and the names of a Windows path in lower case, and nil for any other path.
func windowsNames(p string) []string {
	if !winpath.IsWindows(p) {
		return nil
	}
	root, names := winpath.SplitRoot(strings.ToLower(p))
	return append([]string{root}, names...)
}

func isEverything(name string) bool {
	return word.IsFound(name) || word.IsGlob(name) && strings.Trim(name, word.Star+word.StarDot+".") == ""
}

// fitsAny reports whether a name, which may be a glob, can match an entry of a table. In an entry, ? stands for a space
// or a digit.
func fitsAny(name string, table edges.List) bool {
	return table.Any(func(entry string) bool {
		return word.Match(word.Pattern(entry), name) || word.Match(name, strings.ReplaceAll(entry, "?", " "))
	})
}

// leadsTo reports whether names, which may be globs, can be a folder or lie above it.
func leadsTo(names, folder []string) bool {
	return len(names) > 0 && len(names) <= len(folder) && slices.EqualFunc(names, folder[:len(names)], word.Match)
}
