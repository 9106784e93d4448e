package locate

import (
	"path"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// readSteps is the price of reading one of the short files in which git keeps a path.
const readSteps = 48

// workTree returns the nearest folder at or above dir that holds a .git, or the empty string.
func (l *Locator) workTree(dir string) string {
	for ; len(dir) > 1; dir = path.Dir(dir) {
		if l.stat(l.dotGit(dir)).Type != Missing {
			return dir
		}
	}
	return ""
}

// dotGit returns the path of a work tree's .git.
func (l *Locator) dotGit(tree string) string { return tree + "/" + l.places.WorkTreeMarker }

// TopLevel returns what git rev-parse --show-toplevel prints in a folder, or the empty string if the disk does not
// show it.
func (l *Locator) TopLevel(dir string) string {
	if !strings.HasPrefix(dir, "/") {
		return ""
	}
	targets := l.resolve(dir+"/", nil)
	if len(targets) != 1 || l.stat(targets[0].Path).Type != Folder {
		return ""
	}
	tree := l.workTree(targets[0].Path)
	if tree == "" || l.within(targets[0].Path, l.dotGit(tree)) || l.stat(l.gitFolder(tree)+"/HEAD").Type == Missing {
		return ""
	}
	return tree
}

// AddWorktrees counts the worktrees that the command adds to the project's repository as part of the project. A
// worktree counts only if its folder does not exist yet, so that it holds nothing but what the command puts there.
func (l *Locator) AddWorktrees(added []effect.Worktree) {
	for _, w := range added {
		if l.Exhausted() {
			return
		}
		l.findRoots()
		dir := l.realPath(w.Path)
		if dir == "" || !word.Exact(dir) || !l.isOrdinaryRoot(l.canonical(w.Of)) || l.stat(dir).Type != Missing {
			continue
		}
		if where := l.Locate(Target{Path: dir}); where == InHome || where == Elsewhere {
			l.addRoot(dir)
		}
	}
}

// IsScratchRepository reports whether git, run in a resolved folder, works on a repository that lies wholly in a
// temporary tree. A folder that is in no repository yet counts, since the command may make one there.
func (l *Locator) IsScratchRepository(dir string) bool {
	if l.Locate(Target{Path: dir}) != Temporary {
		return false
	}
	tree := l.workTree(dir)
	return tree == "" || l.Locate(Target{Path: tree}) == Temporary && l.Locate(Target{Path: l.commonFolder(tree)}) == Temporary
}

// IsLinkedWorktree reports whether a resolved path is a work tree whose repository lies elsewhere, or the .git file of
// one. Git commands in a copy of it change that repository too.
func (l *Locator) IsLinkedWorktree(p string) bool {
	return l.stat(l.dotGit(strings.TrimSuffix(p, l.dotGit("")))).Type == File
}

// RepositoryConfig returns the configuration file of the repository that holds a folder, or the empty string.
func (l *Locator) RepositoryConfig(dir string) string {
	if !word.Exact(dir) {
		return ""
	}
	if tree := l.TopLevel(dir); tree != "" {
		return l.commonFolder(tree) + "/config"
	}
	return ""
}

// gitFolder returns the folder in which git keeps the state of a work tree, or the empty string.
func (l *Locator) gitFolder(tree string) string {
	if l.stat(l.dotGit(tree)).Type == File {
		return l.pathIn(l.dotGit(tree), "gitdir: ")
	}
	return l.realPath(l.dotGit(tree))
}

// commonFolder returns the folder that all worktrees of a repository share, or the empty string.
func (l *Locator) commonFolder(tree string) string {
	own := l.gitFolder(tree)
	if own != "" && l.stat(own+"/commondir").Type == File {
		return l.pathIn(own+"/commondir", "")
	}
	return own
}

// worktreesOf returns the main work tree and the linked worktrees of the repository that a work tree belongs to. Git
// records each link at both ends, and one that only one end claims does not count.
func (l *Locator) worktreesOf(tree string) (trees []string) {
	common := l.commonFolder(tree)
	if common == "" {
		return nil
	}
	listed := false
	if main := path.Dir(common); l.dotGit(main) == common {
		trees, listed = append(trees, main), main == tree
	}
	w := walk{Locator: l}
	for _, name := range w.list(common + "/worktrees") {
		record := common + "/worktrees/" + name
		if linked := path.Dir(l.pathIn(record+"/gitdir", "")); linked != "." && l.same(l.gitFolder(linked), record) {
			trees, listed = append(trees, linked), listed || l.same(linked, tree)
		}
	}
	if !listed {
		return nil
	}
	return trees
}

// pathIn resolves the path that a file of git holds after a prefix. It returns the empty string if there is none.
func (l *Locator) pathIn(file, prefix string) string {
	if l.steps += readSteps; l.Exhausted() {
		return ""
	}
	text, _ := l.fs.Read(file, l.places.Limits.PathBytes)
	name, ok := strings.CutPrefix(strings.TrimRight(text, "\r\n"), prefix)
	if !ok || name == "" || !word.Exact(name) {
		return ""
	}
	return l.realPath(word.Join(path.Dir(file), name))
}
