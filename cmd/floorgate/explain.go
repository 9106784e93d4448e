package main

import (
	"flag"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var explainVerb = command{
	name:    "explain",
	usage:   "[flags] COMMAND",
	summary: "Show how a command would be judged, without running it or writing anything.\nQuote the command as one argument, or give - to read it from standard input.",
	example: `floorgate explain 'cd build && find . -name "*.o" -delete'`,
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		dir := flags.String("dir", ".", "the `FOLDER` in which the command would run")
		project := flags.String("project", "", "the project's `FOLDER` (default: the git work tree around --dir)")
		var layers gateconfig.Layers
		layers.Declare(flags)
		return func(sys system, args []string) error {
			args, err := flagsAnywhere(flags, args)
			if err != nil {
				return err
			}
			return explain(sys, args, *dir, *project, layers)
		}
	},
}

func explain(sys system, args []string, dir, project string, layers gateconfig.Layers) error {
	text, err := commandArgument(sys, args)
	if err != nil {
		return err
	}
	cwd, err := sys.getwd()
	if err != nil {
		return err
	}
	req := harness.Request{Harness: agents.Claude, Tool: harness.Shell, Command: text, Dir: absolute(cwd, dir), CanAsk: true}
	if req.Start = req.Dir; project != "" {
		req.Project = absolute(cwd, project)
	}
	sys.process().Explain(req, layers)
	return nil
}
