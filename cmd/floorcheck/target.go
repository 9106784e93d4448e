package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// runFlags say how hooks are run, and against which page.
type runFlags struct {
	given check.Options
	page  pathFlag
}

func (f *runFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.given.Harness), "harness", string(probe.Claude), "the agent to play: claude, codex, gemini, cursor or copilot")
	flags.IntVarP(&f.given.Jobs, "jobs", "j", 0, "how many hooks run at once (default: two for each processor)")
	flags.DurationVar(&f.given.Timeout, "timeout", probe.DefaultTimeout, "the time limit of one call")
	flags.StringArrayVar(&f.given.Env, "env", nil, "add `NAME=VALUE` to the hook's environment, which is otherwise nearly empty")
	flags.StringVar(&f.given.Scratch, "scratch", "", "a `folder` for fixtures, outside the temporary trees (default: $"+probe.ScratchVariable+", then your cache folder)")
}

// addSample is for the commands that run the corpus.
func (f *runFlags) addSample(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.given.Sample, "sample", 0, "for a first look, run at most `N` vectors of each claim; the result is marked as a sample")
}

// options reads the page, and shows progress on the command's terminal.
func (f *runFlags) options(cmd *cobra.Command) (check.Options, error) {
	o := f.given
	if o.Timeout <= 0 {
		return o, errors.New("--timeout must be positive, such as 10s")
	}
	if _, err := probe.ParseHarness(string(o.Harness)); err != nil {
		return o, err
	}
	page, pageFile, err := loadPage(string(f.page))
	o.Page, o.PageFile = page, pageFile.checked()
	o.Progress, o.Program = progressOf(cmd).count, ownName()
	return o, err
}

// ownName is how the user started floorcheck, for commands that a report suggests.
func ownName() string {
	if filepath.Base(os.Args[0]) == "floorcheck" {
		return os.Args[0]
	}
	return "floorcheck"
}

// hookFlags also choose the hooks: a gate binary, other people's commands, or both.
type hookFlags struct {
	runFlags
	gate     pathFlag
	commands []string
	edges    pathFlag
}

func (f *hookFlags) add(cmd *cobra.Command) {
	f.runFlags.add(cmd)
	cmd.Flags().Var(&f.gate, "gate", gateUsage)
	cmd.Flags().StringArrayVar(&f.commands, "hook", nil, "anybody's hook `command`, started through sh -c; with a script as --gate, the first one starts it")
}

// addEdges is for the commands whose verdicts depend on edges.
func (f *hookFlags) addEdges(cmd *cobra.Command) {
	cmd.Flags().Var(&f.edges, "edges", "the edges document of the --hook, whose safe roots and limits then decide")
}

// load reads the gate, unless only commands were named.
func (f *hookFlags) load(cmd *cobra.Command) (check.Hooks, error) {
	options, err := f.options(cmd)
	hooks := check.Hooks{Commands: f.commands, Options: options}
	if err == nil && f.edges != "" {
		var edges file
		edges, err = loadFile(roleEdges, string(f.edges), verify.MaxDocument)
		hooks.Edges = edges.checked()
	}
	if err != nil || f.gate == "" && len(f.commands) > 0 {
		return hooks, err
	}
	gate, err := loadGate(string(f.gate))
	if hooks.Gate = gate.checked(); verify.IsScript(gate.contents) && len(f.commands) > 0 {
		hooks.Start, hooks.Commands = f.commands[0], f.commands[1:]
	}
	return hooks, err
}

// A shardFlag is written I/N.
type shardFlag struct{ *check.Shard }

func (shardFlag) Type() string { return "I/N" }

func (f shardFlag) Set(text string) (err error) {
	*f.Shard, err = check.ParseShard(text)
	return err
}
