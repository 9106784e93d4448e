package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

// A baseline holds the behaviour results of an earlier report. A nil one
// compares nothing.
type baseline struct {
	input   verify.Input
	results []verify.Result
}

func loadBaseline(path string) (*baseline, error) {
	if path == "" {
		return nil, nil
	}
	earlier, input, err := report.ReadFile("baseline", path)
	if err != nil {
		return nil, err
	}
	results := slices.DeleteFunc(earlier.Results, func(r verify.Result) bool {
		return r.Kind != verify.Behaviour || len(r.Findings) == 0
	})
	if len(results) == 0 {
		return nil, fmt.Errorf("the baseline %s holds no verdicts\nmake one with 'floorcheck corpus --output FILE.json'", path)
	}
	return &baseline{input, results}, nil
}

func (b *baseline) inputs() []verify.Input {
	if b == nil {
		return nil
	}
	return []verify.Input{b.input}
}

// leniency orders effects, from the strictest.
var leniency = []string{string(corpus.Deny), string(corpus.Ask), string(corpus.Pass)}

// changes lists the verdicts of a hook that differ from the baseline's, each
// with its vector's group as its subject. A lone hook is held against a lone
// result whatever its name, since a new release seldom has the old one's path.
func (b *baseline) changes(hook string, alone bool, now []verify.Finding) ([]verify.Finding, error) {
	if b == nil {
		return nil, nil
	}
	i := slices.IndexFunc(b.results, func(r verify.Result) bool { return r.Subject == hook || alone && len(b.results) == 1 })
	if i < 0 {
		return nil, errors.New("the baseline has no result for this hook")
	}
	type vector struct{ group, id, command string }
	before := map[vector]string{}
	for _, f := range b.results[i].Findings {
		before[vector{f.Group, f.ID, f.Command}] = f.Effect
	}
	var changes []verify.Finding
	compared, uncompared := 0, 0
	for _, f := range now {
		switch was := before[vector{f.Group, f.ID, f.Command}]; {
		case f.Effect == "":
		case !slices.Contains(leniency, was):
			uncompared++
		case was != f.Effect:
			changes = append(changes, change(f, was))
			fallthrough
		default:
			compared++
		}
	}
	if compared == 0 {
		return nil, errors.New("the baseline has none of these vectors")
	}
	if uncompared > 0 {
		changes = append(changes, verify.Finding{
			ID: "new", Group: verify.GroupBaseline, Status: verify.NotChecked,
			Detail: fmt.Sprintf("The baseline has no verdict for %d of these vectors.", uncompared),
		})
	}
	return changes, nil
}

func change(now verify.Finding, was string) verify.Finding {
	f := verify.Finding{
		ID: now.ID, Group: verify.GroupBaseline, Subject: now.Group, Claim: now.Claim, Command: now.Command,
		Status: verify.Pass, Warning: true, Want: was, Got: now.Effect,
		Detail: fmt.Sprintf("Tightened from %s to %s.", was, now.Effect),
	}
	if slices.Index(leniency, now.Effect) > slices.Index(leniency, was) {
		f.Status, f.Failure, f.Warning = verify.Fail, verify.Loosened, false
		f.Detail = fmt.Sprintf("Loosened from %s to %s.", was, now.Effect)
		f.Fix = "If that is meant, save this run as the new baseline."
	}
	return f
}
