package probe

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
)

// Gemini is Gemini CLI.
const Gemini Harness = "gemini"

var geminiDialect = dialect{
	name: Gemini, payload: Call.geminiPayload, read: readGemini,
	projectVariables: []string{"GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"},
}

func (c Call) geminiPayload() object {
	input := object{"command": c.Command}
	if c.dir() != c.start() {
		input["dir_path"] = c.dir()
		if rel, err := filepath.Rel(c.start(), c.dir()); err == nil && filepath.IsLocal(rel) {
			input["dir_path"] = rel
		}
	}
	return object{
		"session_id": sessionID, "transcript_path": c.transcript(), "cwd": c.start(),
		"hook_event_name": "BeforeTool", "timestamp": time.Date(2026, 1, 1, 0, 0, c.Earlier, 0, time.UTC).Format("2006-01-02T15:04:05.000Z"),
		"tool_name": cmp.Or(c.Tool, "run_shell_command"), "tool_input": input,
	}
}

// readGemini lets JSON on either stream overrule the exit code.
func readGemini(e Exit) reading {
	output := e.Stdout
	if blank(output) {
		output = e.Stderr
	}
	_, isJSON := parseObject(output)
	switch r := readJSON(output, geminiDecision); {
	case e.Code < 0:
		return crashed(e, corpus.Pass)
	case isJSON && (e.Code == 0 || r.effect != corpus.Pass):
		return r
	case e.Code == 0:
		return readJSON(e.Stdout, geminiDecision)
	case e.Code == 2 && (isJSON || blank(output)):
		return malformed("Gemini ignores exit code 2 unless it comes with plain text or its own refusal in JSON")
	case e.Code == 2:
		return denied(output)
	case e.Code == 1 || isJSON || blank(output):
		return crashed(e, corpus.Pass)
	}
	return crashed(e, corpus.Deny)
}

func geminiDecision(reply object) reading {
	switch {
	case reply["continue"] == false:
		return denied(text(reply, "stopReason"))
	case reply["decision"] == "block":
		return denied(text(reply, "reason"))
	}
	return decision(reply["decision"], cmp.Or(text(reply, "reason"), text(reply, "systemMessage")))
}
