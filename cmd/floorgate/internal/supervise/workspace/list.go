package workspace

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
)

// List prints each workspace with its state and its folders. It reports whether all of them could be read.
func (s Store) List(ctx context.Context, out io.Writer, ids []string) (ok bool) {
	return s.forEach(out, ids, func(w *Workspace) error {
		state, err := w.State(ctx)
		if err != nil {
			return err
		}
		folders := []string{"from    " + w.Source, "work    " + w.Tree()}
		if w.Mirror {
			folders = append(folders, "mirror  "+w.GitDir())
		}
		printRow(out, string(state), w.ID, folders...)
		return nil
	})
}

func whyKept(state State) string {
	return map[State]string{
		Running:     "It is still running.",
		Uncommitted: "It holds uncommitted files or another worktree. Commit, move or delete them.",
		Ignored:     "It holds files that no commit has. Save what you need, then answer yes in a terminal or give --yes.",
		Unmerged:    "It holds unmerged commits. Merge them, or keep them under a branch or tag of your own.",
	}[state]
}

// Clean removes those of the workspaces that are finished, and prints what became of each. It returns how
// many it kept for their state, and reports whether there was no error. It lists a workspace's ignored files, and
// removes them only if agreed then reports a yes.
func (s Store) Clean(ctx context.Context, out io.Writer, ids []string, agreed func() bool) (kept int, ok bool) {
	ok = s.forEach(out, ids, func(w *Workspace) error {
		state, err := w.Clean(ctx, func(files []string) bool {
			printRow(out, string(Ignored), w.ID, append([]string{"No commit holds these files in " + w.Tree() + ":"}, files...)...)
			return agreed()
		})
		switch {
		case err != nil:
		case state == Finished:
			printRow(out, "removed", w.ID)
		default:
			kept++
			printRow(out, "kept", w.ID, whyKept(state))
		}
		return err
	})
	return kept, ok
}

// Select returns the ids that were named, each once, or all ids if none was.
func (s Store) Select(named []string) ([]string, error) {
	all, err := s.ids()
	if err != nil || len(named) == 0 {
		return all, err
	}
	for _, id := range named {
		if !slices.Contains(all, id) {
			return nil, fmt.Errorf("there is no workspace %q; floorgate workspaces lists them", id)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(named))), nil
}

// forEach prints an error in the row of its workspace, and goes on to the next.
func (s Store) forEach(out io.Writer, ids []string, visit func(*Workspace) error) (ok bool) {
	ok = true
	for _, id := range ids {
		w, err := s.Open(id)
		if err == nil {
			err = visit(w)
		}
		if err != nil {
			printRow(out, "unknown", id, err.Error())
			ok = false
		}
	}
	return ok
}

func printRow(out io.Writer, state, id string, details ...string) {
	fmt.Fprintf(out, "%-11s  %s\n", state, quote.Printable(id))
	for _, line := range details {
		fmt.Fprintf(out, "  %s\n", quote.Printable(line))
	}
}
