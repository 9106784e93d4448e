package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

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
	if !sys.atTerminal() {
		return errors.New("standard input is no terminal: only the user can confirm a call, in a terminal of their own")
	}
	store := sys.confirmations()
	request, err := store.Find(strings.ToLower(args[0]), sys.now())
	if err != nil {
		return err
	}
	printRequest(sys.stderr, request)
	fmt.Fprint(sys.stderr, "Allow it once? [y/N] ")
	answer, _ := bufio.NewReader(io.LimitReader(sys.stdin, 1024)).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("not confirmed")
	}
	if err := store.Grant(request, sys.now()); err != nil {
		return err
	}
	fmt.Fprintf(sys.stdout, "Confirmed. The agent can repeat the call once, within %.0f minutes.\n", confirm.Lifetime.Minutes())
	return nil
}

// printRequest shows the call whole, and then the questions, which a long call cannot push out of sight.
func printRequest(w io.Writer, r confirm.Request) {
	lines := strings.Split(r.Call, "\n")
	fmt.Fprintf(w, "An agent asks for this %s:\n", inert(r.Tool))
	for i, line := range lines {
		fmt.Fprintf(w, "%4d | %s\n", i+1, inert(line))
	}
	fmt.Fprintf(w, "In the folder:\n  %s\nThe gate asks because:\n", inert(r.Dir))
	for _, question := range r.Questions {
		fmt.Fprintf(w, "  %s\n", inert(question))
	}
}
