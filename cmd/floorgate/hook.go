package main

import (
	"flag"

	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var hookVerb = command{
	name:    "hook",
	usage:   "[flags] < PAYLOAD",
	summary: "Judge one tool call, given as an agent's JSON on standard input.\nExit 0 passes or asks. Exit 2 refuses, with the reason on standard error.",
	example: `echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | floorgate hook`,
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var h gateconfig.Hook
		h.Declare(flags)
		return func(sys system, args []string) error {
			if err := noArguments(args); err != nil {
				return err
			}
			return exitStatus(sys.process().Run(h))
		}
	},
}
