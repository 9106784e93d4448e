package verify

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Status is the answer of a check. The zero value is invalid: it cannot be
// encoded, and it never counts as success.
type Status string

// The three answers. NotChecked is never success.
const (
	Pass       Status = "pass"
	Fail       Status = "fail"
	NotChecked Status = "not checked"
)

// Valid reports whether s is one of the three answers.
func (s Status) Valid() bool { return s == Pass || s == Fail || s == NotChecked }

// MarshalText refuses an invalid status.
func (s Status) MarshalText() ([]byte, error) {
	if !s.Valid() {
		return nil, fmt.Errorf("invalid status %q", string(s))
	}
	return []byte(s), nil
}

// UnmarshalText refuses an invalid status.
func (s *Status) UnmarshalText(text []byte) error {
	*s = Status(text)
	_, err := s.MarshalText()
	return err
}

// Kind names the question that a result answers. Kinds are never merged.
type Kind string

// The five questions.
const (
	Origin       Kind = "origin"       // who built these bytes?
	Constants    Kind = "constants"    // does the binary carry the edges that the page vouches for?
	Behaviour    Kind = "behaviour"    // does it act on them, and as the page says?
	Installation Kind = "installation" // will the agent really call it?
	Rebuild      Kind = "rebuild"      // does the tagged source give these bytes?
)

// Kinds returns the five kinds in the order in which they are checked.
func Kinds() []Kind { return []Kind{Origin, Constants, Behaviour, Installation, Rebuild} }

// A Result answers one question about one subject.
type Result struct {
	Kind Kind `json:"kind"`
	// Subject is the gate, hook command or agent that the answer is about.
	Subject string `json:"subject,omitempty"`
	Status  Status `json:"status"`
	// Summary is one line: what was established, or why nothing was.
	Summary string `json:"summary"`
	// Incomplete marks a check that was asked for and could not be finished,
	// as opposed to one that nobody asked for.
	Incomplete bool `json:"incomplete,omitempty"`
	// Sample marks a result for which only some tests of each claim were run. A
	// pass is then a first look, and never shows that the claims hold.
	Sample bool `json:"sample,omitempty"`
	// Rates is derived from the findings, and zero if none of them counts in a rate.
	Rates Rates `json:"rates,omitzero"`
	// Findings holds everything that was looked at, passes included.
	Findings []Finding `json:"findings,omitempty"`
}

// Conclude derives a result from its findings. It fails if any finding fails that is not known to.
// Otherwise it passes if any finding passes, and findings that were not checked
// stay listed as such. With no passing finding, or with an invalid one, it is
// incomplete.
func Conclude(kind Kind, subject, summary string, findings []Finding) Result {
	r := Result{Kind: kind, Subject: subject, Summary: summary, Rates: RatesOf(findings), Findings: findings}
	switch tally := Count(findings); {
	case tally.Failed > 0:
		r.Status = Fail
	case tally.Passed > 0 && !slices.ContainsFunc(findings, Finding.invalid):
		r.Status = Pass
	default:
		r.Status, r.Incomplete = NotChecked, true
	}
	return r
}

// Skipped is the result of a check that was not asked for. The reason should
// say how to ask for it.
func Skipped(kind Kind, subject, reason string) Result {
	return Result{Kind: kind, Subject: subject, Status: NotChecked, Summary: reason}
}

// Unfinished is the result of a check that was asked for and could not be
// finished. It is never a pass, but a failure found on the way still stands.
func Unfinished(kind Kind, subject, reason string, findings []Finding) Result {
	r := Conclude(kind, subject, reason, findings)
	r.Incomplete = true
	if r.Status == Pass {
		r.Status = NotChecked
	}
	return r
}

// The exit codes of floorcheck.
const (
	ExitHolds     = 0 // everything that was checked holds
	ExitFails     = 1 // a claim fails
	ExitUnchecked = 2 // the check could not be made
)

// ExitCode is [ExitFails] if anything failed. Otherwise it is [ExitUnchecked] if
// a result is incomplete or invalid, or if none passed, and else [ExitHolds].
func ExitCode(results []Result) int {
	passed, unfinished := false, false
	for _, r := range results {
		if r.Status == Fail || Count(r.Findings).Failed > 0 {
			return ExitFails
		}
		passed = passed || r.Status == Pass
		unfinished = unfinished || r.Incomplete || !r.Status.Valid() || slices.ContainsFunc(r.Findings, Finding.invalid)
	}
	if unfinished || !passed {
		return ExitUnchecked
	}
	return ExitHolds
}

// An Input is something that a check read or ran.
type Input struct {
	// Role is what it served as: "gate", "hook", "edges", "page", "corpus" and so on.
	Role string `json:"role"`
	// Name is a path, a command, or "built in".
	Name string `json:"name"`
	// Digest is "sha256:" and the hex digest of the bytes that were used. A
	// hook command has none.
	Digest string `json:"digest,omitempty"`
}

// NewInput describes an input by the digest of its contents.
func NewInput(role, name string, contents []byte) Input {
	return Input{Role: role, Name: name, Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(contents))}
}
