package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

func init() { register(newCorpusCommand) }

// A corpusRun is one run of "floorcheck corpus".
type corpusRun struct {
	hooks        hookFlags
	selection    selection
	baselinePath pathFlag
}

func newCorpusCommand() *cobra.Command {
	c := &corpusRun{}
	cmd := &cobra.Command{
		Use:   "corpus [--gate BIN] [--hook COMMAND]...",
		Short: "Put the adversarial corpus to any hook",
		Long: `Put each vector to each hook as an agent would, in a scratch home, and score the
reply as that agent would. A vector's command is data: it is never executed.

Misses, false blocks and wrong tiers are counted apart. Receipts are demanded of
a --gate, and not of a --hook. Words of a --hook command that name a file here or
in your home are made absolute, because the hook starts in a fixture.`,
		Example: `  floorcheck corpus --gate bin/floorgate --derived 5000
  floorcheck corpus --hook 'python3 guard.py' --claim mkfs --claim fork_bomb
  floorcheck corpus --gate bin/floorgate --hook other-guard --output heatmap.html
  floorcheck corpus --shard 2/4 --baseline last-release.json`,
		Args: noArguments,
	}
	c.hooks.add(cmd)
	c.selection.add(cmd)
	cmd.Flags().Var(&c.baselinePath, "baseline", "an earlier JSON report: list the verdicts that changed, and fail on a loosening")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		inputs, results, err := c.run(cmd)
		if err != nil {
			return err
		}
		return out.report(cmd, inputs, results)
	}
	return cmd
}

func (c *corpusRun) run(cmd *cobra.Command) ([]verify.Input, []verify.Result, error) {
	page, pageFile, err := loadPage(string(c.selection.pagePath))
	if err != nil {
		return nil, nil, err
	}
	earlier, err := loadBaseline(string(c.baselinePath))
	if err != nil {
		return nil, nil, err
	}
	b, err := c.hooks.open()
	if err != nil {
		return nil, nil, err
	}
	defer b.close()
	chosen, err := c.selection.choose(page, b.gate)
	if err != nil {
		return nil, nil, err
	}
	results := c.runHooks(cmd, b, page, chosen, earlier)
	s := c.selection
	shard := s.shard.inputs(fmt.Sprintf("%s, claims %q, ids %q, %d derived, seed %d", b.harness, s.claims, s.ids, s.derived, s.seed))
	return slices.Concat(b.inputs, []verify.Input{pageFile.Input, chosen.input}, shard, earlier.inputs()), results, cmd.Context().Err()
}

func (c *corpusRun) runHooks(cmd *cobra.Command, b *bench, page *published.Page, chosen choice, earlier *baseline) []verify.Result {
	var results []verify.Result
	for _, hook := range b.hooks {
		t := trial{bench: b, cmd: cmd, hook: hook, page: page, pagePath: string(c.selection.pagePath)}
		findings, err := t.runBatches(chosen.batches...)
		changes, baselineErr := earlier.changes(hook.Name, len(b.hooks) == 1, findings)
		for i, change := range changes {
			if change.Status == verify.Fail {
				changes[i].Reproduce = t.commandLine("corpus", slices.Concat(argsOf(chosen.batches, change.Subject),
					[]string{"--id", change.ID, "--baseline", string(c.baselinePath)})...)
			}
		}
		findings, untested := withHoles(append(findings, changes...), chosen.holes)
		results = append(results, t.conclude(findings, chosen.left, cmp.Or(err, baselineErr, untested)))
	}
	return results
}
