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
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var installVerb = command{
	name:    "install",
	usage:   "[flags]",
	summary: "Wire the gate into each coding agent that is found.\nEvery other setting is kept. A second install keeps the hook's flags, unless it is given others or --reset.",
	example: "floorgate install --dry-run\nfloorgate install --harness claude --project . --fail-closed\nsudo floorgate install --managed",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var i installer
		i.where.declare(flags, "change the settings of the project in `DIR`, not the user's")
		i.where.declareManaged(flags)
		i.options.Declare(flags)
		flags.BoolVar(&i.dryRun, "dry-run", false, "show the difference and change nothing")
		flags.BoolVar(&i.options.FailClosed, "fail-closed", false, "refuse every call while the gate cannot run, and not only those that look destructive")
		flags.BoolVar(&i.reset, "reset", false, "drop the flags of an earlier install")
		flags.StringVar(&i.program, "program", "", "the `PATH` of the floorgate to wire (default: this one)")
		return func(sys system, args []string) error {
			flags.Visit(func(f *flag.Flag) { i.given = append(i.given, f.Name) })
			return i.run(sys, args)
		}
	},
}

type installer struct {
	where   agentFlags
	program string
	options install.Options
	// given names the flags on the command line.
	given                  []string
	dryRun, reset, changed bool
}

func (i *installer) run(sys system, args []string) error {
	if i.options.FloorOnly && i.options.Layers != (gateconfig.Layers{FloorOnly: true}) {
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
	if i.where.managed && target.Root != "" && i.program == "" {
		i.program = filepath.Join(target.Root, packagedProgram)
	}
	if err = errors.Join(i.findProgram(sys), i.checkPaths(sys)); err == nil && i.where.managed {
		err = i.placeManaged(target)
	}
	if err != nil {
		return errors.New(printable(err.Error()))
	}
	err = eachAgent(sys, "install", names, func(name agents.Name) error { return i.wire(owner, name, target) })
	if i.changed {
		i.advise(owner, target)
	}
	return err
}

// findProgram prefers the name on PATH to the file behind it, which a package manager moves at each upgrade.
func (i *installer) findProgram(sys system) error {
	if i.program == "" {
		self, err := os.Executable()
		if err != nil {
			return fmt.Errorf("cannot tell where this program is (%w): give --program", err)
		}
		if strings.Contains(filepath.ToSlash(self), "/go-build") {
			return errors.New(`"go run" does not keep the program: install it first, or give --program`)
		}
		i.program = nameOnPath(self, sys.getenv("PATH"))
	}
	if err := sys.makeAbsolute(&i.program); err != nil {
		return err
	}
	return install.CheckProgram(i.program)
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

// checkPaths makes paths absolute, because a hook runs wherever the agent happens to stand.
func (i *installer) checkPaths(sys system) error {
	for _, path := range []*string{&i.options.Ledger, &i.options.Policy, &i.options.PolicyKey} {
		if *path == "" {
			continue
		}
		if err := sys.makeAbsolute(path); err != nil {
			return err
		}
	}
	if i.options.PolicyKey == "" {
		return nil
	}
	if err := gateconfig.CheckPublicKey(smallfile.Read, i.options.PolicyKey); err != nil {
		return fmt.Errorf(`--policy-key: %w; "floorgate policy keygen" makes a key`, err)
	}
	return nil
}

func (i *installer) wire(sys system, name agents.Name, target install.Target) error {
	options := i.options
	if earlier, ok := install.Installed(name, target); ok && !i.reset {
		options = earlier.Options().With(i.options, i.given)
	}
	changed, err := applyChange(sys.stdout, name, i.dryRun, "installed in", "already installed in", func() (install.Change, error) {
		return install.Wire(name, target, options.Hook(i.program))
	})
	if i.changed = i.changed || changed; err != nil {
		return err
	}
	printLine(sys.stdout, "  In force: %s.", options)
	if gap := name.Agent().Layout.Managed.Gap; i.where.managed && gap != "" {
		printNotes(sys.stdout, []string{gap})
	}
	if i.where.managed && target.Root != "" { // what a package holds can be checked only once it is installed
		return nil
	}
	if p := policyOf(sys, options.Layers); p.Problem != "" || p.State == gateconfig.Missing && options.Policy+options.PolicyKey != "" {
		printLine(sys.stdout, "  Policy: %s.", p)
	}
	if i.dryRun {
		return nil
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
	if target.Project != "" {
		printLine(owner.stdout, "The hook names %s. If you commit it, commit %s too. Others need the gate at that path.", i.program, agents.FallbackName)
	}
	if !i.dryRun && (!i.where.managed || target.Root == "") {
		printLine(owner.stdout, `Restart any agent that is running. "floorgate status" shows what is in force.`)
	}
}
