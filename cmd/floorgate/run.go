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
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

// helperVerb is how a run calls floorgate again. It has no summary, so help does not list it.
const helperVerb = "run-helper"

var runVerb = command{
	name:  "run",
	usage: "--variant NAME [flags] [-- PROGRAM ARG...]",
	summary: "Start an agent for unattended work, once the six safety conditions of a supervised run hold.\n" +
		"An argument {prompt} is replaced by the run's rules and plan. The exit code is the program's.",
	example: "floorgate run --variant fixit --advise 'Make the parser accept tabs'\nfloorgate run --variant green -- claude -p {prompt} --permission-mode acceptEdits --allowedTools Bash",
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var r supervisedRun
		flags.StringVar(&r.Variant, "variant", "", "the kind of run: fixit, green, rewrite or a `NAME` from .floorgate/variants.toml")
		flags.StringVar(&r.Plan, "plan", "", "the plan's `NAME` (default: the active plan that was changed last)")
		flags.Func("advise", "with fixit: write a plan for `GOAL`, or let the program write it", func(goal string) error {
			r.goal = &goal
			return nil
		})
		flags.Func("time-limit", "end the program after `DURATION`, such as 90m or 8h, and exit 124 (default: no limit)", func(text string) (err error) {
			if r.TimeLimit, err = time.ParseDuration(text); err != nil || r.TimeLimit <= 0 {
				return errors.New("give a time with its unit, such as 90m or 8h")
			}
			return nil
		})
		folderFlag(flags, &r.Root, "root", "look for the agent's system-wide settings under `DIR` instead of /")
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
