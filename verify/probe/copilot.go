package probe

import (
	"cmp"

	"github.com/floorcheck/floorcheck/corpus"
)

// Copilot is GitHub Copilot CLI, from version 1.0.70 on.
const Copilot Harness = "copilot"

var copilotDialect = dialect{
	name: Copilot, payload: Call.copilotPayload, read: readCopilot,
	projectVariables: []string{"COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
	projectFrom:      Call.dir, // its documentation promises a hook no other folder
}

func (c Call) copilotPayload() object {
	return object{
		"sessionId": sessionID, "timestamp": 1767225600000 + int64(c.Earlier), "cwd": c.dir(),
		"toolName": cmp.Or(c.Tool, "bash"), "toolArgs": string(encode(object{"command": c.Command})),
	}
}

func readCopilot(e Exit) reading {
	switch r := readJSON(e.Stdout, copilotDecision); {
	case e.Code == 0, e.Code > 0 && r.outcome == Deny:
		return r
	case e.Code == 2:
		return denied(e.Stderr)
	}
	return crashed(e, corpus.Deny)
}

func copilotDecision(reply object) reading {
	return decision(reply["permissionDecision"], text(reply, "permissionDecisionReason"))
}
