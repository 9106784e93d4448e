package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
)

// parseObject decodes into a map, because clients match keys exactly and a
// struct would not.
func parseObject(output string) (object, bool) {
	var reply object
	err := json.Unmarshal([]byte(output), &reply)
	return reply, err == nil && reply != nil
}

// readJSON reads an output that should be empty or one JSON object.
func readJSON(output string, decide func(object) reading) reading {
	if blank(output) {
		return neutral
	}
	reply, ok := parseObject(output)
	if !ok {
		return malformed("the output is not one JSON object, so the client ignores it: " + output)
	}
	r := decide(reply)
	if r == neutral && speaksAnotherDialect(reply) {
		return malformed("the decision is not in this client's dialect, so the client ignores it: " + output)
	}
	return r
}

func speaksAnotherDialect(reply object) bool {
	specific, _ := reply["hookSpecificOutput"].(object)
	return cmp.Or(text(reply, "decision"), text(reply, "permission"), text(reply, "permissionDecision"),
		text(specific, "permissionDecision")) != ""
}

func text(reply object, key string) string {
	s, _ := reply[key].(string)
	return s
}

// decision reads the three words that every dialect shares.
func decision(word any, reason string) reading {
	switch word {
	case nil:
		return neutral
	case "allow":
		return reading{Allow, corpus.Pass, reason}
	case "ask":
		return reading{Ask, corpus.Ask, reason}
	case "deny":
		return denied(reason)
	}
	return malformed(fmt.Sprintf("unknown decision %q", fmt.Sprint(word)))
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

func geminiDecision(reply object) reading {
	switch {
	case reply["continue"] == false:
		return denied(text(reply, "stopReason"))
	case reply["decision"] == "block":
		return denied(text(reply, "reason"))
	}
	return decision(reply["decision"], cmp.Or(text(reply, "reason"), text(reply, "systemMessage")))
}

func cursorDecision(reply object) reading {
	return decision(reply["permission"], cmp.Or(text(reply, "agent_message"), text(reply, "user_message")))
}

func copilotDecision(reply object) reading {
	return decision(reply["permissionDecision"], text(reply, "permissionDecisionReason"))
}
