package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

var workspacesVerb = command{
	name:  "workspaces",
	usage: "list | clean [ID...]",
	summary: "List the workspaces of supervised runs, or remove the finished ones.\n" +
		"A workspace is finished when its run is over and your own branches or tags hold all of its work.",
	example: "floorgate workspaces list\nfloorgate workspaces clean",
	setup:   func(*flag.FlagSet) func(system, []string) error { return manageWorkspaces },
}

func manageWorkspaces(sys system, args []string) error {
	list, err := listOr("clean", args)
	if err != nil {
		return err
	}
	store := sys.workspaces()
	ids, err := store.IDs()
	if err != nil {
		return err
	}
	named := len(args) > 1
	if named {
		if i := slices.IndexFunc(args[1:], func(id string) bool { return !slices.Contains(ids, id) }); i >= 0 {
			return fmt.Errorf("there is no workspace %q; floorgate workspaces lists them", args[1+i])
		}
		ids = slices.Compact(slices.Sorted(slices.Values(args[1:])))
	}
	if len(ids) == 0 {
		fmt.Fprintln(sys.stderr, "No workspaces in", printable(store.Dir))
	}
	var failure error
	for _, id := range ids {
		text, state, err := visitWorkspace(store, id, list)
		if err != nil {
			text = "unknown      " + printable(id) + "\n" + printable(err.Error())
		}
		if err != nil || named && state != workspace.Finished {
			failure = exitStatus(exitFailure)
		}
		fmt.Fprintln(sys.stdout, strings.ReplaceAll(text, "\n", "\n  "))
	}
	return failure
}

// visitWorkspace lists or cleans one workspace, and returns what to print.
func visitWorkspace(store workspace.Store, id string, list bool) (string, workspace.State, error) {
	w, err := store.Open(id)
	if err != nil {
		return "", "", err
	}
	if list {
		state, err := w.State(context.Background())
		text := fmt.Sprintf("%-11s  %s\nfrom    %s\nwork    %s", state, printable(id), printable(w.Source), printable(w.Tree()))
		if w.Mirror {
			text += "\nmirror  " + printable(w.GitDir())
		}
		return text, state, err
	}
	state, err := w.Clean(context.Background())
	if state == workspace.Finished {
		return "removed      " + printable(id), state, err
	}
	return "kept         " + printable(id) + "\n" + map[workspace.State]string{
		workspace.Running:     "It is still running.",
		workspace.Uncommitted: "It holds uncommitted files or another worktree. Commit, move or delete them.",
		workspace.Unmerged:    "It holds unmerged commits. Merge them, or keep them under a branch or tag of your own.",
	}[state], state, err
}
