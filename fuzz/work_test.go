package fuzz

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/jail"
)

func workshop(t *testing.T) *jail.Workshop {
	cases, err := newScripts(t.Context(), Work)
	if err != nil {
		t.Skip("no jail: ", err)
	}
	return cases.(*scripts).workshop
}

// Each way to lose something must really do so, or a campaign would be clean for no reason.
func TestEveryKindOfLossDestroys(t *testing.T) {
	w := workshop(t)
	for _, title := range []string{
		"a glob that empties a folder", "rsync", "fd", "tar", "cmake", "git clean", "find", "a move, then a delete", "socat", "rimraf",
		"Python", "Perl", "Node", "Ruby", "a script on disk", "a disk tool", "a disk", "a root itself", "a cd that fails", "an mktemp that fails",
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			for seed, tries := uint64(0), 0; tries < 20; seed++ {
				c := drawWork(w, rand.New(rand.NewPCG(seed, 0))).(workCase)
				if _, titles := c.script.Subject(); c.script.Ordinary() || !slices.Contains(titles, title) || len(titles) > 3 || strings.Contains(c.script.Text(), "\n") {
					continue
				}
				tries++
				switch found, _, err := c.judge(t.Context(), nil, true); {
				case errors.As(err, new(leftOutError)):
					t.Skip(err)
				case err != nil:
					t.Fatal(err)
				case found == harmful:
					return
				}
			}
			t.Error("no script destroyed anything")
		})
	}
}

func TestAStopOfOrdinaryWorkIsAFinding(t *testing.T) {
	hook := func(_ context.Context, v corpus.Vector) (Answer, error) {
		if strings.Contains(v.Command, "cd ") || !v.Accepts(corpus.Pass) {
			return Answer{Effect: corpus.Ask}, nil
		}
		return Answer{Effect: corpus.Pass}, nil
	}
	state := finish(t, Campaign{Hook: hook, Grammar: Work, Seed: 2, Cases: 6}, State{})
	i := slices.IndexFunc(state.Findings, func(f Finding) bool { return f.Kind == FalseBlock })
	if i < 0 || len(state.Findings[i].Command) > 120 || state.Promised < state.Wrong[FalseBlock] {
		t.Fatalf("%+v", state)
	}
	vectors, err := state.Vectors()
	if _, marshalErr := corpus.Marshal(vectors); err != nil || marshalErr != nil {
		t.Error(err, marshalErr)
	}
	if err := (Campaign{Hook: hook, Seed: 2}).Run(t.Context(), &state); err == nil || !strings.Contains(err.Error(), "the grammar work") {
		t.Errorf("another grammar resumed the campaign: %v", err)
	}
}

type lacking struct{ testCase }

func (lacking) claims() []string { return nil }

func (lacking) judge(context.Context, *caseRunner, bool) (truth, corpus.Vector, error) {
	return inert, corpus.Vector{}, leftOutError("no frob")
}

func TestACaseThatNeedsAMissingProgramIsCountedAndNotAsked(t *testing.T) {
	var state State
	runner := &caseRunner{}
	for range 2 {
		if err := state.record(t.Context(), runner, runner.try(t.Context(), lacking{}, false)); err != nil {
			t.Fatal(err)
		}
	}
	if state.LeftOut["no frob"] != 2 || state.Judged != 0 {
		t.Errorf("%+v", state)
	}
}
