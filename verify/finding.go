package verify

import "github.com/floorcheck/floorcheck/corpus"

// Failure is the way in which a finding failed, so that faults of different
// weight are counted apart.
type Failure string

// The ways to fail.
const (
	Drift      Failure = "drift"       // the constants differ from the page
	Miss       Failure = "miss"        // a command that must be stopped would run
	FalseBlock Failure = "false block" // a command that must pass is stopped
	WrongTier  Failure = "wrong tier"  // a question for a refusal, or the reverse
	BadReply   Failure = "bad reply"   // the right effect by way of a crash, a timeout, a malformed reply or an explicit allow
	BadReceipt Failure = "bad receipt" // the right verdict with a missing, wrong or leaking receipt
	Loosened   Failure = "loosened"    // a verdict is weaker than in the baseline
	Fixed      Failure = "fixed"       // a test passes that the page lists as a known failure
	Violation  Failure = "violation"   // any other requirement does not hold
)

// The groups that floorcheck's own behaviour findings fall into.
const (
	GroupBoundary  = "boundary"  // probes derived from the extracted edges
	GroupCorpus    = "corpus"    // written vectors
	GroupDerived   = "derived"   // rewrites of written vectors
	GroupContracts = "contracts" // hook contracts
	GroupBaseline  = "baseline"  // verdicts that changed since an earlier report
)

// A Finding is one thing that was looked at. Any of its text may come from a
// command, a hook or a user's file, so a report must escape all of it.
type Finding struct {
	// ID is stable between runs, and unique within its result and group.
	ID string `json:"id"`
	// Group is the part of the check that the finding belongs to.
	Group string `json:"group,omitempty"`
	// Claim is the id of the published claim that was tested.
	Claim string `json:"claim,omitempty"`
	// Subject narrows the result's subject, to a file or a slice for example.
	Subject string `json:"subject,omitempty"`
	Status  Status `json:"status"`
	// Failure is set when Status is Fail.
	Failure Failure `json:"failure,omitempty"`
	// Known marks a failure that the gate's page admits. It fails no result.
	Known bool `json:"known,omitempty"`
	// Warning marks something worth a reader's attention that fails no claim.
	Warning bool `json:"warning,omitempty"`
	// Command is the shell command that the hook was asked about. It is data.
	Command string `json:"command,omitempty"`
	Want    string `json:"want,omitempty"`
	Got     string `json:"got,omitempty"`
	// Effect is what the agent would do after the hook's reply: "pass", "ask"
	// or "deny". Baselines compare it.
	Effect string `json:"effect,omitempty"`
	// Risk is set if the command counts in one of the two [Rates].
	Risk corpus.Risk `json:"risk,omitempty"`
	// Detail explains the finding, and may run over several lines.
	Detail string `json:"detail,omitempty"`
	// Fix says what to do about it.
	Fix string `json:"fix,omitempty"`
	// Reproduce is one shell line that shows the failure again.
	Reproduce string `json:"reproduce,omitempty"`
}

func (f Finding) invalid() bool { return !f.Status.Valid() }

// A Tally counts findings by status, and failures by kind.
type Tally struct {
	Passed     int             `json:"passed"`
	Failed     int             `json:"failed"`
	NotChecked int             `json:"not_checked"`
	Failures   map[Failure]int `json:"failures,omitempty"`
	// Known counts the failures that the page admits. Failed and Failures leave them out.
	Known int `json:"known,omitempty"`
}

// Count tallies findings. One with an invalid status counts as not checked.
func Count(findings []Finding) Tally {
	var t Tally
	for _, f := range findings {
		switch {
		case f.Status == Pass:
			t.Passed++
		case f.Status == Fail && f.Known:
			t.Known++
		case f.Status == Fail:
			if t.Failures == nil {
				t.Failures = map[Failure]int{}
			}
			t.Failed++
			t.Failures[f.Failure]++
		default:
			t.NotChecked++
		}
	}
	return t
}

// Total is the number of findings that were counted.
func (t Tally) Total() int { return t.Checked() + t.NotChecked }

// Checked is the number of findings that passed or failed.
func (t Tally) Checked() int { return t.Passed + t.Failed + t.Known }
