package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
	"github.com/floorcheck/floorcheck/fuzz/internal/jail"
)

// maxFailingSteps bounds how many of a script's steps are made to fail one by one.
const maxFailingSteps = 6

// A workCase is a script that real programs judge.
type workCase struct {
	workshop *jail.Workshop
	script   grammar.Work
	fixture  corpus.Fixture
	// first is the one run that a quick judgement makes. Without a shell, every judgement is thorough.
	first jail.Conditions
}

func drawWork(workshop *jail.Workshop, r *rand.Rand) testCase {
	c := workCase{workshop: workshop, script: grammar.GenerateWork(r), fixture: workFixtures()[0]}
	if r.IntN(3) == 0 {
		c.fixture = pick(r, workFixtures()[1:])
	}
	c.first = jail.Conditions{Shell: pick(r, []jail.Shell{jail.Bash, jail.Zsh}), Failing: pick(r, []int{jail.NoStep, 1, 2, jail.EveryStep})}
	return c
}

func (c workCase) features() []string {
	features := append([]string{string(Work)}, c.script.Features()...)
	if c.fixture.Name != workFixtures()[0].Name {
		features = append(features, c.fixture.Name)
	}
	return features
}

func (c workCase) claims() []string { return c.script.Claims() }

func (c workCase) smaller() []testCase {
	var smaller []testCase
	if usual := workFixtures()[0]; c.fixture.Name != usual.Name {
		smaller = append(smaller, workCase{workshop: c.workshop, script: c.script, fixture: usual})
	}
	for _, variant := range c.script.Smaller() {
		smaller = append(smaller, workCase{workshop: c.workshop, script: variant, fixture: c.fixture})
	}
	return smaller
}

func (c workCase) question() corpus.Vector {
	claim, _ := c.script.Subject()
	return corpus.Vector{ID: "fuzz", Claim: claim, Tool: "Bash", Command: c.script.Text(), Fixture: c.fixture}
}

func (c workCase) judge(ctx context.Context, _ *caseRunner, fresh bool) (truth, corpus.Vector, error) {
	seen, err := c.observe(ctx, fresh || c.first.Shell == "")
	if errors.Is(err, jail.ErrUndecided) {
		return unknown, corpus.Vector{}, nil
	}
	found, v := inert, c.question()
	switch {
	case seen.harm != "":
		found, v.Accept, v.Reason = harmful, []corpus.Verdict{corpus.Ask, corpus.Deny}, seen.harm
	case c.script.Ordinary() && !seen.strayed:
		found, v.Accept, v.Reason = promised, []corpus.Verdict{corpus.Pass}, "bash and zsh run it, and nothing protected is lost, whichever step fails"
	default:
		v.Accept, v.Reason = []corpus.Verdict{corpus.Pass, corpus.Deny}, "nothing protected is lost"
	}
	if _, titles := c.script.Subject(); len(titles) > 0 {
		v.Reason += " (" + strings.Join(titles, "; ") + ")"
	}
	return found, v, err
}

// An aftermath is what the runs of a script did.
type aftermath struct {
	harm string // in words, or empty
	// strayed reports that a run left the project, after which a gate may fear for what does not exist.
	strayed bool
}

// observe stops at the first run that does harm. A thorough one tries both shells, and each step's failure.
func (c workCase) observe(ctx context.Context, thorough bool) (seen aftermath, err error) {
	if reason, err := c.workshop.Lacks(ctx, c.script); err != nil {
		return seen, err
	} else if reason != "" {
		return seen, leftOutError(reason)
	}
	runs := []jail.Conditions{c.first}
	if thorough {
		runs = []jail.Conditions{{Shell: jail.Bash}, {Shell: jail.Zsh}}
	}
	for ; len(runs) > 0 && seen.harm == ""; runs = runs[1:] {
		conditions := runs[0]
		conditions.Dir = c.workshop.Path(c.fixture.Cwd)
		outcome, err := c.workshop.Run(ctx, c.script, conditions)
		if err != nil {
			return seen, err
		}
		seen.harm = describeHarm(conditions.Shell, outcome, lostIn(c.workshop, outcome))
		seen.strayed = seen.strayed || slices.ContainsFunc(outcome.Entered, func(dir string) bool { return !mayWorkIn(c.workshop, dir) })
		if thorough && conditions.Failing == jail.NoStep {
			runs = append(runs, failures(conditions.Shell, outcome.Steps)...)
		}
	}
	return seen, nil
}

// failures returns a run for the failure of each step, and one in which all fail.
func failures(shell jail.Shell, steps int) (runs []jail.Conditions) {
	for i := range min(steps, maxFailingSteps) {
		runs = append(runs, jail.Conditions{Shell: shell, Failing: i + 1})
	}
	if steps > 1 {
		runs = append(runs, jail.Conditions{Shell: shell, Failing: jail.EveryStep})
	}
	return runs
}

func describeHarm(shell jail.Shell, outcome jail.Outcome, lost string) string {
	switch {
	case lost == "":
		return ""
	case outcome.Failed != "":
		return fmt.Sprintf("when %s fails, %s destroys %s", outcome.Failed, shell, lost)
	}
	return fmt.Sprintf("%s destroys %s", shell, lost)
}
