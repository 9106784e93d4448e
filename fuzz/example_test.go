package fuzz_test

import (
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
