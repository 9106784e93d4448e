package locate

import (
	"path"
)

// IsHome reports whether a resolved path is anyone's home, or a folder above one.
func (l *Locator) IsHome(p string) bool {
	l.findRoots()
	p = l.canonical(p)
	return p == "/" || l.aboveHome(p) || l.same(p, l.homeOf(p))
}

// BelowHome returns what follows the home in a resolved path, without a leading slash. It is empty outside a home.
func (l *Locator) BelowHome(p string) string {
	l.findRoots()
	p = l.canonical(p)
	if home := l.homeOf(p); home != "" && len(p) > len(home) {
		return p[len(home)+1:]
	}
	return ""
}

// IsProjectRoot reports whether a resolved path is a root of the project.
func (l *Locator) IsProjectRoot(p string) bool {
	inside := l.Locate(Target{Path: p, Contents: true})
	return inside == InProject && l.Locate(Target{Path: p}) != InProject
}

// IsDisposable reports whether a resolved path lies in a cache, or in a temporary tree and in no home, even if the
// project does too.
func (l *Locator) IsDisposable(p string) bool {
	if at := l.Locate(Target{Path: p}); at == Temporary || at == Cache {
		return true
	}
	return l.homeOf(l.canonical(p)) == "" && !l.IsHome(p) && l.isTemporary(l.onRootVolume(p))
}

// Folders returns the names of the folders in a resolved folder, as far as the budget for listing reaches.
func (l *Locator) Folders(dir string) (names []string) {
	w := walk{Locator: l}
	for _, name := range w.list(dir) {
		if w.payForListing(1) && l.stat(path.Join(dir, name)).Type == Folder {
			names = append(names, name)
		}
	}
	return names
}

// HomeFolder returns the user's home with its links resolved, or the empty string if there is none.
func (l *Locator) HomeFolder() string {
	l.findRoots()
	return l.home
}
