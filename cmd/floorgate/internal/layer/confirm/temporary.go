package confirm

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// forgetIfTemporary keeps only the first n rulings, if a git command can lose no more than a delete in a temporary tree
// could. A push can, since it changes another repository.
func (j *judge) forgetIfTemporary(git gitcall.Call, n int) {
	if len(j.rulings) == n || git.Verb == "push" || git.Verb == "send-pack" || j.gitIsRedirected() {
		return
	}
	targets := slices.Concat(j.Resolve(git.Site, "./"), j.Resolve(git.Site, ".git/"))
	if len(targets) > 0 && !slices.ContainsFunc(targets, func(t locate.Target) bool { return t.Contents || word.IsGlob(t.Path) || !j.IsScratchRepository(t.Path) }) {
		j.rulings = j.rulings[:n]
	}
}

// mayReachAnother reports whether git, run in a temporary tree, may yet work on a repository from outside it.
func (j *judge) mayReachAnother(effects *effect.Effects) bool {
	return effects.PointsGitElsewhere || slices.ContainsFunc(effects.Calls, tiesToAnother) || slices.ContainsFunc(effects.Moves, j.bringsRepository)
}

// bringsRepository reports whether a move may carry off a repository, or copy a worktree that stays tied to one.
func (j *judge) bringsRepository(m effect.Move) bool {
	return m.Trees && slices.ContainsFunc(m.Sources, func(source string) bool {
		return slices.ContainsFunc(j.Resolve(m.Site, source), func(t locate.Target) bool {
			moved := m.Kind == effect.Rename && j.Type(t.Path) == locate.Folder && j.Locate(t) != locate.Temporary
			return moved || !word.Known(t.Path) || j.IsLinkedWorktree(t.Path)
		})
	})
}

// tiesToAnother reports whether a call may make git work on a repository that lies in another folder.
func tiesToAnother(c effect.Call) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return name == "worktree" || name == "--git-dir" || name == "--work-tree" || name == "--separate-git-dir" || strings.EqualFold(name, "core.worktree")
	})
}
