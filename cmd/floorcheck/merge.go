package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/merge"
)

func init() { register(newMergeCommand) }

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge REPORT.json...",
		Short: "Join the JSON reports of many machines or shards into one",
		Long: `Join JSON reports. The shards of one run become one result for each hook, which is
incomplete while a shard is missing. Any other report keeps its results, under the
name of its file, so name each file for its machine.

The whole fails if any report failed, and passes only if every report passed.`,
		Example: `  floorcheck merge fleet/*.json --output fleet.html
  floorcheck merge shard-*.json --format junit`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name the JSON reports to merge")
			}
			return nil
		},
	}
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		outcome, err := merge.Reports(paths)
		if err != nil {
			return err
		}
		return out.report(cmd, outcome.Inputs, outcome.Results)
	}
	return cmd
}
