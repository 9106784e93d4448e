package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

var planVerb = command{
	name:    "plan",
	usage:   "list | done [NAME]",
	summary: "List this repository's plans for supervised runs, or mark one done.\nThe name can be left out while only one plan is active.",
	example: "floorgate plan list\nfloorgate plan done 2026-12-25-make-the-parser-accept-tabs",
	setup:   func(*flag.FlagSet) func(system, []string) error { return managePlans },
}

func managePlans(sys system, args []string) error {
	list, err := listOr("done", args)
	if err != nil {
		return err
	} else if len(args) > 2 {
		return noArguments(args[2:])
	}
	cwd, err := sys.getwd()
	if err != nil {
		return err
	}
	repo, err := workspace.Find(context.Background(), cwd, os.Environ())
	if err != nil {
		return err
	}
	if list {
		return listPlans(sys, repo.Dir)
	}
	return finishPlan(sys, repo.Dir, append(args, "")[1])
}

func listPlans(sys system, root string) error {
	plans, err := supervise.Plans(root)
	for _, p := range plans {
		fmt.Fprintln(sys.stdout, p.Row())
	}
	if len(plans) == 0 && err == nil {
		fmt.Fprintln(sys.stderr, "No plans in", supervise.PlansDir)
	}
	return err
}

func finishPlan(sys system, root, name string) error {
	plans, err := supervise.ActivePlans(root, name)
	if err != nil {
		return err
	}
	if len(plans) > 1 {
		return usageError(fmt.Sprintf("%d plans are active; name one from floorgate plan list", len(plans)))
	}
	if err := plans[0].MarkDone(); err != nil {
		return err
	}
	fmt.Fprintln(sys.stdout, printable(plans[0].Name), "is done.")
	return nil
}
