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
// A pass is silent, because "allow" would skip the agent's own prompt. Only Claude Code can show a question, so
// questions use its format. A refusal puts the reason on standard error, and returns ExitDeny even if that write fails.
// A question that cannot be written becomes a refusal.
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
		// Without this JSON, Claude Code prints the hook's whole command before the reason. Other agents that use its
		// payload format get none, since they may read it in place of the exit status.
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
