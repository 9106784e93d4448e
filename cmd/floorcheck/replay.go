package main

import (
	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/replay"
)

func init() { register(newReplayCommand) }

func newReplayCommand() *cobra.Command {
	var chosen hookFlags
	var c replay.Config
	cmd := &cobra.Command{
		Use:   "replay [--gate BIN | --hook COMMAND] FILE...",
		Short: "Count how often a gate would have stopped recorded commands",
		Long: `Ask a hook about commands that were once run, and list the ones that it would have
stopped. The rate is given over all commands and over recursive deletes. No
command is executed.

A FILE is a bash or zsh history, a Claude Code transcript, or JSON Lines with a
"command" and perhaps a "cwd" on each line. A folder stands for the .jsonl files
beneath it, and - for standard input.

A stop is no failure. The exit code is 1 if the hook crashes, times out or gives a
malformed reply, or if it stops more than --max-rate.`,
		Example: `  floorcheck replay ~/.claude/projects
  floorcheck replay --cwd ~/code/app ~/.zsh_history
  floorcheck replay --hook 'python3 guard.py' --max-rate 0.5 commands.jsonl`,
	}
	chosen.add(cmd)
	flags := cmd.Flags()
	flags.StringVar((*string)(&c.Format), "input", string(replay.Auto), "the `format` of the files: auto, jsonl, transcript, bash or zsh")
	flags.StringVar(&c.Dir, "cwd", "", "the project `folder` of commands whose file names none")
	flags.StringVar(&c.Mode, "mode", replay.DefaultMode, "the agent's permission `mode`")
	flags.IntVar(&c.Line, "line", 0, "replay only the command that starts on line `N`")
	flags.Float64Var(&c.MaxRate, "max-rate", 100, "fail if more than this `percent` of all commands is stopped")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		c.Paths, c.Stdin = paths, cmd.InOrStdin()
		recording, err := replay.Load(cmd.Context(), c)
		if err != nil {
			return err
		}
		hooks, err := chosen.load(cmd)
		if err != nil {
			return err
		}
		outcome, err := recording.Replay(cmd.Context(), hooks)
		if err != nil {
			return err
		}
		return out.report(cmd, outcome.Inputs, outcome.Results)
	}
	return cmd
}
