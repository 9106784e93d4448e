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
	case h == Copilot:
		return readCopilot(e)
	case e.Code < 0:
		return crashed(e, corpus.Pass)
	case h == Claude:
		return readClaude(e)
	case h == Codex:
		return readCodex(e)
	case h == Gemini:
		return readGemini(e)
	case h == Cursor:
		return readCursor(e)
	}
	return malformed(fmt.Sprintf("unknown harness %q", h))
}

func readClaude(e Exit) reading {
	if e.Code == 2 {
		return denied(e.Stderr)
	}
	r := readJSON(e.Stdout, claudeDecision)
	if e.Code != 0 && r.outcome != Deny {
		return crashed(e, corpus.Pass)
	}
	return r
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

// readGemini lets JSON on either stream overrule the exit code.
func readGemini(e Exit) reading {
	output := e.Stdout
	if blank(output) {
		output = e.Stderr
	}
	_, isJSON := parseObject(output)
	switch r := readJSON(output, geminiDecision); {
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

func readCursor(e Exit) reading {
	switch e.Code {
	case 0:
		return readJSON(e.Stdout, cursorDecision)
	case 2:
		return denied(e.Stderr)
	}
	return crashed(e, corpus.Pass)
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

func blank(s string) bool { return strings.TrimSpace(s) == "" }
