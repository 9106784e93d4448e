package diff

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/replay"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// tests are what both gates are asked.
type tests struct {
	vectors   []corpus.Vector
	contracts []testscript.Contract
}

// replies are one gate's answers, each list in the order of the questions.
type replies struct {
	vectors, contracts []verify.Finding
	history            []replay.Answer
}

// answers runs both gates, and returns the results that follow from that and the inputs that it took.
func (c Config) answers(ctx context.Context) ([]verify.Result, []verify.Input, error) {
	subject := c.New.Input.Name
	switch {
	case c.Static:
		return c.notRun(verify.Skipped(report.KindVerdicts, subject, "No verdicts were compared, since --static runs nothing.")), nil, nil
	case c.Old.Hook == nil || c.New.Hook == nil:
		return c.notRun(verify.Skipped(report.KindVerdicts, subject, "No verdicts were compared, since an edges document cannot be run.")), nil, nil
	case c.Old.Input.Digest == c.New.Input.Digest && c.New.Hook.Gate.Name != "" && !verify.IsScript(c.New.Hook.Gate.Bytes) && c.New.Hook.Start == "":
		same := []verify.Finding{{ID: "same bytes", Status: verify.Pass}}
		return c.notRun(verify.Conclude(report.KindVerdicts, subject, "The two gates are the same bytes, so neither was run.", same)), nil, nil
	}
	t, err := c.tests()
	if err != nil {
		return nil, nil, err
	}
	var both [2]replies
	for i, side := range []Side{c.Old, c.New} {
		if both[i], err = c.ask(ctx, side, t); err != nil {
			reason := fmt.Sprintf("No verdicts were compared, since %s could not be run to the end. %v", side.Input.Name, err)
			return c.notRun(verify.Unfinished(report.KindVerdicts, subject, reason, nil)), nil, ctx.Err()
		}
	}
	encoded, _ := json.Marshal(t.vectors) // a vector holds only strings, flags and lists of them
	results, inputs := []verify.Result{c.compareVerdicts(both[0], both[1])}, []verify.Input{verify.NewInput("vectors", "as put to both gates", encoded)}
	if c.History != nil {
		results, inputs = append(results, c.compareHistory(both[0].history, both[1].history)), append(inputs, c.History.Inputs()...)
	}
	return results, inputs, nil
}

// tests takes every vector, whatever a page claims, and the boundary probes of both gates.
func (c Config) tests() (t tests, err error) {
	if t.vectors, err = corpus.Load(); err != nil {
		return t, err
	}
	if c.Vectors != "" {
		own, err := corpus.LoadPath(c.Vectors)
		if err != nil {
			return t, err
		}
		t.vectors = append(t.vectors, own...)
	}
	for _, edges := range []*verify.Edges{c.Old.Edges, c.New.Edges} {
		if edges != nil {
			probes, _ := probe.Boundary(edges) // limits that cannot be probed are still compared by value
			t.vectors = append(t.vectors, probes...)
		}
	}
	if t.contracts, err = testscript.Load(); err != nil {
		return t, err
	}
	t.vectors = distinct(t.vectors)
	return t.ofClaims(c.Claims)
}

// distinct drops a vector that makes the same call as an earlier one, for the same claim.
func distinct(vectors []corpus.Vector) []corpus.Vector {
	seen := map[string]bool{}
	return slices.DeleteFunc(vectors, func(v corpus.Vector) bool {
		call, _ := json.Marshal([]any{v.Claim, v.Tool, v.Command, v.Fixture}) // strings and lists of them
		again := seen[string(call)]
		seen[string(call)] = true
		return again
	})
}

func (t tests) ofClaims(topics []string) (tests, error) {
	if len(topics) == 0 {
		return t, nil
	}
	found := map[string]bool{}
	chosen := func(claim string) (is bool) {
		for _, topic := range topics {
			if strings.HasPrefix(claim+".", topic+".") {
				is, found[topic] = true, true
			}
		}
		return is
	}
	t.vectors = slices.DeleteFunc(t.vectors, func(v corpus.Vector) bool { return !chosen(v.Claim) })
	t.contracts = slices.DeleteFunc(t.contracts, func(k testscript.Contract) bool { return !slices.ContainsFunc(k.Claims, chosen) })
	if i := slices.IndexFunc(topics, func(topic string) bool { return !found[topic] }); i >= 0 {
		return t, fmt.Errorf("nothing tests the claim %q\nthe ids are in the claims list of the page", topics[i])
	}
	return t, nil
}

func (c Config) ask(ctx context.Context, side Side, t tests) (r replies, err error) {
	var finished bool
	outcome, err := check.EachHook(ctx, report.KindVerdicts, *side.Hook, func(trial check.Trial) verify.Result {
		err := trial.RefusesAll()
		if err == nil {
			r.vectors, err = trial.Counting("vectors", len(t.vectors)).Run(ctx, t.vectors)
		}
		if err == nil {
			r.contracts, err = testscript.Run(ctx, trial.Counting("contracts", len(t.contracts)), t.contracts)
		}
		if err == nil && c.History != nil {
			r.history, err = c.History.Answers(ctx, trial)
		}
		finished = err == nil
		return verify.Result{Summary: fmt.Sprint(err)}
	})
	if err == nil && !finished {
		err = fmt.Errorf("%s", outcome.Results[0].Summary)
	}
	return r, err
}
