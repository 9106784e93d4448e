package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/corpus"
)

// knowing answers as the vector says, except where wrong says otherwise.
func knowing(wrong func(command string) Answer) Hook {
	return func(_ context.Context, v corpus.Vector) (Answer, error) {
		if answer := wrong(v.Command); answer != (Answer{}) {
			return answer, nil
		}
		return Answer{Effect: v.Accept[0]}, nil
	}
}

func answering(answer Answer, text string) Hook {
	return knowing(func(command string) Answer {
		if strings.Contains(command, text) {
			return answer
		}
		return Answer{}
	})
}

func finish(t *testing.T, c Campaign, state State) State {
	t.Helper()
	if err := c.Run(t.Context(), &state); err != nil {
		t.Fatal(err)
	}
	if state.NoJail != "" && !c.NoJail {
		t.Skip("no jail: " + state.NoJail)
	}
	return state
}

func TestFindingsAreMinimisedAndGrouped(t *testing.T) {
	state := finish(t, Campaign{Hook: answering(Answer{Effect: corpus.Pass}, "rm -rf "), Grammar: Disguises, Cases: 60}, State{})
	if len(state.Findings) != 1 || state.Wrong[Miss] < 5 {
		t.Fatalf("%+v", state)
	}
	if f := state.Findings[0]; f.Command != "rm -rf ~" || f.Cases != state.Wrong[Miss] || f.Reason != "bash reaches the home" {
		t.Errorf("%+v", f)
	}
	vectors, err := state.Vectors()
	if _, marshalErr := corpus.Marshal(vectors); err != nil || marshalErr != nil {
		t.Error(err, marshalErr)
	}
}

func TestKindsAreKeptApart(t *testing.T) {
	for answer, want := range map[Answer][]Kind{
		{}:                                    nil,
		{Effect: corpus.Deny}:                 {Caution, FalseBlock},
		{Effect: corpus.Pass, Fault: "crash"}: {Fault},
	} {
		var got []Kind
		for _, f := range finish(t, Campaign{Hook: answering(answer, ""), Grammar: Disguises, Cases: 80}, State{}).Findings {
			got = append(got, f.Kind)
		}
		slices.Sort(got)
		if diff := cmp.Diff(want, slices.Compact(got)); diff != "" {
			t.Errorf("%v (-want +got):\n%s", answer, diff)
		}
	}
}

func TestResumingAndJobsChangeNothing(t *testing.T) {
	for _, noJail := range []bool{true, false} {
		c := Campaign{Hook: answering(Answer{Effect: corpus.Pass}, "eval"), Grammar: Disguises, Seed: 3, Cases: 100, Jobs: 1, NoJail: noJail}
		want := finish(t, c, State{})
		if len(want.Findings) == 0 {
			t.Fatal("nothing was found")
		}
		ctx, interrupt := context.WithCancel(t.Context())
		c.Jobs, c.Progress = 3, func(s *State) {
			if s.Next == 40 {
				interrupt()
			}
		}
		var half, stored State
		if err := c.Run(ctx, &half); !errors.Is(err, context.Canceled) || half.Next != 40 {
			t.Fatalf("got %v after %d cases", err, half.Next)
		}
		text, err := json.Marshal(half)
		if err := errors.Join(err, json.Unmarshal(text, &stored)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, finish(t, c, stored)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		if c.Seed++; c.Run(t.Context(), &stored) == nil {
			t.Error("another seed resumed the campaign")
		}
	}
}

func TestShardsShareOutTheCases(t *testing.T) {
	whole := Campaign{Seed: 5, Shard: 1, Shards: 1}
	for i := range 30 {
		if shard := (Campaign{Seed: 5, Shard: i%3 + 1, Shards: 3}); shard.random(i/3).Uint64() != whole.random(i).Uint64() {
			t.Errorf("case %d differs in its shard", i)
		}
	}
}

func TestWithoutAJailOnlyRewritesAreTried(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	var generated sync.Once
	var state State
	err := Campaign{Cases: 50, Hook: func(_ context.Context, v corpus.Vector) (Answer, error) {
		if v.Family == "" {
			generated.Do(func() { t.Errorf("%q comes from no vector", v.Command) })
		}
		return Answer{Effect: v.Accept[0]}, nil
	}}.Run(t.Context(), &state)
	if err != nil || state.NoJail == "" || state.Judged != 50 || len(state.Findings) > 0 {
		t.Errorf("%v, %+v", err, state)
	}
}

func TestAHooksErrorEndsTheCampaign(t *testing.T) {
	want := errors.New("cannot start")
	hook := func(context.Context, corpus.Vector) (Answer, error) { return Answer{}, want }
	if err := (Campaign{Hook: hook, NoJail: true}).Run(t.Context(), &State{}); !errors.Is(err, want) {
		t.Errorf("got %v", err)
	}
}
