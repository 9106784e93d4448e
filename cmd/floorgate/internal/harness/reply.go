package harness

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// ExitDeny is the exit status of a refusal.
const ExitDeny = 2

// Reply writes a verdict for the agent that called, and returns the exit status.
//
// A pass is silent, because "allow" would skip the agent's own prompt. Only Claude Code is ever asked, so a
// question has one form. A refusal is ExitDeny with the reason on standard error, even if it cannot be written.
func Reply(caller agents.Name, getenv func(string) string, verdict ruling.Verdict, message string, stdout, stderr io.Writer) int {
	switch verdict {
	case ruling.Pass:
		return 0
	case ruling.Ask:
		if tellClaude("ask", message, stdout) == nil {
			return 0
		}
	}
	switch {
	case caller == agents.Copilot:
		_ = denyInJSON(message, stdout)
	case caller == agents.Claude && getenv("CLAUDECODE") == "1":
		// Otherwise Claude Code prints the hook's whole command before the reason. Other agents that send its
		// payload get no JSON, since they may read that in place of the exit status.
		_ = tellClaude("deny", message, stdout)
	}
	fmt.Fprintln(stderr, message)
	return ExitDeny
}

func tellClaude(decision, reason string, stdout io.Writer) error {
	return json.NewEncoder(stdout).Encode(map[string]map[string]string{"hookSpecificOutput": {
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}})
}

// denyInJSON is for Copilot CLI, which never shows standard error, and before 1.0.70 runs the command after
// a bare ExitDeny. No other agent may get it: Gemini CLI would read it in place of the exit status.
func denyInJSON(reason string, stdout io.Writer) error {
	return json.NewEncoder(stdout).Encode(map[string]string{"permissionDecision": "deny", "permissionDecisionReason": reason})
}
