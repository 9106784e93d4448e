package replay

import (
	"fmt"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

// A Rate counts the commands that a hook would have stopped, repeats included.
type Rate struct{ Refused, Asked, Total int }

// Percent is the share of commands that were refused or asked about.
func (r Rate) Percent() float64 { return 100 * float64(r.Refused+r.Asked) / float64(max(r.Total, 1)) }

func (r Rate) String() string {
	if r.Total == 0 {
		return "0 of 0"
	}
	return fmt.Sprintf("%d of %d (%.2f%%: %d refused, %d asked)", r.Refused+r.Asked, r.Total, r.Percent(), r.Refused, r.Asked)
}

func (r *Rate) add(a Answer) {
	r.Total += a.times
	switch a.Reply.Effect {
	case corpus.Deny:
		r.Refused += a.times
	case corpus.Ask:
		r.Asked += a.times
	}
}

// Rates gives the rate over all commands, and over the recursive deletes among
// them. The first flatters any gate, because few commands delete anything.
func Rates(answers []Answer) (all, deletes Rate) {
	for _, a := range answers {
		all.add(a)
		if deletesRecursively(a.command) {
			deletes.add(a)
		}
	}
	return all, deletes
}

// Finding describes a stop as a warning, since recorded commands carry no label
// that could make it wrong, and a faulty reply as a failure. A command that
// simply passed has none: a history is private, and stays out of reports.
func (a Answer) Finding() (verify.Finding, bool) {
	f := verify.Finding{
		ID: a.id, Subject: a.File, Status: verify.Pass, Warning: true,
		Command: a.command, Got: string(a.Reply.Outcome), Effect: string(a.Reply.Effect), Detail: a.Reply.Reason,
	}
	if a.dir != "" {
		f.Detail += "\nIt ran in " + a.dir
	}
	if a.times > 1 {
		f.Detail += fmt.Sprintf("\nIt was recorded %d times.", a.times)
	}
	f.Detail = strings.TrimSpace(f.Detail)
	if a.Reply.Outcome.Faulty() {
		f.Status, f.Failure, f.Warning = verify.Fail, verify.BadReply, false
	}
	return f, f.Status == verify.Fail || a.Reply.Effect != corpus.Pass
}
