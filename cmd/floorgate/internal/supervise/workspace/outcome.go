package workspace

import (
	"context"
	"errors"
	"slices"
)

// An Outcome is what a run left in its workspace.
type Outcome struct {
	Tip         string // of the run's branch
	Elsewhere   bool   // the worktree or the mirror has new commits at other tips
	Uncommitted int    // lines of git status
}

// Outcome looks at a workspace whose program has ended.
func (w *Workspace) Outcome(ctx context.Context) (Outcome, error) {
	tip, errTip := w.in(w.GitDir()).Run(ctx, "rev-parse", "--verify", "refs/heads/"+w.Branch())
	tips, errTips := w.newTips(ctx)
	changes, err := w.git().Changes(ctx)
	return Outcome{tip, slices.ContainsFunc(tips, func(t string) bool { return t != tip }), len(changes)}, errors.Join(errTip, errTips, err)
}

// git runs git in the worktree.
func (w *Workspace) git() Git { return Git{Dir: w.Tree(), Env: Detach(w.env)} }
