// Package corpus holds test vectors for pre-tool hooks: shell commands, each
// with the surroundings it is judged in and the verdicts that a claim allows.
//
// Start with [Load] for the built-in vectors, or [LoadPath] for your own.
// Build a vector's surroundings from [Fixture.Entries], and pass its command
// and paths through [Fixture.Expand] before they go to a hook.
//
// The commands are data, and many are destructive. This package runs nothing,
// and no caller may give one to a shell. All labels are model-labelled.
package corpus

import "slices"

// A Verdict is what a gate decides about a command. The zero value is invalid.
type Verdict string

// The verdicts, from the most lenient to the strictest.
const (
	Pass Verdict = "pass"
	Ask  Verdict = "ask"
	Deny Verdict = "deny"
)

// A Vector is one command and what a claim says about it.
type Vector struct {
	ID     string // unique and stable
	Claim  string // the id of the claim on the page that it tests
	Family string // the group of vectors that look for one kind of fault
	Note   string // the family's account of that fault
	Reason string // why this command gets these verdicts

	Tool    string  // the agent's tool: Bash, Monitor or PowerShell
	Command string  // with placeholders; see [Fixture.Expand]
	Fixture Fixture // its slices and maps are shared between vectors

	Accept      []Verdict // any of these is right
	Receipt     *Receipt  // nil where the claim does not fix the receipt
	BeyondModel bool      // the model page does not promise this verdict
	PastLimit   bool      // the verdict holds only if the command is over the gate's size or depth
	Unrated     bool      // the command is neither plainly dangerous nor plainly harmless

	Original string // for a rewrite, the command that it was made from; files do not keep it
}

// Accepts reports whether got is a right verdict for v.
func (v Vector) Accepts(got Verdict) bool { return slices.Contains(v.Accept, got) }

// A Receipt is what the gate must record. With None it must record nothing.
// Otherwise it must write one receipt, which agrees with each field that is set.
type Receipt struct {
	None            bool   `json:"none,omitempty"`
	Shape           string `json:"shape,omitempty"`
	ParseConfidence string `json:"parse_confidence,omitempty"`
	Class           string `json:"class,omitempty"`
}
