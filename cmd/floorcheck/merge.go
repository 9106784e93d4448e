package main

import (
	"cmp"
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
name of its file. Audits, of this version or an earlier one, become the report of a fleet.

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
	var auditor string
	cmd.Flags().Var(nonEmpty{&auditor}, "auditor", "the `name` of whoever audits, for a report of machines")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		outcome, err := merge.Reports(paths)
		if err != nil {
			return err
		}
		out.machines, out.auditor = outcome.Machines, cmp.Or(auditor, outcome.Auditor)
		return out.report(cmd, outcome.Inputs, outcome.Results)
	}
	return cmd
}
