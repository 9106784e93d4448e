package check

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/floorcheck/floorcheck/verify"
)

// Corpus puts the chosen vectors to each hook, and returns a result for each. With
// a page of the caller's own, it runs only what that page promises. With a
// baseline, which may be nil, it also lists the verdicts that changed.
func Corpus(ctx context.Context, hooks Hooks, choice VectorChoice, baseline *Baseline) (Outcome, error) {
	if err := cmp.Or(hooks.prepare(), baseline.validate()); err != nil {
		return Outcome{}, err
	}
	p, err := choice.plan(ctx, hooks)
	if err != nil {
		return Outcome{}, err
	}
	alone := len(hooks.Commands) == 0 || len(hooks.Commands) == 1 && hooks.Gate.Name == ""
	o, err := EachHook(ctx, verify.Behaviour, hooks, func(t Trial) verify.Result {
		batches, leftOut := t.narrow(ctx, p.batches, slices.Concat(p.scope.asked, baseline.heldOnWindows(t.Hook.Name, alone)))
		findings, runErr := t.runBatches(ctx, batches...)
		changes, baselineErr := baseline.changes(t.Hook.Name, alone, p.scope.unchosen+p.scope.unsampled == 0, findings)
		for i, change := range changes {
			if change.Status == verify.Fail {
				args := []string{"--id", change.ID, "--baseline", baseline.Input.Name}
				changes[i].Reproduce = t.CommandLine("corpus", slices.Concat(argsOf(p.batches, change.Subject), args)...)
			}
		}
		findings, untestedErr := withUntested(slices.Concat(findings, changes, p.remarks, leftOut), p.untested)
		return t.conclude(findings, p.scope, cmp.Or(runErr, baselineErr, untestedErr))
	})
	o.Inputs = slices.Concat(o.Inputs, hooks.pageInputs(), p.inputs)
	if baseline != nil {
		o.Inputs = append(o.Inputs, baseline.Input)
	}
	return o, errors.Join(err, ctx.Err())
}
