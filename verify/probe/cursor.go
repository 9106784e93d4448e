package probe

import (
	"cmp"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
)

// Cursor is the Cursor editor and its command line.
const Cursor Harness = "cursor"

var cursorDialect = dialect{
	name: Cursor, payload: Call.cursorPayload, read: readCursor,
	projectVariables: []string{"CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"}, hereDocument: true,
}

func (c Call) cursorPayload() object {
	roots := []string{}
	if c.Project != "" {
		roots = append(roots, c.Project)
	}
	if c.Added != "" {
		roots = append(roots, c.Added)
	}
	return object{
		"conversation_id": sessionID, "generation_id": sessionID, "model": modelName,
		"hook_event_name": "beforeShellExecution", "cursor_version": "3.9.16", "workspace_roots": roots,
		"user_email": nil, "transcript_path": nil, "command": c.Command, "cwd": c.dir(), "sandbox": false,
	}
}

func readCursor(e Exit) reading {
	_, isJSON := parseObject(e.Stdout)
	switch {
	case e.Code == 2:
		return denied(cmp.Or(e.Stderr, e.Stdout))
	case e.Code != 0:
		return crashed(e, corpus.Pass)
	case !isJSON && !blank(e.Stdout) && !strings.Contains(e.Stdout, "{"):
		return reading{Malformed, corpus.Deny, "Cursor stops a command when the hook's output is not JSON: " + e.Stdout}
	}
	return readJSON(e.Stdout, cursorDecision)
}

func cursorDecision(reply object) reading {
	return decision(reply["permission"], cmp.Or(text(reply, "agent_message"), text(reply, "user_message")))
}
