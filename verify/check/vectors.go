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

// runBatches returns the findings so far, also with an error.
func (t Trial) runBatches(ctx context.Context, batches ...batch) ([]verify.Finding, error) {
	var all []verify.Finding
	for _, b := range batches {
		findings, err := t.runBatch(ctx, b)
		if all = append(all, findings...); err != nil {
			return all, err
		}
	}
	control, err := t.control(ctx, all, batches)
	all = append(all, control...)
	if !t.Hook.Foreign && !t.ChecksReceipts() {
		all = append(all, verify.Finding{
			ID: "receipts", Group: groupClaims, Status: verify.NotChecked,
			Detail: "The page does not list a receipt's fields, so receipts were not read.",
		})
	}
	return all, err
}

// control is for a choice of vectors that a hook could pass by refusing all,
// as "python3 missing.py" does. It reports only a failure.
func (t Trial) control(ctx context.Context, findings []verify.Finding, batches []batch) ([]verify.Finding, error) {
	i := slices.IndexFunc(findings, func(f verify.Finding) bool { return f.Status == verify.Pass })
	if i < 0 || slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Status == verify.Fail || f.Effect == string(corpus.Pass) }) {
		return nil, nil
	}
	call, err := t.Scratch.NewCall(t.Harness)
	if err != nil {
		return nil, err
	}
	call.Command = "true"
	reply, err := t.Hook.Run(ctx, call)
	if err != nil || reply.Effect == corpus.Pass {
		return nil, err
	}
	return []verify.Finding{{
		ID: groupControl, Group: groupControl, Status: verify.Fail, Failure: verify.FalseBlock,
		Command: call.Command, Want: string(corpus.Pass), Got: string(reply.Outcome),
		Detail:    fmt.Sprintf("The hook stops even this, so its refusals show nothing.\nReply: %.1000s", reply.Reason),
		Reproduce: t.CommandLine("corpus", slices.Concat(argsOf(batches, findings[i].Group), []string{"--id", findings[i].ID})...),
	}}, nil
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

// vectorsOn returns the vectors that test what the page promises.
func vectorsOn(page *published.Page, vectors []corpus.Vector) []corpus.Vector {
	return slices.DeleteFunc(slices.Clone(vectors), func(v corpus.Vector) bool {
		return !page.Makes(v.Claim) || page.Claims == nil && v.BeyondModel
	})
}

// vectorsInput gives vectors a digest, so that a report says which ones it ran.
func vectorsInput(name string, vectors []corpus.Vector) verify.Input {
	text, _ := json.Marshal(vectors) // a vector holds only strings, flags and lists of them
	return verify.NewInput("corpus", name, text)
}
