package probe

import (
	"fmt"
	"maps"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
)

// Codex is the Codex CLI.
const Codex Harness = "codex"

var codexDialect = dialect{name: Codex, payload: Call.codexPayload, read: readCodex, projectFrom: Call.start}

func (c Call) codexPayload() object {
	payload := c.claudePayload()
	payload["turn_id"], payload["model"] = sessionID, modelName
	return payload
}

func readCodex(e Exit) reading {
	switch {
	case e.Code == 0:
		return readJSON(e.Stdout, codexDecision)
	case e.Code != 2:
		return crashed(e, corpus.Pass)
	case blank(e.Stderr):
		return malformed("Codex ignores exit code 2 without a reason on standard error")
	}
	return denied(e.Stderr)
}

var codexKeys = []string{"continue", "stopReason", "suppressOutput", "systemMessage", "decision", "reason", "hookSpecificOutput"}

// codexDecision is Claude's, read more strictly and without questions.
func codexDecision(reply object) reading {
	for _, key := range slices.Sorted(maps.Keys(reply)) {
		if !slices.Contains(codexKeys, key) {
			return malformed(fmt.Sprintf("Codex ignores a reply with the unknown key %q", key))
		}
	}
	r := claudeDecision(reply)
	switch {
	case r.outcome == Deny && blank(r.reason):
		return malformed("Codex ignores a refusal without a reason")
	case r.outcome == Ask:
		r.effect = corpus.Pass
	}
	return r
}
