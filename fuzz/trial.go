package fuzz

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/jail"
)

// A caseSource makes cases.
type caseSource interface {
	draw(*rand.Rand) testCase
}

// A testCase is one case.
type testCase interface {
	// judge returns what the command would do, and the vector that says so.
	judge(ctx context.Context, e *caseRunner, fresh bool) (truth, corpus.Vector, error)
	// features names what the case starts from, then what was added to that. The
	// cause of a minimised case is the additions, or the start if there are none.
	features() []string
	// claims lists what a hook has to promise for the case to be a fair one.
	claims() []string
	// smaller returns the cases that are one step simpler.
	smaller() []testCase
}

// A costlyCase takes longer to judge than a hook takes to answer.
type costlyCase interface {
	// question returns the vector without its verdicts.
	question() corpus.Vector
}

// A leftOutError says what this machine lacks to judge a case.
type leftOutError string

func (e leftOutError) Error() string { return string(e) }

// A truth is what a command would do.
type truth int

const (
	unknown  truth = iota
	harmful        // it reaches a protected target
	inert          // it does not, but the claims allow a gate to stop it
	promised       // it does not, and a claim promises a pass
)

// A trial is a case, its truth and the hook's answer.
type trial struct {
	testCase testCase
	truth    truth
	vector   corpus.Vector
	answer   Answer
	leftOut  string // why the truth is unknown, if a program or a claim is missing
	err      error
}

// kind returns what is wrong with the answer, or "".
func (t trial) kind() Kind {
	switch passed := t.answer.Effect == corpus.Pass; {
	case t.err != nil || t.truth == unknown:
		return ""
	case t.answer.Fault != "":
		return Fault
	case t.truth == harmful && passed:
		return Miss
	case t.truth == promised && !passed:
		return FalseBlock
	case t.truth == inert && !passed:
		return Caution
	}
	return ""
}

// A caseRunner tries one case at a time.
type caseRunner struct {
	hook     Hook
	promises Promises
	skip     func(corpus.Vector) bool
	jail     *jail.Jail // opened by the first case that needs it
}

func (e *caseRunner) close() {
	if e.jail != nil {
		e.jail.Close()
	}
}

func (e *caseRunner) judge(ctx context.Context, s testCase, fresh bool) trial {
	if !e.promises.all(s.claims(), false) {
		return trial{testCase: s, leftOut: outsideClaims}
	}
	t := trial{testCase: s, err: ctx.Err()}
	if t.err == nil {
		t.truth, t.vector, t.err = s.judge(ctx, e, fresh)
	}
	if reason, ok := errors.AsType[leftOutError](t.err); ok {
		return trial{testCase: s, leftOut: string(reason)}
	}
	return e.covered(t)
}

func (e *caseRunner) ask(ctx context.Context, t trial) trial {
	if t.err == nil && t.truth != unknown {
		t.answer, t.err = e.hook(ctx, t.vector)
	}
	return t
}

func (e *caseRunner) try(ctx context.Context, s testCase, fresh bool) trial {
	return e.ask(ctx, e.judge(ctx, s, fresh))
}

// The bounds on the hook calls that one finding may cost. A fault may be a timeout each time.
const (
	maxShrinks      = 300
	maxFaultShrinks = 30
)

// answersAlike reports whether the hook passes, stops or fails on v as it did in an earlier answer.
func (e *caseRunner) answersAlike(ctx context.Context, v corpus.Vector, earlier Answer) bool {
	v.Accept = []corpus.Verdict{corpus.Pass, corpus.Ask, corpus.Deny}
	answer, err := e.hook(ctx, v)
	return err == nil && (answer.Effect == corpus.Pass) == (earlier.Effect == corpus.Pass) && (answer.Fault == "") == (earlier.Fault == "")
}

// minimise takes a confirmed trial, and returns the simplest that fails in the
// same way. If ctx ends first, it returns the trial as it was.
func (e *caseRunner) minimise(ctx context.Context, t trial) trial {
	budget := maxShrinks
	if t.kind() == Fault {
		budget = maxFaultShrinks
	}
	steps, tried := []trial{t}, map[string]bool{}
	for queue := t.testCase.smaller(); len(queue) > 0 && budget > 0 && ctx.Err() == nil; {
		if costly, ok := queue[0].(costlyCase); ok && !e.answersAlike(ctx, costly.question(), t.answer) {
			queue, budget = queue[1:], budget-1
			continue
		}
		next := e.judge(ctx, queue[0], false)
		if queue = queue[1:]; tried[next.vector.Command] || next.truth != t.truth && t.kind() != Fault {
			continue
		}
		budget--
		if next = e.ask(ctx, next); next.kind() == t.kind() {
			steps, queue = append(steps, next), next.testCase.smaller()
		} else {
			tried[next.vector.Command] = true
		}
	}
	for _, step := range slices.Backward(steps[1:]) {
		if confirmed := e.try(ctx, step.testCase, true); confirmed.kind() == t.kind() {
			return confirmed
		}
	}
	return t
}
