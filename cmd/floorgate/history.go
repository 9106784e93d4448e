package main

import (
	"errors"
	"flag"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
)

var historyVerb = command{
	name:    "history",
	usage:   "[flags]",
	summary: "List the gate's receipts and the events of supervised runs, oldest first.",
	example: "floorgate history --events floor",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var listing receipt.Listing
		flags.BoolVar(&listing.JSON, "json", false, "print the receipts as they are stored, one JSON object a line")
		flags.Func("events", "show only one `KIND` of event: floor, for the hook's floor and those of supervised runs", func(kind string) error {
			if listing.FloorOnly = true; kind != "floor" {
				return errors.New(`the only kind is "floor"`)
			}
			return nil
		})
		return func(sys system, args []string) error { return history(sys, args, listing) }
	},
}

func history(sys system, args []string, listing receipt.Listing) error {
	if err := noArguments(args); err != nil {
		return err
	}
	log := receipt.Log{Dir: sys.stateDir()}
	shown, damaged, err := log.Print(sys.stdout, listing)
	if damaged > 0 {
		printLine(sys.stderr, "floorgate history: skipped %d lines that are not receipts", damaged)
	}
	if shown == 0 && err == nil && !listing.JSON {
		printLine(sys.stderr, "No receipts in %s", log.Path())
	}
	return err
}
