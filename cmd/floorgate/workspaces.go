package main

import (
	"context"
	"errors"
	"flag"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
)

var workspacesVerb = command{
	name:  "workspaces",
	usage: "list | clean [--yes] [ID...]",
	summary: "List the workspaces of supervised runs, or remove the finished ones.\n" +
		"A workspace is finished when its run is over and your own branches or tags hold all of its work.\n" +
		"If it holds ignored files, clean lists them and asks.",
	example: "floorgate workspaces list\nfloorgate workspaces clean",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		yes := flags.Bool("yes", false, "with clean: remove ignored files without asking")
		return func(sys system, args []string) error {
			operands, err := flagsAnywhere(flags, args)
			if cause := errors.Unwrap(err); cause != nil {
				return cause // its hint is about shell commands
			}
			return manageWorkspaces(sys, operands, *yes)
		}
	},
}

func manageWorkspaces(sys system, args []string, yes bool) error {
	list, err := listOr("clean", args)
	if err != nil {
		return err
	}
	store, named := sys.workspaces(), args[min(1, len(args)):]
	ids, err := store.Select(named)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		printLine(sys.stderr, "No workspaces in %s", store.Dir)
	}
	var kept int
	var ok bool
	if list {
		ok = store.List(context.Background(), sys.stdout, ids)
	} else {
		kept, ok = store.Clean(context.Background(), sys.stdout, ids, func() bool { return yes || askToRemove(sys) })
	}
	if !ok || kept > 0 && len(named) > 0 {
		return exitStatus(exitFailure)
	}
	return nil
}

func askToRemove(sys system) bool {
	return isTerminal(sys.stdin) && confirm.Ask("Remove them with the workspace?", sys.stdin, sys.stderr)
}
