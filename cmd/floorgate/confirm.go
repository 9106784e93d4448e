package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
)

var confirmVerb = command{
	name:  "confirm",
	usage: "[ID]",
	summary: "Allow one call that was refused because nobody could be asked. Without an id, list the calls that wait.\n" +
		"It needs a terminal, and shows the call before it asks. The call can then run once, in its folder, within 15 minutes.",
	example: "floorgate confirm\nfloorgate confirm 3fa85c0d91be",
	setup:   func(*flag.FlagSet) func(system, []string) error { return confirmCall },
}

func confirmCall(sys system, args []string) error {
	if len(args) == 0 {
		return listWaiting(sys)
	}
	if len(args) > 1 {
		return usageError("give one id")
	}
	if !isTerminal(sys.stdin) {
		return errors.New("there is no terminal on standard input: only the user can confirm a call, in a terminal of their own")
	}
	if err := confirm.StoreIn(sys.stateDir()).Prompt(args[0], sys.stdin, sys.stderr, sys.now); err != nil {
		return err
	}
	fmt.Fprintf(sys.stdout, "Confirmed. The agent can repeat the call once, within %.0f minutes.\n", confirm.Lifetime.Minutes())
	return nil
}

func listWaiting(sys system) error {
	waiting, err := confirm.StoreIn(sys.stateDir()).List(sys.stdout, sys.now())
	if waiting > 0 {
		fmt.Fprintln(sys.stderr, "To see a call in full and allow it: floorgate confirm ID")
	} else if err == nil {
		fmt.Fprintln(sys.stderr, "No call waits for a confirmation.")
	}
	return err
}
