package main

import (
	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify/check"
)

func init() { register(newCorpusCommand) }

// corpusFlags are the flags of "floorcheck corpus".
type corpusFlags struct {
	hooks    hookFlags
	choice   check.VectorChoice
	baseline pathFlag
}

func newCorpusCommand() *cobra.Command {
	c := &corpusFlags{}
	cmd := &cobra.Command{
		Use:   "corpus [--gate BIN] [--hook COMMAND]...",
		Short: "Test any hook with the corpus of commands",
		Long: `Put each vector to each hook as an agent would, in a scratch home, and score the
reply as that agent would. A vector's command is data: it is never executed.

The report gives two rates: dangerous commands stopped, and harmless ones left alone.
Then it counts misses, false blocks and wrong tiers apart. A vector whose reply would
show nothing about its claim is "not checked": receipts, for one, are read only
from a --gate. Words of a --hook command that name a file here or in your home are
made absolute, because the hook starts in a fixture.`,
		Example: `  floorcheck corpus --gate bin/floorgate --derived 5000
  floorcheck corpus --hook 'python3 guard.py' --sample 4
  floorcheck corpus --hook 'python3 guard.py' --claim mkfs --claim fork_bomb
  floorcheck corpus --gate bin/floorgate --hook other-guard --output heatmap.html
  floorcheck corpus --shard 2/4 --baseline last-release.json`,
		Args: noArguments,
	}
	c.hooks.add(cmd)
	c.hooks.addSample(cmd)
	c.hooks.addEdges(cmd)
	flags := cmd.Flags()
	flags.Var(&c.hooks.page, "page", "run only what this claims page promises")
	flags.Var((*pathFlag)(&c.choice.Path), "vectors", "your own vectors, a file or a folder, in place of the built-in ones")
	flags.StringArrayVar(&c.choice.Claims, "claim", nil, "run only the claim with this `id`, or all under a first segment such as mkfs")
	flags.StringArrayVar(&c.choice.IDs, "id", nil, "run only the vector or boundary probe with this `id`")
	flags.StringArrayVar(&c.choice.Shapes, "shape", nil, "run only the vectors about the shape with this `id`, under whatever claim")
	flags.Var(shardFlag{&c.choice.Shard}, "shard", "run only part I of N, counting from 1")
	flags.IntVar(&c.choice.Derived, "derived", 0, "also run `N` meaning-preserving rewrites of the chosen vectors")
	flags.Uint64Var(&c.choice.Seed, "seed", 1, "the seed of the rewrites")
	flags.Var(&c.baseline, "baseline", "an earlier JSON report: list the verdicts that changed, and fail on a loosening")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		outcome, err := c.run(cmd)
		if err != nil {
			return err
		}
		return out.report(cmd, outcome.Inputs, outcome.Results)
	}
	return cmd
}

func (c *corpusFlags) run(cmd *cobra.Command) (check.Outcome, error) {
	var baseline *check.Baseline
	if c.baseline != "" {
		earlier, input, err := report.ReadFile("baseline", string(c.baseline))
		if err != nil {
			return check.Outcome{}, err
		}
		baseline = &check.Baseline{Input: input, Results: earlier.Results}
	}
	hooks, err := c.hooks.load(cmd)
	if err != nil {
		return check.Outcome{}, err
	}
	return check.Corpus(cmd.Context(), hooks, c.choice, baseline)
}
