package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/manifest"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var enumerateVerb = command{
	name:  "enumerate",
	usage: "[flags] COMMAND",
	summary: "List what a delete can reach, without running it.\nQuote the command as one argument, or give - to read it from standard input.\n" +
		"It exits 1 at a hard stop: a link that leaves the target, a folder that cannot be read, or a target that cannot be worked out.",
	example: "floorgate enumerate 'rm -rf build'\nfloorgate enumerate --powershell 'Remove-Item -Recurse build'",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var f manifestFlags
		f.declare(flags)
		return func(sys system, args []string) error {
			args, err := flagsAnywhere(flags, args)
			if err != nil {
				return err
			}
			found, err := f.manifest(sys, args)
			if err != nil {
				return err
			}
			fmt.Fprint(sys.stdout, found.Text())
			if len(found.Stops) > 0 {
				fmt.Fprint(sys.stdout, found.Advice())
				return exitStatus(exitFailure)
			}
			return nil
		}
	},
}

// manifestFlags say where and by which shell a command would be run.
type manifestFlags struct {
	dir        string
	powerShell bool
}

func (f *manifestFlags) declare(flags *flag.FlagSet) {
	flags.StringVar(&f.dir, "dir", ".", "the `FOLDER` in which the command would run")
	flags.BoolVar(&f.powerShell, "powershell", false, "the command is for a PowerShell tool")
}

func (f manifestFlags) manifest(sys system, args []string) (manifest.Manifest, error) {
	text, err := commandArgument(sys, args)
	if err != nil {
		return manifest.Manifest{}, err
	}
	cwd, err := sys.getwd()
	if err != nil {
		return manifest.Manifest{}, err
	}
	req := harness.Request{Tool: harness.Shell, Command: text, Dir: absolute(cwd, f.dir)}
	if info, err := os.Stat(req.Dir); err != nil || !info.IsDir() {
		return manifest.Manifest{}, fmt.Errorf("%s is not a folder", printable(req.Dir))
	}
	if f.powerShell {
		req.Tool = harness.PowerShell
	}
	call := sys.process().Gate(gateconfig.Layers{}).Read(req)
	return manifest.Of(call, manifest.Progress{Out: sys.stderr, Terminal: isTerminal(sys.stderr), Now: sys.now})
}
