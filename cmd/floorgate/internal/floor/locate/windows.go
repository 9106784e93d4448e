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
	among := func(table edges.List) bool {
		return onDrive && table.Any(func(entry string) bool { return fits(names[1], entry) })
	}
	inHomes := among(p.Homes)
	switch {
	case len(names) == 1:
		return Volume
	case onDrive && p.Temporary.Any(func(entry string) bool { return strings.HasPrefix(strings.Join(names[1:], "/")+"/", entry+"/") }):
		return FreeOnWindows
	case among(p.SystemTrees), len(names) == 2 && among(p.SystemFolders):
		return System
	case inHomes && len(names) <= 3, leadsTo(names, home):
		return Home
	case contents && slices.Equal(names, project):
		return FreeOnWindows
	case inHomes && len(names) == 4, len(names) == len(home)+1 && leadsTo(names[:len(home)], home):
		return Home
	case leadsTo(names, project):
		return ProjectRoot
	}
	return FreeOnWindows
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

// fits reports whether a name, which may be a glob, can match a table's entry. In an entry, ? stands for a space or a
// digit.
func fits(name, entry string) bool {
	return word.Match(word.Pattern(entry), name) || word.Match(name, strings.ReplaceAll(entry, "?", " "))
}

// leadsTo reports whether names, which may be globs, can be a folder or lie above it.
func leadsTo(names, folder []string) bool {
	return len(names) > 0 && len(names) <= len(folder) && slices.EqualFunc(names, folder[:len(names)], word.Match)
}
