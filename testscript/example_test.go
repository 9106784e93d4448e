//go:build unix

package testscript_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A hook that lets everything through breaks the contract of a refusal.
func ExampleRun() {
	contracts, err := testscript.Load()
	if err != nil {
		panic(err)
	}
	contracts = slices.DeleteFunc(contracts, func(c testscript.Contract) bool { return c.Name != "deny-is-exit-2" })
	scratch, err := probe.NewScratch("")
	if err != nil {
		panic(err)
	}
	defer func() { _ = scratch.Close() }()

	runner := probe.Runner{Hook: probe.Shell("exit 0"), Harness: probe.Claude, Scratch: scratch}
	findings, err := testscript.Run(context.Background(), runner, contracts)
	if err != nil {
		panic(err)
	}
	fmt.Println(findings[0].Claim, findings[0].Status, findings[0].Failure)
	// Output: replies.deny fail miss
}
