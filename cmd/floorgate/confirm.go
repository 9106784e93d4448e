package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
)

var confirmVerb = command{
	name:  "confirm",
	usage: "ID",
	summary: "Allow one call that was refused because nobody could be asked.\n" +
		"It needs a terminal, and shows the call before it asks. The call can then run once, in its folder, within 15 minutes.",
	example: "floorgate confirm 3fa85c0d91be",
	setup:   func(*flag.FlagSet) func(system, []string) error { return confirmCall },
}

func confirmCall(sys system, args []string) error {
	if len(args) != 1 {
		return usageError("give the id from the gate's refusal")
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
