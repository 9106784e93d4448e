package harness

import (
	"cmp"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// canAsk reports whether a question is sure to reach a person. The payload of claude -p is the same as that of a
// session in a terminal. Only the variables that Claude Code sets for its hooks tell them apart.
func canAsk(sender agents.Name, top object, host Host) bool {
	return sender == agents.Claude && slices.Contains([]string{"default", "acceptEdits", "plan"}, top.text("permission_mode")) &&
		host.Getenv("CLAUDE_CODE_SESSION_ATTENDED") != "0" && host.Getenv("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli"
}

// An Origin identifies a tool call. The gate may run twice for one call, and must tell that from a new call with the
// same text, so that a confirmation covers exactly one call. A field is empty if the agent does not send it.
type Origin struct {
	Session string // the conversation, or the part of it that the agent names
	Event   string // Cursor and Copilot can send one call as two events
	Call    string // the same for each hook that gets this event, and for no other call
}

func originOf(top object) Origin {
	return Origin{
		Session: cmp.Or(top.texts("generation_id", "session_id", "sessionId")...),
		Event:   top.text("hook_event_name"),
		Call:    cmp.Or(top.text("tool_use_id"), string(top["timestamp"])),
	}
}
