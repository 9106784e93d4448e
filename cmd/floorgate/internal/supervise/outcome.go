package supervise

import (
	"context"
	"fmt"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

const (
	exitTimeLimit = 124 // as with timeout(1)
	noCommit      = "The run made no commit."
)

// head returns the commit that the run's work tree is on, or the empty string.
func (r *run) head() string {
	commit, _ := workspace.Git{Dir: r.top, Env: r.repo.Env}.Run(context.Background(), "rev-parse", "--verify", "--quiet", "HEAD")
	return commit
}

// describeWorkspace says what a run that began at a commit has left, and how to take it. It does so after an interrupt too.
func describeWorkspace(w *workspace.Workspace, start string) string {
	tree, clean := word.Show(w.Tree()), "\n  floorgate workspaces clean "+w.ID
	left, err := w.Outcome(context.Background())
	if err != nil {
		return fmt.Sprintf("The workspace %s could not be read: %v.", tree, err)
	}
	var text string
	switch {
	case left.Tip != start && w.Mirror:
		text = fmt.Sprintf("The work is in %s, on the branch %s.\nTo fetch that branch from its mirror:\n  git fetch --no-tags %s %[2]s:%[2]s\n",
			tree, w.Branch(), word.Show(quote.Word(w.GitDir())))
	case left.Tip != start:
		text = fmt.Sprintf("The work is in %s, on the branch %s.\nTo take it:\n  git merge %[2]s\n", tree, w.Branch())
	case left.Elsewhere:
		text = fmt.Sprintf("The run made no commit on its branch %s, but it left that branch or moved other refs.\nIts workspace is %s.\n", w.Branch(), tree)
	default:
		text = fmt.Sprintf("%s\nIts workspace is %s.\n", noCommit, tree)
	}
	if left.Uncommitted > 0 {
		text += fmt.Sprintf("The workspace holds changes that no commit has (%d in git status).\n", left.Uncommitted)
	}
	return text + "Once you have what you want of it:" + clean
}
