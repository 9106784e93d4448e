package fence

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

const (
	readingVerbs edges.Words = "status log show diff blame annotate grep shortlog describe whatchanged range-diff cherry ls-files ls-tree ls-remote " +
		"cat-file rev-parse rev-list merge-base name-rev for-each-ref show-ref show-branch diff-tree diff-index diff-files check-ignore check-attr " +
		"count-objects fsck verify-commit verify-tag archive var help version"
	// refVerbs leave the files and the index alone, so they are judged alike in every work tree of a repository.
	refVerbs        edges.Words = "branch tag stash config remote worktree reflog fetch push"
	discardingVerbs edges.Words = "checkout switch restore reset clean stash rm checkout-index read-tree"
)

// A repository is the one that a git command acts on.
type repository struct {
	users   string // the user's own work tree, if it may be that
	unknown bool
	shared  bool // it may hold the user's refs
	own     bool // it is surely the run's tree
}

func (j *judge) git(c effect.Call, git gitcall.Call) {
	if git.Verb == "" || git.Verb == "!" || readingVerbs.Has(git.Verb) || slices.Contains(git.Args, "--help") {
		return
	}
	repo := j.repositoryOf(c, git)
	applies := git.Verb == "stash" && slices.Contains(git.Args, "apply")
	switch {
	case repo.users != "" && (!refVerbs.Has(git.Verb) || applies):
		j.refuse("git " + word.Show(git.Verb) + " would change the user's own checkout, at " + word.Show(repo.users))
	case repo.unknown && discardingVerbs.Has(git.Verb):
		j.ask("git " + git.Verb + " runs in a folder that could not be resolved, which may be the user's own checkout")
	}
	switch {
	case git.Verb == "push" || git.Verb == "send-pack":
		j.push(git, repo)
	case git.Verb == "subtree" && slices.Contains(git.Args, "push"):
		j.askOfPush("git subtree would push to another branch")
	case repo.shared:
		j.sharedRefs(git)
	}
}

// InMirror reports whether each git call of a command surely acts on the run's own mirror.
func (f Fence) InMirror(command string, effects *effect.Effects, l *locate.Locator) bool {
	j := f.newJudge(command, effects, l)
	return !f.Shared && !f.Abandoned && !slices.ContainsFunc(effects.Calls, func(c effect.Call) bool {
		git, ok := gitcall.Read(c)
		return ok && !j.repositoryOf(c, git).own
	}) && !l.Exhausted()
}

func (j *judge) repositoryOf(c effect.Call, git gitcall.Call) repository {
	repo := repository{unknown: j.movedGit, own: !j.movedGit}
	options, _ := getopt.Spec{Valued: []string{"-C", "-c", "--git-dir", "--work-tree"}}.Split(c.Args)
	folders := []string{"."}
	for _, o := range options {
		if o.Is("--git-dir", "--work-tree") {
			folders = append(folders, o.Value)
		}
	}
	for _, folder := range folders {
		for _, t := range j.locator.Resolve(git.Site, folder+"/") {
			top := j.linkedTreeOf(t.Path)
			if j.isUsers(t.Path) {
				repo.users = t.Path
			}
			repo.unknown = repo.unknown || !word.Known(t.Path)
			repo.shared, repo.own = repo.shared || top != "" && j.Shared, repo.own && top == j.Tree
		}
	}
	repo.shared = repo.shared || repo.users != "" || repo.unknown
	return repo
}

// linkedTreeOf returns the top of the linked worktree around a folder. It is empty for a repository with a git folder
// of its own, such as one that a test makes.
func (j *judge) linkedTreeOf(dir string) string {
	if !path.IsAbs(dir) || j.makesGit && j.locator.Type(dir) == locate.Missing {
		return ""
	}
	for ; dir != "/" && !j.locator.Exhausted(); dir = path.Dir(dir) {
		switch j.locator.Type(dir + "/.git") {
		case locate.File:
			return dir
		case locate.Folder:
			return ""
		}
	}
	return ""
}

// owns reports whether a branch is the run's, or is named after it.
func (j *judge) owns(name string) bool {
	name = strings.TrimPrefix(name, "refs/heads/")
	return name == j.Branch || strings.HasPrefix(name, j.Branch+"-")
}
