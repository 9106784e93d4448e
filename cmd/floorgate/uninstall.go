package main

import (
	"flag"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

var uninstallVerb = command{
	name:    "uninstall",
	usage:   "[flags]",
	summary: "Take the gate out of the agents' settings.\nEvery other setting is kept, and so are the receipts and the policy.",
	example: "floorgate uninstall --harness codex",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var u uninstaller
		u.where.declare(flags, "change the settings of the project in `DIR`, not the user's")
		u.where.declareManaged(flags)
		flags.BoolVar(&u.dryRun, "dry-run", false, "show the difference and change nothing")
		return u.run
	},
}

type uninstaller struct {
	where  agentFlags
	dryRun bool
}

func (u *uninstaller) run(sys system, args []string) error {
	target, _, err := u.where.locate(sys, args)
	if err != nil {
		return err
	}
	names, _ := u.where.chosen(target)
	if len(names) == 0 {
		printLine(sys.stdout, "No coding agent was found, so there is nothing to remove.")
	}
	err = eachAgent(sys, "uninstall", names, func(name agents.Name) error {
		_, err := applyChange(sys.stdout, name, u.dryRun, "removed from", "nothing to remove from", func() (install.Change, error) { return install.Unwire(name, target) })
		return err
	})
	for _, name := range names {
		for _, file := range install.Check(name, target).Files {
			if !u.dryRun {
				printLine(sys.stdout, "%s still has a hook for floorgate in %s", name.Agent().Title, file)
			}
		}
	}
	return err
}
