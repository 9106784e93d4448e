package probe

import (
	"cmp"
	"encoding/json"
	"fmt"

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
