// Package ruling holds the types in which every layer states a decision. Each rule that matches gives a [Ruling], and
// the strictest ruling sets the [Verdict] on the call. An Ask is called a question, and a Deny a refusal.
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

// The layers. The floor is decided first, and the others are consulted only if it does not refuse.
const (
	Floor    Layer = "floor" // no configuration changes it
	Policy   Layer = "policy"
	Confirm  Layer = "confirm"
	Tripwire Layer = "tripwire"
	Run      Layer = "run" // the rules that hold only in a supervised run
)

// A Lift says why a rule that matched lets a call through.
type Lift string

// The lifts.
const (
	Observed     Lift = "observe"      // the policy only observes
	Confirmation Lift = "confirmation" // the operator ran floorgate confirm
	Token        Lift = "token"        // the command names a fresh ledger entry
	Trust        Lift = "trust"        // the operator trusts this variant on this machine
	// NotApplicable is for a rule of a supervised run that has nothing to check in this run.
	NotApplicable Lift = "not_applicable"
)

// A Class is a kind of question.
type Class string

// The floor's questions.
const (
	Unresolved Class = "destructive_rm_unresolved" // a delete whose target is unknown
	Argument   Class = "destructive_argument"      // a refused command among another program's arguments
	Remote     Class = "destructive_remote"        // a refused command meant for another machine
	Untraced   Class = "destructive_untraced"      // something looks destructive, and the gate cannot tell what it reaches or whether it runs
	Elsewhere  Class = "destructive_elsewhere"     // a delete outside the project, on Windows or by a program such as rsync
	Script     Class = "destructive_script"        // a refused command, or a delete outside the project, in a script on disk
)

// The questions of the layers above the floor.
const (
	ConfigWrite       Class = "executable_config_write" // a write to something that will run later
	GitConfirmation   Class = "git_confirmation"        // a git command that can lose history or work
	LastingLoss       Class = "lasting_loss"            // the loss of a project, a repository, a key or a whole tree's permissions
	PolicyNotHonoured Class = "policy_not_honoured"     // a call that the policy might stop, if it were in force
)

// Confidence says how well the command was understood. Receipts record it as parse_confidence.
type Confidence string

// The confidences.
const (
	Confirmed      Confidence = "guard_confirmed" // the command was parsed; nothing to do with floorgate confirm
	Reparsed       Confidence = "reparse"         // the ruling is about text for an inner shell, or about a script on disk
	Oversize       Confidence = "oversize"        // the command was too large to parse
	ParseFailed    Confidence = "guard_error"     // the parse failed or ran out of budget
	CandidateError Confidence = "candidate_error" // the gate itself failed, or the payload was bad
)

// GateError is the rule of a refusal that the gate's own failure caused.
const GateError = "gate_error"

// A Ruling is one rule's decision about one part of a tool call.
type Ruling struct {
	Layer      Layer
	Rule       string // on the floor, the shape
	Verdict    Verdict
	Class      Class // set only for a question
	Confidence Confidence
	LiftedBy   Lift   // set only for a pass that would otherwise have been stopped
	Why        string // a sentence, safe to print, that names the resolved target
	Instead    string // advice on what to do next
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

// Add appends a ruling, unless it is there already or its rule has maxPerRule rulings.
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

// OrAsk is appended to advice that says how to rewrite a command, so that the agent does not look for a way around the
// gate if the advice does not help.
const OrAsk = "\nOtherwise ask the user, and do not try it another way."
