package main

import (
	"context"
	"flag"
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
		kept, ok = store.Clean(context.Background(), sys.stdout, ids)
	}
	if !ok || kept > 0 && len(named) > 0 {
		return exitStatus(exitFailure)
	}
	return nil
}
