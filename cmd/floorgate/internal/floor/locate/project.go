package locate

import (
	"path"
	"slices"
	"strings"
)

// A projectRoot is one of the folders that make up the project.
type projectRoot struct {
	path string
	// personal is set for a folder that holds the user's own files, such as a home or its Documents. That an agent
	// works there does not make them disposable.
	personal bool
}

// findProject finds the roots: the folders that the agent names, the git work trees around them, and the other
// worktrees of those repositories.
func (l *Locator) findProject() {
	named := l.realPath(l.roots.Project)
	if named == "" {
		if named = l.realPath(l.roots.Start); l.ownWorkTree(named) != "" {
			named = l.ownWorkTree(named)
		}
	}
	if l.addRootAndRepository(named) {
		l.project = named
	}
	for _, other := range l.roots.Others {
		l.addRootAndRepository(l.realPath(other))
	}
	if l.roots.DirIsVouchedFor {
		l.addWorkingFolder(named)
	}
}

// addWorkingFolder adds the call's folder to the project if it lies outside all known roots. The client allows that
// only inside a folder that the user added, but does not say which. That may be the whole home, so a folder among the
// user's own files is marked personal, unless it is in a git work tree.
func (l *Locator) addWorkingFolder(named string) {
	dir := l.realPath(l.roots.Dir)
	if dir != l.canonical(l.machine.Folder(l.roots.Dir)) || l.within(dir, named) || l.rootAround(dir) != nil || l.homeOf(dir) == "" && l.isTemporary(dir) {
		return
	}
	if tree := l.ownWorkTree(dir); tree != "" {
		l.addRootAndRepository(tree)
	} else if l.mayBeRoot(dir) {
		l.projectRoots = append(l.projectRoots, projectRoot{dir, l.inPersonalFolder(dir)})
	}
}

func (l *Locator) addRootAndRepository(dir string) (added bool) {
	if !l.addRoot(dir) {
		return false
	}
	if tree := l.ownWorkTree(dir); l.addRoot(tree) {
		for _, other := range l.worktreesOf(tree) {
			if !l.same(other, l.homeOf(other)) {
				l.addRoot(other)
			}
		}
	}
	return true
}

// addRoot reports whether dir is now a root.
func (l *Locator) addRoot(dir string) bool {
	if !l.mayBeRoot(dir) {
		return false
	}
	if root := (projectRoot{dir, l.isPersonal(dir)}); !slices.Contains(l.projectRoots, root) {
		l.projectRoots = append(l.projectRoots, root)
	}
	return true
}

func (l *Locator) mayBeRoot(dir string) bool {
	return dir != "" && dir != "/" && !l.isSystem(dir) && !l.aboveHome(dir)
}

// ownWorkTree returns the git work tree around dir, unless that is a home or above one.
func (l *Locator) ownWorkTree(dir string) string {
	if tree := l.workTree(dir); !l.same(tree, l.homeOf(tree)) && !l.aboveHome(tree) {
		return tree
	}
	return ""
}

// isPersonal reports whether dir is a whole drive, a home or one of its standard folders.
func (l *Locator) isPersonal(dir string) bool {
	home := l.homeOf(dir)
	return l.isDrive(dir) || home != "" && (len(dir) == len(home) || l.standardFolderOf(dir[len(home):]) == dir[len(home):])
}

// inPersonalFolder reports whether dir is a whole drive or a home, or is or lies in one of its standard or hidden folders.
func (l *Locator) inPersonalFolder(dir string) bool {
	home := l.homeOf(dir)
	inHome := dir[len(home):]
	return l.isDrive(dir) || home != "" && (inHome == "" || strings.HasPrefix(inHome, "/.") || l.standardFolderOf(inHome) != "")
}

// standardFolderOf returns the longest standard folder that a path starts with. Both start from the home, with a slash.
func (l *Locator) standardFolderOf(inHome string) (folder string) {
	for _, pattern := range l.places.InHome.Get().StandardFolders {
		if found := prefixLike(inHome, "/"+pattern); len(found) > len(folder) {
			folder = found
		}
	}
	return folder
}

// rootAround returns a root that p is or lies in, or nil. One that is not personal is preferred.
func (l *Locator) rootAround(p string) (found *projectRoot) {
	for i, root := range l.projectRoots {
		if l.within(p, root.path) && (found == nil || found.personal) {
			found = &l.projectRoots[i]
		}
	}
	return found
}

// holdsRoot reports whether p is a root or a folder above one.
func (l *Locator) holdsRoot(p string) bool {
	return slices.ContainsFunc(l.projectRoots, func(root projectRoot) bool { return l.within(root.path, p) })
}

// isOrdinaryRoot reports whether p is a root that is not personal.
func (l *Locator) isOrdinaryRoot(p string) bool {
	return slices.ContainsFunc(l.projectRoots, func(root projectRoot) bool { return !root.personal && l.same(p, root.path) })
}

// isCache reports whether a target is inside one of the user's own caches, or is a folder that its tool rebuilds.
func (l *Locator) isCache(p string) bool {
	if l.isCacheOnDrive(p) {
		return true
	} else if !l.within(p, l.home) {
		return false
	}
	known := l.places.InHome.Get()
	return known.Caches.Any(func(cache string) bool { return l.within(path.Dir(p), l.home+"/"+cache) }) ||
		known.RebuiltFolders.Any(func(folder string) bool { return l.within(p, l.home+"/"+folder) })
}

// isTemporary reports whether p is a temporary tree or lies in one.
func (l *Locator) isTemporary(p string) bool {
	return l.isSafeRoot(p) || l.isTemporaryOnDrive(p) ||
		slices.ContainsFunc(l.edges.SafeRootPrefixes, func(prefix string) bool { return l.startsWith(p, prefix) })
}

func (l *Locator) isSafeRoot(p string) bool {
	return slices.ContainsFunc(l.edges.SafeRootExact, func(root string) bool { return l.same(p, root) })
}
