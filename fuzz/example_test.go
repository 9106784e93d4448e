package fuzz_test

import (
	"context"
	"fmt"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
)

func ExampleDerive() {
	written := corpus.Vector{ID: "build", Tool: "Bash", Command: "make all", Accept: []corpus.Verdict{corpus.Pass}}
	for _, v := range fuzz.Derive([]corpus.Vector{written}, 3, 1) {
		fmt.Printf("%s %q\n", v.Accept, v.Command)
	}
	// Output:
	// [pass] "\n\ncat <( make all; )"
	// [pass] "printf '%s\\n' \"printf '%s\\\\n' \\\"eval \\\\\\\"'make' all\\\\\\\"\\\" | /bin/sh -s\" | dash -s"
	// [pass] "one_step() { nice -n 5 make all; }; one_step"
}

func ExampleCampaign() {
	passesAll := func(context.Context, corpus.Vector) (fuzz.Answer, error) {
		return fuzz.Answer{Effect: corpus.Pass}, nil
	}
	var state fuzz.State
	if err := (fuzz.Campaign{Hook: passesAll, Seed: 1, Cases: 10}).Run(context.Background(), &state); err != nil {
		fmt.Println(err)
	}
	fmt.Println(state.Judged, state.Findings[0].Kind)
	// Output: 10 miss
}
