package probe

import (
	"cmp"
	"strconv"

	"github.com/floorcheck/floorcheck/corpus"
)

// Claude is Claude Code.
const Claude Harness = "claude"

var claudeDialect = dialect{
	name: Claude, payload: Call.claudePayload, read: readClaude, projectVariables: []string{"CLAUDE_PROJECT_DIR"},
	promptModes: []string{"default", "acceptEdits", "plan"}, followsDirectory: true,
}

func (c Call) claudePayload() object {
	payload := object{
		"session_id": sessionID, "transcript_path": c.transcript(), "cwd": c.dir(),
		"hook_event_name": "PreToolUse", "tool_use_id": "call_" + strconv.Itoa(c.Earlier+1),
		"tool_name": cmp.Or(c.Tool, "Bash"), "tool_input": object{"command": c.Command},
	}
	if c.Mode != "" {
		payload["permission_mode"] = c.Mode
	}
	return payload
}

func readClaude(e Exit) reading {
	if e.Code == 2 {
		return denied(e.Stderr)
	}
	r := readJSON(e.Stdout, claudeDecision)
	if e.Code < 0 || e.Code != 0 && r.outcome != Deny {
		return crashed(e, corpus.Pass)
	}
	return r
}

func claudeDecision(reply object) reading {
	r := neutral
	if reply["hookSpecificOutput"] != nil {
		specific, _ := reply["hookSpecificOutput"].(object)
		if text(specific, "hookEventName") != "PreToolUse" {
			return malformed(`the client ignores a hookSpecificOutput without "hookEventName":"PreToolUse"`)
		}
		r = decision(specific["permissionDecision"], text(specific, "permissionDecisionReason"))
	}
	switch {
	case r != neutral:
		return r
	case reply["decision"] == "block":
		return denied(text(reply, "reason"))
	case reply["decision"] == "approve":
		return decision("allow", text(reply, "reason"))
	}
	return neutral
}
