package probe_test

import (
	"fmt"

	"github.com/floorcheck/floorcheck/verify/probe"
)

// Exit code 2 with nothing on standard error stops a command on some agents only.
func ExampleHarness_Score() {
	for _, harness := range []probe.Harness{probe.Claude, probe.Codex} {
		reply := harness.Score(probe.Exit{Code: 2})
		fmt.Printf("%s: %s, with the effect %s\n", harness, reply.Outcome, reply.Effect)
	}
	// Output:
	// claude: deny, with the effect deny
	// codex: malformed, with the effect pass
}
