// Package ruling holds the words in which every layer states a decision.
package ruling

// A Verdict is what happens to a tool call. A greater one is stricter, and the zero value is invalid.
type Verdict uint8

// The verdicts.
const (
	Pass Verdict = iota + 1
	Ask
	Deny
)

func (v Verdict) String() string { return [...]string{"invalid", "pass", "ask", "deny"}[v] }

// A Layer is one of the gate's sets of rules.
type Layer string

// Floor is the layer that no configuration changes.
const Floor Layer = "floor"

// A Class is a kind of question.
type Class string

// The floor's questions.
const (
	Unresolved Class = "destructive_rm_unresolved" // a delete whose target is unknown
	Argument   Class = "destructive_argument"      // a refused command among another program's arguments
	Remote     Class = "destructive_remote"        // a refused command meant for another machine
	Untraced   Class = "destructive_untraced"      // a candidate that may reach something unknown
)

// Confidence says how the parse led to a verdict.
type Confidence string

// The confidences.
const (
	Confirmed      Confidence = "guard_confirmed"
	Reparsed       Confidence = "reparse"
	Oversize       Confidence = "oversize"
	ParseFailed    Confidence = "guard_error"
	CandidateError Confidence = "candidate_error"
)

// GateError is the rule of a refusal that the gate's own failure caused.
const GateError = "gate_error"

// A Ruling is one rule's decision about one part of a tool call.
type Ruling struct {
	Layer      Layer
	Rule       string // on the floor, the shape
	Verdict    Verdict
	Class      Class // of a question
	Confidence Confidence
	Why        string // a sentence, safe to print, that names the resolved target
	Instead    string // the way forward
}

// Strictest returns the first of the strictest rulings, and false if there are none.
func Strictest(rulings []Ruling) (Ruling, bool) {
	var worst Ruling
	for _, r := range rulings {
		if r.Verdict > worst.Verdict {
			worst = r
		}
	}
	return worst, len(rulings) > 0
}
