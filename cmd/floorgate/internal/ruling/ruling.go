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

// The layers, in the order in which they are decided.
const (
	Floor    Layer = "floor" // no configuration changes it
	Policy   Layer = "policy"
	Confirm  Layer = "confirm"
	Tripwire Layer = "tripwire"
	Run      Layer = "run" // the floors of a supervised run
)

// A Lift says why a rule that matched lets a call through.
type Lift string

// The lifts.
const (
	Observed      Lift = "observe"      // the policy only observes
	Confirmation  Lift = "confirmation" // the operator ran floorgate confirm
	Token         Lift = "token"        // the command names a fresh ledger entry
	Trust         Lift = "trust"        // the operator trusts this variant on this machine
	NotApplicable Lift = "not_applicable"
)

// A Class is a kind of question.
type Class string

// The floor's questions.
const (
	Unresolved Class = "destructive_rm_unresolved" // a delete whose target is unknown
	Argument   Class = "destructive_argument"      // a refused command among another program's arguments
	Remote     Class = "destructive_remote"        // a refused command meant for another machine
	Untraced   Class = "destructive_untraced"      // a candidate that may reach something unknown
	Elsewhere  Class = "destructive_elsewhere"     // a delete outside the project, by a program with honest uses there
	Script     Class = "destructive_script"        // a refused command in a script on disk
)

// The questions of the layers above the floor.
const (
	ConfigWrite       Class = "executable_config_write" // a write to something that will run later
	GitConfirmation   Class = "git_confirmation"        // a git command that can lose history or work
	LastingLoss       Class = "lasting_loss"            // the loss of a project, a repository, a key or a tree's modes
	PolicyNotHonoured Class = "policy_not_honoured"     // a call that the policy might stop, if it were in force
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
	LiftedBy   Lift   // of a pass that would otherwise be stopped
	Why        string // a sentence, safe to print, that names the resolved target
	Instead    string // the way forward
}

// Lifted returns the pass that takes the place of a question or a refusal.
func (r Ruling) Lifted(by Lift) Ruling {
	r.Verdict, r.Class, r.LiftedBy = Pass, "", by
	return r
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

// maxPerRule bounds the rulings of one rule that [Add] keeps.
const maxPerRule = 100

// Add appends a ruling unless it is there already, or its rule has said enough.
func Add(rulings []Ruling, r Ruling) []Ruling {
	sameRule := 0
	for _, earlier := range rulings {
		if earlier.Rule == r.Rule {
			sameRule++
		}
		if earlier == r || sameRule == maxPerRule {
			return rulings
		}
	}
	return append(rulings, r)
}

// OrAsk follows advice that only makes the same command readable or guarded, so that it can be judged again.
const OrAsk = "\nOtherwise ask the user, and do not try it another way."
