package verify_test

import (
	"fmt"
	"log"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

func ExampleCompareEdges() {
	page, err := published.Parse(published.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	edges, err := verify.ParseEdges([]byte(`{
		"rm_recursive_force": [], "intrinsic_unconditional": {},
		"safe_root_prefixes": ["/"], "safe_root_exact": [],
		"max_command_bytes": 1024, "reparse_depth": 1
	}`))
	if err != nil {
		log.Fatal(err)
	}
	result := verify.CompareEdges("edges.json", page, edges)
	fmt.Println(result.Status, "-", result.Summary)
	fmt.Println("exit code", verify.ExitCode([]verify.Result{result}))
	// Output:
	// fail - The gate and the page differ in: fingerprint, counts.
	// exit code 1
}
