package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// agentFlags choose the agents and the settings that install, uninstall and status work on.
type agentFlags struct {
	agents              []agents.Name
	home, project, root string
	managed             bool
	system              string
}

func (f *agentFlags) declare(flags *flag.FlagSet, project string) {
	flags.Func("harness", "only the agent `NAME`: "+agents.NameList()+" (repeatable)", func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			name, err := agents.ParseName(text)
			if err != nil {
				return err
			}
			if !slices.Contains(f.agents, name) {
				f.agents = append(f.agents, name)
			}
		}
		return nil
	})
	folderFlag(flags, &f.project, "project", project)
	folderFlag(flags, &f.home, "home", "use `DIR` as the home folder, and ignore the environment")
	folderFlag(flags, &f.root, "root", "look for system-wide settings under `DIR` instead of /")
}

// locate returns the target that the flags name, and sys as the owner of its home would have it.
func (f *agentFlags) locate(sys system, args []string) (install.Target, system, error) {
	if err := noArguments(args); err != nil {
		return install.Target{}, sys, err
	}
	for _, dir := range []*string{&f.home, &f.project, &f.root} {
		if *dir == "" {
			continue
		}
		if err := sys.makeAbsolute(dir); err != nil {
			return install.Target{}, sys, err
		}
		if info, err := os.Stat(*dir); err != nil || !info.IsDir() {
			return install.Target{}, sys, fmt.Errorf("%s is not a folder", printable(*dir))
		}
	}
	switch {
	case f.managed:
		return f.managedTarget(sys)
	case f.system != "":
		return install.Target{}, sys, usageError("--system goes with --managed")
	case f.home != "":
		sys.getenv = func(name string) string { return map[string]string{"HOME": f.home}[name] }
	}
	if !filepath.IsAbs(sys.home()) {
		return install.Target{}, sys, errors.New("there is no home folder: set HOME or give --home")
	}
	return install.Target{Home: sys.home(), Project: f.project, Root: f.root, Getenv: sys.getenv}, sys, nil
}

// chosen returns the agents that were named, or else those that are present. A managed install also covers those that come later.
func (f *agentFlags) chosen(target install.Target) ([]agents.Name, error) {
	if len(f.agents) > 0 {
		return f.agents, nil
	}
	if f.managed {
		return agents.Names(), nil
	}
	found := slices.DeleteFunc(agents.Names(), func(name agents.Name) bool { return !install.Found(name, target) })
	if len(found) == 0 {
		return nil, errors.New("no coding agent was found: name one with --harness")
	}
	return found, nil
}

// applyChange plans a change and makes it or, in a dry run, shows it. done and notNeeded say what became of the file.
func applyChange(out io.Writer, name agents.Name, dryRun bool, done, notNeeded string, plan func() (install.Change, error)) (changed bool, err error) {
	apply := install.Apply
	if dryRun {
		apply, done = func(plan func() (install.Change, error)) (install.Change, error) { return plan() }, "would be "+done
	}
	c, err := apply(plan)
	switch {
	case err != nil:
		return false, fmt.Errorf("%w; the file was left as it is", err)
	case !c.Needed():
		printLine(out, "%s: %s %s", name.Agent().Title, notNeeded, c.File)
		return false, nil
	}
	printLine(out, "%s: %s %s", name.Agent().Title, done, c.File)
	if dryRun {
		for _, line := range c.Diff() {
			printLine(out, "%s", line)
		}
	} else if c.Backup != "" {
		printLine(out, "  Backup: %s", c.Backup)
	}
	if c.Fallback.Needed() && !c.Fallback.Removes() {
		printLine(out, "  Fallback script: %s", c.Fallback.File)
	}
	if c.Pin != nil && c.Pin.Needed() {
		printLine(out, "  The switch for hooks: %s", c.Pin.File)
	}
	printNotes(out, c.Notes)
	return true, nil
}

// eachAgent goes on after a failure, so that one bad file does not leave the other agents unguarded.
func eachAgent(sys system, verb string, names []agents.Name, do func(agents.Name) error) error {
	var failed error
	for _, name := range names {
		if err := do(name); err != nil {
			printLine(sys.stderr, "floorgate %s: %s: %v", verb, name.Agent().Title, err)
			failed = exitStatus(exitFailure)
		}
	}
	return failed
}

func printProblems(out io.Writer, problems []install.Problem) {
	for _, p := range problems {
		printLine(out, "  %s: %s. %s", map[bool]string{false: "Problem", true: "Your step"}[p.Pending], p.Cause, p.Fix)
	}
}

func printNotes(out io.Writer, notes []string) {
	for _, note := range notes {
		printLine(out, "  Note: %s", note)
	}
}
