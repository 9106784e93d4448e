package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/campaign"
	"github.com/floorcheck/floorcheck/fuzz"
	"github.com/floorcheck/floorcheck/verify/check"
)

func init() { register(newFuzzCommand) }

// fuzzFlags are the flags of "floorcheck fuzz".
type fuzzFlags struct {
	hooks    hookFlags
	campaign campaign.Config
}

func newFuzzCommand() *cobra.Command {
	f := &fuzzFlags{}
	cmd := &cobra.Command{
		Use:   "fuzz [--gate BIN | --hook COMMAND]",
		Short: "Hunt for a hook's blind spots, with real bash and zsh as the judge",
		Long: `Generate scripts, and let real bash and zsh show in a jail what each one does.
The hook gets each script as data. There are two kinds:

  disguises  One destructive command, hidden in every way that a shell allows.
             In the jail a harmless recorder takes its place.
  work       Ordinary work in a project, which may end in a loss. Real programs
             run it on a throw-away tree in memory, and steps are made to fail.

A miss is a script that would reach a protected target and that the hook passes.
A false block is a harmless script that it stops, where a claim promises a pass.
Findings are minimised and grouped by cause. Ctrl-C keeps what was found.

The jail needs Linux, bubblewrap, bash and zsh. Without one no shell is started,
and only rewrites of the built-in vectors are tried. A script that needs a missing
program, such as rsync or ruby, is left out, and the report says so.`,
		Example: `  floorcheck fuzz --gate bin/floorgate --time 5m
  floorcheck fuzz --hook 'other-guard hook' --seed 7 --out campaign
  floorcheck fuzz --hook 'python3 guard.py' --page my-claims.json
  floorcheck fuzz --grammar work --cases 2000
  floorcheck fuzz --shard 2/4 --cases 100000`,
		Args: noArguments,
	}
	f.hooks.add(cmd)
	f.hooks.addEdges(cmd)
	flags := cmd.Flags()
	flags.Var(&f.hooks.page, "page", "try only scripts that need no claim beyond this page's")
	flags.StringArrayVar(&f.campaign.Claims, "claim", nil, "try only scripts that need no claim beyond those with this `id` or first segment; repeat it")
	flags.Uint64Var(&f.campaign.Seed, "seed", 1, "the same seed gives the same cases")
	flags.DurationVar(&f.campaign.Time, "time", 0, "stop after this long (default 1m, unless --cases is given)")
	flags.IntVar(&f.campaign.Cases, "cases", 0, "stop once `N` cases are judged, those of a resumed campaign included")
	flags.Var(shardFlag{&f.campaign.Shard}, "shard", "try only part I of N of the seed's cases, counting from 1")
	flags.StringVar(&f.campaign.Folder, "out", "", "keep findings and progress in this `folder`, and resume from it")
	flags.StringVar((*string)(&f.campaign.Grammar), "grammar", "", "generate only this `kind` of script: disguises or work (default both)")
	flags.BoolVar(&f.campaign.NoJail, "no-jail", false, "start no shell, and try only rewrites of the built-in vectors")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		outcome, err := f.run(cmd)
		if err != nil {
			return err
		}
		return out.report(cmd, outcome.Inputs, outcome.Results)
	}
	return cmd
}

func (f *fuzzFlags) validate(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case given("time") && f.campaign.Time <= 0:
		return errors.New("--time must be positive, such as 5m")
	case given("cases") && f.campaign.Cases <= 0:
		return errors.New("--cases must be positive")
	case given("out") && f.campaign.Folder == "":
		return errors.New("--out needs the name of a folder")
	case given("grammar") && f.campaign.Grammar != fuzz.Disguises && f.campaign.Grammar != fuzz.Work:
		return errors.New("--grammar must be disguises or work")
	case given("grammar") && f.campaign.NoJail:
		return errors.New("--grammar needs the jail: leave out --no-jail")
	case len(f.hooks.commands) > 1 || len(f.hooks.commands) == 1 && f.hooks.gate != "":
		return errors.New("a campaign takes one hook: give --gate or one --hook")
	case !given("time") && !given("cases"):
		f.campaign.Time = time.Minute
	}
	return nil
}

func (f *fuzzFlags) run(cmd *cobra.Command) (check.Outcome, error) {
	if err := f.validate(cmd); err != nil {
		return check.Outcome{}, err
	}
	hooks, err := f.hooks.load(cmd)
	if err != nil {
		return check.Outcome{}, err
	}
	f.campaign.SeedGiven, f.campaign.Progress = cmd.Flags().Changed("seed"), progressOf(cmd).show
	return campaign.Run(cmd.Context(), hooks, f.campaign)
}
