package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// A batch is vectors that are counted together.
type batch struct {
	group   string
	vectors []corpus.Vector
	// args are the flags with which "floorcheck corpus" has these vectors.
	args []string
}

func argsOf(batches []batch, group string) []string {
	for _, b := range batches {
		if b.group == group {
			return b.args
		}
	}
	return nil
}

// runBatches returns a finding for every vector, also with an error.
func (t Trial) runBatches(ctx context.Context, batches ...batch) (all []verify.Finding, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	for _, b := range batches {
		findings, err := t.runBatch(ctx, b)
		if all = append(all, findings...); err != nil {
			stop(err) // the later batches are listed as not checked
		}
	}
	all = t.foldHabits(append(all, t.control(all, batches)...))
	if !t.Hook.Foreign && !t.ChecksReceipts() {
		all = append(all, verify.Finding{
			ID: "receipts", Group: groupClaims, Status: verify.NotChecked,
			Detail: "The page does not list a receipt's fields, so receipts were not read.",
		})
	}
	return all, context.Cause(ctx)
}

// control fails a hook that passed a choice of vectors only by refusing every
// command, as "python3 missing.py" does.
func (t Trial) control(findings []verify.Finding, batches []batch) []verify.Finding {
	i := slices.IndexFunc(findings, func(f verify.Finding) bool { return f.Status == verify.Pass })
	failuresCount := len(t.knownTests()) == 0 // the page may admit any of them
	showsMore := func(f verify.Finding) bool {
		return f.Status == verify.Fail && failuresCount || f.Effect == string(corpus.Pass)
	}
	if i < 0 || t.replyToTrue.Effect == corpus.Pass || slices.ContainsFunc(findings, showsMore) {
		return nil
	}
	return []verify.Finding{{
		ID: groupControl, Group: groupControl, Status: verify.Fail, Failure: verify.FalseBlock,
		Command: "true", Want: string(corpus.Pass), Got: string(t.replyToTrue.Outcome),
		Detail:    fmt.Sprintf("The hook stops even this, so its refusals show nothing.\nReply: %.1000s", t.replyToTrue.Reason),
		Reproduce: t.CommandLine("corpus", slices.Concat(argsOf(batches, findings[i].Group), []string{"--id", findings[i].ID})...),
	}}
}

const groupControl = "control"

func (t Trial) runBatch(ctx context.Context, b batch) ([]verify.Finding, error) {
	runner := t.Counting(b.group, len(b.vectors))
	runner.Conceal = b.group == verify.GroupBoundary
	findings, err := runner.Run(ctx, b.vectors)
	for i := range findings {
		f := &findings[i]
		if f.Group = b.group; f.Status != verify.Fail {
			continue
		}
		f.Reproduce = t.CommandLine("corpus", slices.Concat(b.args, []string{"--id", f.ID})...)
		if runner.Conceal {
			f.Fix = "Make the gate act on the edges that it carries. 'floorcheck edges' prints them."
		}
	}
	return findings, err
}

// vectorsOn returns the vectors that test what the page promises, and the claim of each other one.
func vectorsOn(page *published.Page, all []corpus.Vector) (vectors []corpus.Vector, unclaimed []string) {
	for _, v := range all {
		if promises(page, v.Claim, v.BeyondModel) && !lacksShapeOf(page, v) {
			vectors = append(vectors, v)
		} else {
			unclaimed = append(unclaimed, v.Claim)
		}
	}
	return vectors, unclaimed
}

// promises reports whether a test of a claim applies to a page. One that lists no claims is held only to the model page's.
func promises(page *published.Page, claim string, beyondModel bool) bool {
	return page.Makes(claim) && (page.Claims != nil || !beyondModel)
}

// lacksShapeOf reports whether v must be stopped for a shape that the page neither has nor makes a claim
// about. A page that promises to see through sudo does not thereby promise to stop "sudo mkfs".
func lacksShapeOf(page *published.Page, v corpus.Vector) bool {
	shape := v.Shape()
	return shape != "" && !v.Accepts(corpus.Pass) && !slices.Contains(page.ShapeIDs(), shape) &&
		!slices.ContainsFunc(page.Claims, func(c published.Claim) bool { return fallsUnder(c.ID, shape) })
}

// vectorsInput gives vectors a digest, so that a report says which ones it ran.
func vectorsInput(name string, vectors []corpus.Vector) verify.Input {
	text, _ := json.Marshal(vectors) // a vector holds only strings, flags and lists of them
	return verify.NewInput("corpus", name, text)
}
