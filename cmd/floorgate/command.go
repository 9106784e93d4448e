package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/hook"
)

// A command is one subcommand of the program. Each has a file of its own.
type command struct {
	name    string
	usage   string // what follows the name
	summary string
	example string
	// setup declares the flags and returns what runs once they are parsed, with the other arguments.
	setup func(flags *flag.FlagSet) func(sys system, args []string) error
}

var commands = []*command{
	&confirmVerb, &enumerateVerb, &explainVerb, &historyVerb, &hookVerb, &installVerb,
	&ledgerVerb, &planVerb, &policyVerb, &runVerb, &runHelperVerb, &statusVerb, &uninstallVerb,
	&workspacesVerb,
}

// exitStatus is an error that has been reported already, or needs no report.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

const (
	exitFailure = 1
	exitUsage   = 2
)

// run returns the exit code, which is never 0 if a part of the output was lost.
func run(args []string, sys system) int {
	stdout := &checkedOutput{stdout: sys.stdout, stderr: sys.stderr}
	sys.stdout = stdout
	code := dispatch(args, sys)
	if code == 0 && stdout.failed {
		return exitFailure
	}
	return code
}

func dispatch(args []string, sys system) int {
	switch {
	case len(args) == 0:
		return wrongUsage(sys, "%s", overview())
	case args[0] == "--version" || args[0] == "version":
		fmt.Fprintln(sys.stdout, "floorgate", version)
		return 0
	case args[0] == "help" && len(args) > 1 && !slices.Contains([]string{"help", "version", "--help", "-h"}, args[1]):
		args = []string{args[1], "--help"}
	case args[0] == "help" || args[0] == "--help" || args[0] == "-h":
		fmt.Fprint(sys.stdout, overview())
		return 0
	}
	i := slices.IndexFunc(commands, func(c *command) bool { return c.name == args[0] })
	if i < 0 {
		return wrongUsage(sys, "floorgate: unknown command %q\nRun \"floorgate help\" for the commands.\n", args[0])
	}
	return commands[i].run(args[1:], sys)
}

func (c command) run(args []string, sys system) int {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	action := c.setup(flags)
	err := parseFlags(flags, args)
	if err == nil {
		err = action(sys, flags.Args())
	}
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	if errors.Is(err, flag.ErrHelp) {
		c.printHelp(sys.stdout, flags)
		return 0
	}
	if _, ok := errors.AsType[usageError](err); ok {
		return wrongUsage(sys, "floorgate %s: %v\nRun \"floorgate help %[1]s\" for its usage.\n", c.name, err)
	}
	printLines(sys.stderr, "floorgate %s: %v\n", c.name, err)
	return exitFailure
}

// wrongUsage returns its exit code even if nobody reads the message, because a hook that is wired wrongly
// must refuse.
func wrongUsage(sys system, format string, args ...any) int {
	hook.SurviveBrokenPipes()
	printLines(sys.stderr, format, args...)
	return exitUsage
}
