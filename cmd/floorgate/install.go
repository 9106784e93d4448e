package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var installVerb = command{
	name:    "install",
	usage:   "[flags]",
	summary: "Wire the gate into each coding agent that is found.\nEvery other setting is kept. Run it again to change the hook's flags.",
	example: "floorgate install --dry-run\nfloorgate install --harness claude --project . --fail-closed",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var i installer
		i.where.declare(flags, "change the settings of the project in `DIR`, not the user's")
		i.layers.Declare(flags)
		flags.BoolVar(&i.dryRun, "dry-run", false, "show the difference and change nothing")
		flags.BoolVar(&i.hook.FailClosed, "fail-closed", false, "refuse every call while the gate cannot run, instead of counting it")
		flags.StringVar(&i.hook.Program, "program", "", "the `PATH` of the floorgate to wire (default: this one)")
		return i.run
	},
}

type installer struct {
	where   agentFlags
	layers  gateconfig.Layers
	hook    install.Hook
	dryRun  bool
	changed bool
}

func (i *installer) run(sys system, args []string) error {
	if i.layers.FloorOnly && i.layers != (gateconfig.Layers{FloorOnly: true}) {
		return usageError("--floor-only leaves out the layers that --tripwire, --ledger, --policy and --policy-key set up")
	}
	target, owner, err := i.where.locate(sys, args)
	if err != nil {
		return err
	}
	names, err := i.where.chosen(target)
	if err != nil {
		return err
	}
	if err := errors.Join(i.findProgram(sys), i.passFlags(sys)); err != nil {
		return errors.New(printable(err.Error()))
	}
	err = eachAgent(sys, "install", names, func(name agents.Name) error { return i.wire(sys, name, target) })
	if i.changed {
		i.advise(owner, target)
	}
	return err
}

// findProgram prefers the name on PATH to the file behind it, which a package manager moves at each upgrade.
func (i *installer) findProgram(sys system) error {
	if i.hook.Program == "" {
		self, err := os.Executable()
		if err != nil {
			return fmt.Errorf("cannot tell where this program is (%w): give --program", err)
		}
		if strings.Contains(filepath.ToSlash(self), "/go-build") {
			return errors.New(`"go run" does not keep the program: install it first, or give --program`)
		}
		i.hook.Program = nameOnPath(self, sys.getenv("PATH"))
	}
	if err := sys.makeAbsolute(&i.hook.Program); err != nil {
		return err
	}
	return install.CheckProgram(i.hook.Program)
}

func nameOnPath(program, path string) string {
	self, _ := os.Stat(program)
	for _, dir := range filepath.SplitList(path) {
		name := filepath.Join(dir, filepath.Base(program))
		if info, err := os.Stat(name); err == nil && filepath.IsAbs(name) && os.SameFile(info, self) {
			return name
		}
	}
	return program
}

// passFlags makes paths absolute, because a hook runs wherever the agent happens to stand.
func (i *installer) passFlags(sys system) error {
	if i.layers.FloorOnly {
		i.hook.Args = append(i.hook.Args, "--floor-only")
	}
	if i.layers.Tripwire {
		i.hook.Args = append(i.hook.Args, "--tripwire")
	}
	for _, f := range []struct {
		name string
		path *string
	}{{"--ledger", &i.layers.Ledger}, {"--policy", &i.layers.Policy}, {"--policy-key", &i.layers.PolicyKey}} {
		if *f.path == "" {
			continue
		}
		if err := sys.makeAbsolute(f.path); err != nil {
			return err
		}
		i.hook.Args = append(i.hook.Args, f.name, *f.path)
	}
	return nil
}

func (i *installer) wire(sys system, name agents.Name, target install.Target) error {
	change, err := install.Wire(name, target, i.hook)
	switch {
	case err != nil:
		return fmt.Errorf("%w; the file was left as it is", err)
	case change.Needed():
		err = applyChange(sys.stdout, name, change, i.dryRun, "installed in")
		i.changed = i.changed || err == nil
	default:
		printLine(sys.stdout, "%s: already installed in %s", name.Agent().Title, change.File)
	}
	if err != nil || i.dryRun {
		return err
	}
	w := install.Check(name, target)
	printProblems(sys.stdout, w.Problems)
	printNotes(sys.stdout, w.Notes)
	if !w.Wired() && slices.ContainsFunc(w.Problems, func(p install.Problem) bool { return !p.Pending }) {
		return errors.New("the hook is written, but the agent will not run it until the problem is fixed")
	}
	return nil
}

func (i *installer) advise(owner system, target install.Target) {
	if p := policyOf(owner, i.layers); p.Problem != "" || p.State == gateconfig.Missing && i.layers.Policy+i.layers.PolicyKey != "" {
		printLine(owner.stdout, "Policy: %s.", p)
	}
	if target.Project != "" {
		printLine(owner.stdout, "The hook names %s. If you commit it, others need the gate at that path.", i.hook.Program)
	}
	if !i.dryRun {
		printLine(owner.stdout, `Restart any agent that is running. "floorgate status" shows what is in force.`)
	}
}
