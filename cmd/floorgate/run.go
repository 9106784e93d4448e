package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// helperVerb is how a run calls floorgate again. It has no summary, so help does not list it.
const helperVerb = "run-helper"

var runVerb = command{
	name:  "run",
	usage: "--variant NAME [flags] [-- PROGRAM ARG...]",
	summary: "Start an agent for unattended work, once the six safety conditions of a supervised run hold.\n" +
		"An argument {prompt} is replaced by the run's rules and plan. The exit code is the program's.",
	example: "floorgate run --variant fixit --advise 'Make the parser accept tabs'\nfloorgate run --variant green -- claude -p {prompt}",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var r supervisedRun
		flags.StringVar(&r.Variant, "variant", "", "the kind of run: fixit, green, rewrite or a `NAME` from .floorgate/variants.toml")
		flags.StringVar(&r.Plan, "plan", "", "the plan's `NAME` (default: the active plan that was changed last)")
		flags.Func("advise", "with fixit: write a plan for `GOAL`, or let the program write it", func(goal string) error {
			r.goal = &goal
			return nil
		})
		folderFlag(flags, &r.root, "root", "look for the agent's system-wide settings under `DIR` instead of /")
		return r.run
	},
}

var runHelperVerb = command{
	name:    helperVerb,
	usage:   "ROLE ARG...",
	example: "floorgate help run",
	setup:   func(*flag.FlagSet) func(system, []string) error { return runHelper },
}

type supervisedRun struct {
	supervise.Request
	goal *string
	root string
}

func (r *supervisedRun) run(sys system, args []string) (err error) {
	switch r.Program = args; {
	case !lifeline.Supported:
		return fmt.Errorf("supervised runs are not supported on %s; they need Linux or macOS", runtime.GOOS)
	case r.Variant == "":
		return usageError("name a variant with --variant")
	case r.goal != nil && (r.Variant != supervise.Fixit || r.Plan != ""):
		return usageError("--advise goes with --variant fixit, and without --plan")
	case r.goal == nil && len(args) == 0:
		return usageError("name the program after --")
	}
	if r.Dir, err = sys.getwd(); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	s := sys.supervisor()
	s.Helper = []string{self, helperVerb}
	s.Wired = func(agent agents.Name, getenv func(string) string, dir string) error {
		return r.wired(sys, agent, getenv, dir)
	}
	ctx, stop := signal.NotifyContext(context.Background(), lifeline.Interrupts()...)
	defer stop()
	code, err := r.start(ctx, sys, s)
	if err != nil {
		return reportRefusal(sys, err)
	}
	return exitStatus(code)
}

func (r *supervisedRun) start(ctx context.Context, sys system, s supervise.Supervisor) (int, error) {
	if r.goal == nil {
		return s.Run(ctx, r.Request)
	}
	path, code, err := s.Advise(ctx, r.Request, *r.goal)
	if path != "" {
		fmt.Fprintln(sys.stdout, printable(path))
		fmt.Fprintln(sys.stderr, "floorgate: This plan is now active. Read and edit it before you start a run.")
	}
	return code, err
}

// reportRefusal prints a floor's refusal in the same form as a refusal of the hook.
func reportRefusal(sys system, err error) error {
	if refusal, ok := errors.AsType[*supervise.Refusal](err); ok {
		fmt.Fprintln(sys.stderr, "floorgate:", refusal)
		return exitStatus(exitFailure)
	}
	return err
}

func (sys system) supervisor() supervise.Supervisor {
	return supervise.Supervisor{
		StateDir: sys.stateDir(), Workspaces: sys.workspaces(), Env: os.Environ(), Now: sys.now, Notes: sys.stderr,
	}
}

// workspaces lie outside the state folder, to which an agent may not write.
func (sys system) workspaces() workspace.Store {
	store := workspace.Store{Env: os.Environ()}
	if data := sys.getenv.DataDir(); data != "" {
		store.Dir = filepath.Join(data, "workspaces")
	}
	return store
}

// wired returns why an agent that starts in dir would not ask the gate about git.
func (r *supervisedRun) wired(sys system, agent agents.Name, getenv func(string) string, dir string) error {
	w := install.Check(agent, install.Target{Home: getenv("HOME"), Project: dir, Root: r.root, Getenv: getenv, NoShell: true})
	var why strings.Builder
	for _, h := range w.Hooks {
		if !h.Layers.FloorOnly {
			for _, note := range w.Notes {
				printLine(sys.stderr, "floorgate: %s", note)
			}
			return nil
		}
		printLine(&why, "  Problem: the hook in %s has --floor-only, so it asks for no confirmations.", h.File)
	}
	printProblems(&why, w.Problems)
	if dir != r.Dir && slices.ContainsFunc(w.Problems, func(p install.Problem) bool { return p.Pending }) {
		printLine(&why, "Each workspace is a new folder. An agent that needs trust for it must trust %s.", sys.workspaces().Dir)
	}
	return fmt.Errorf("the hook of %s is not wired in the folder where it would run.\n%s"+
		"A worktree has only the committed project settings. Wire the hook for your user with floorgate install --harness %s",
		agent.Agent().Title, why.String(), agent)
}

func runHelper(sys system, args []string) error {
	switch s := sys.supervisor(); {
	case len(args) == 1 && args[0] == lifeline.WatchRole:
		s.Watch()
		return nil
	case len(args) > 2 && args[0] == lifeline.StartRole:
		err := lifeline.Become(args[1], args[2:])
		fmt.Fprintf(sys.stderr, "floorgate run: %s could not be started: %v\n", printable(args[1]), err)
		if errors.Is(err, fs.ErrNotExist) {
			return exitStatus(127) // as a shell would
		}
		return exitStatus(126)
	case len(args) == 3 && args[0] == supervise.CommitRole:
		s.StateDir = args[1]
		return reportRefusal(sys, s.CheckCommit(args[2]))
	}
	return usageError("only floorgate run calls this")
}
