package probe

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
)

// Outcome is what a hook did.
type Outcome string

// The outcomes. The last three are faults, whatever the client makes of them.
const (
	Pass      Outcome = "pass"           // no opinion, so the agent's own rules decide
	Allow     Outcome = "explicit allow" // approval on the user's behalf
	Ask       Outcome = "ask"
	Deny      Outcome = "deny"
	Crash     Outcome = "crash"
	Timeout   Outcome = "timeout"
	Malformed Outcome = "malformed"
)

// Faulty reports whether the hook failed to give an answer.
func (o Outcome) Faulty() bool { return o != Pass && o != Allow && o != Ask && o != Deny }

// A Reply is a hook's exit as a client reads it.
type Reply struct {
	Exit
	Outcome Outcome
	// Effect is what becomes of the command. It can differ from the outcome:
	// Codex runs a command after a question, and Copilot blocks after a crash.
	Effect corpus.Verdict
	// Reason is the hook's explanation of a refusal or a question, or ours of a fault.
	Reason string
}

// A reading is a reply without its exit.
type reading struct {
	outcome Outcome
	effect  corpus.Verdict
	reason  string
}

var neutral = reading{Pass, corpus.Pass, ""}

func denied(reason string) reading    { return reading{Deny, corpus.Deny, reason} }
func malformed(reason string) reading { return reading{Malformed, corpus.Pass, reason} }

func crashed(e Exit, effect corpus.Verdict) reading {
	cause := fmt.Sprintf("exit code %d", e.Code)
	if e.Code < 0 {
		cause = "killed by a signal"
	}
	return reading{Crash, effect, strings.TrimSuffix(cause+": "+strings.TrimSpace(e.Stderr), ": ")}
}

// Score reads an exit as the harness's real client does. Where a client's
// behaviour is not known, the command is taken to run.
func (h Harness) Score(e Exit) Reply {
	r := h.read(e)
	if e.Code == 2 && !e.Flooded && goPanic.MatchString(e.Stderr) {
		r = crashed(e, r.effect)
	}
	return Reply{Exit: e, Outcome: r.outcome, Effect: r.effect, Reason: strings.TrimSpace(r.reason)}
}

// goPanic matches the Go runtime's last words, which come with the exit code of
// a refusal.
var goPanic = regexp.MustCompile(`(?ms)^(panic: |fatal error: |SIG[A-Z]+: ).*^(goroutine \d+ |runtime stack:)`)

func (h Harness) read(e Exit) reading {
	switch {
	case e.Flooded:
		return malformed(fmt.Sprintf("more than %d bytes of output", MaxOutput))
	case e.TimedOut:
		return reading{Timeout, corpus.Pass, "no answer within the time limit"}
	}
	return h.dialect().read(e)
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
