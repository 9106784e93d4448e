package harness

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// ExitDeny is the exit status that blocks a call on every agent, given a reason on standard error and
// nothing on standard output.
const ExitDeny = 2

// Reply writes a verdict and returns the exit status. A pass is silent, because "allow" would skip the
// agent's own prompt. Only Claude Code is ever asked, so a question has one form.
func Reply(verdict ruling.Verdict, message string, stdout, stderr io.Writer) int {
	switch verdict {
	case ruling.Pass:
		return 0
	case ruling.Ask:
		question := map[string]map[string]string{"hookSpecificOutput": {
			"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": message,
		}}
		if json.NewEncoder(stdout).Encode(question) == nil {
			return 0
		}
	}
	fmt.Fprintln(stderr, message)
	return ExitDeny
}
