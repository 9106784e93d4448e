package confirm

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// vitalInGit are the entries of .git without which history, the staged work or the stashes are gone.
const vitalInGit edges.Words = "HEAD index packed-refs objects refs logs modules"

// damagesGitFolder says why a change harms the inside of a .git folder, or returns the empty string.
func (j *judge) damagesGitFolder(c change) string {
	if !strings.Contains(c.Path, "/.git") {
		return ""
	}
	repository, inside, ok := strings.Cut(c.Path+"/", "/.git/")
	switch inside = strings.TrimSuffix(inside, "/"); {
	case !ok || c.partly || j.IsDisposable(repository) || isFetched(repository):
		return ""
	case c.action == deleteTree && (inside == "" || holdsHistory(j.Locator, c.Path)): // other rules ask
		return ""
	case inside == "" && c.action != moveAway, inside != "" && !isVital(inside):
		return ""
	}
	return c.sentence() + ", which git needs to bring work back"
}

func isVital(inside string) bool {
	first, _, _ := strings.Cut(inside, "/")
	name := path.Base(inside)
	if strings.HasSuffix(name, ".lock") || strings.HasPrefix(name, "tmp_") ||
		edges.Words("objects/info refs/remotes refs/original logs/refs/remotes").Any(func(dir string) bool { return strings.HasPrefix(inside+"/", dir+"/") }) {
		return false
	}
	return vitalInGit.Any(func(entry string) bool { return word.MatchName(first, entry) })
}

// isFetched reports whether a package manager put a folder there.
func isFetched(p string) bool { return strings.Contains(p+"/", "/node_modules/") }

// emptiesProject says why a delete takes all that is in the project, or returns the empty string.
func (j *judge) emptiesProject(c change) string {
	if !c.deletes() || !c.Contents || c.partly || !j.IsProjectRoot(c.Path) || j.IsDisposable(c.Path) {
		return ""
	}
	return "this would empty the project " + word.Show(c.Path) + ", with any work that is not committed"
}

// deletesRepository says why a delete takes a repository other than the project's own, or returns the empty string.
func (j *judge) deletesRepository(c change) string {
	if c.action != deleteTree || c.partly || !word.Known(c.Path) || isFetched(c.Path) {
		return ""
	}
	for _, dir := range j.folders(c.Path) {
		if path.Base(dir) == ".git" {
			dir = path.Dir(dir)
		}
		if found := j.repositoryAt(dir, searchDepth); found != "" && !j.IsProjectRoot(found) && !j.IsDisposable(found) {
			return "this would delete the repository " + word.Show(found) + ", with any work that is not pushed"
		}
	}
	return ""
}

// searchDepth is how many levels of a folder of projects are searched for repositories.
const searchDepth = 3

// repositoryAt returns dir if it is a repository. If no work tree is around dir, it returns one that lies in it. Inside
// a work tree it does not search, since build tools keep their own clones there.
func (j *judge) repositoryAt(dir string, depth int) string {
	if j.isRepository(dir) {
		return dir
	}
	if depth == 0 || depth == searchDepth && (j.Type(dir) != locate.Folder || j.inWorkTree(dir) || j.IsDisposable(dir)) {
		return ""
	}
	for _, name := range j.Folders(dir) {
		if name != "node_modules" {
			if found := j.repositoryAt(dir+"/"+name, depth-1); found != "" {
				return found
			}
		}
	}
	return ""
}

func (j *judge) isRepository(dir string) bool {
	return j.Type(dir) == locate.Folder && (j.Type(dir+"/.git") != locate.Missing ||
		j.Type(dir+"/HEAD") == locate.File && j.Type(dir+"/objects") == locate.Folder && !strings.Contains(dir, "/.git/"))
}

// inWorkTree leaves out a home that is itself a repository, as for dotfiles.
func (j *judge) inWorkTree(dir string) bool {
	for dir = path.Dir(dir); len(dir) > 1 && !j.IsHome(dir); dir = path.Dir(dir) {
		if j.Type(dir+"/.git") != locate.Missing {
			return true
		}
	}
	return false
}

// folders returns a resolved path or, if its last name is a glob, the folders that match.
func (j *judge) folders(p string) []string {
	dir, pattern := path.Dir(p), path.Base(p)
	if word.Exact(p) {
		return []string{p}
	} else if !word.Exact(dir) {
		return nil
	}
	names := slices.DeleteFunc(j.Folders(dir), func(name string) bool { return !word.MatchName(pattern, name) })
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	return names
}
