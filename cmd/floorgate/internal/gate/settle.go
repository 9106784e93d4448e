package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// howToResolve is the advice for a delete whose target is unknown. That question is common, and floorgate confirm
// cannot answer it.
const howToResolve = "No confirmation lifts it, but the same delete passes once the gate can see that its target is safe. Use two calls:\n" +
	"1. Print the target and delete nothing, as with echo \"$DIR\" or the command that lists the paths.\n" +
	"2. Delete the paths that it printed, each written out in full, with no variable and no $(...)."

// Settle deals with questions when the agent cannot show a prompt. If the user has approved this call with floorgate
// confirm, they count as answered. Otherwise it stores a request for that command, and the call stays refused. A
// confirmation is used up only if the call then goes through.
func (g *Gate) Settle(req harness.Request, d Decision) Decision {
	questions := d.confirmable()
	if d.Escalated && slices.ContainsFunc(d.Rulings, func(r ruling.Ruling) bool { return r.Class == ruling.Unresolved }) {
		d.confirmation = howToResolve
	}
	if g.Layers == nil || req.CanAsk || len(questions) == 0 || d.hasTooManyQuestions() {
		return d
	}
	store, now, request := g.Layers.Confirmations, g.Layers.Now(), requestOf(req, questions)
	confirmed := d.confirmed()
	switch {
	case confirmed.Verdict == ruling.Pass && store.Spend(request, req.Origin, now):
		return confirmed
	case confirmed.Verdict != ruling.Pass && store.Granted(request, now):
		confirmed.confirmation = "The user has confirmed this call. The confirmation is kept until the call goes through, but it does not lift the refusal above."
		return confirmed
	}
	if err := store.Offer(request, now); err != nil {
		d.confirmation = "The request for the user's confirmation could not be saved: " + word.Show(err.Error()) + "."
	} else {
		d.confirmation = fmt.Sprintf("The user can allow it once by running this in a terminal of their own: floorgate confirm %s\n"+
			"Then repeat the call unchanged, in the same folder, within %.0f minutes.", request.ID(), confirm.Lifetime.Minutes())
	}
	return d
}

// confirmable returns the questions of a decision, or none if a confirmation could not get the call through.
func (d Decision) confirmable() []string {
	var questions []string
	for _, r := range d.Rulings {
		switch {
		case r.Verdict == ruling.Pass || r.Layer == ruling.Tripwire: // the tripwire has an approval of its own
		case r.Verdict == ruling.Ask && slices.Contains([]ruling.Class{ruling.ConfigWrite, ruling.GitConfirmation, ruling.LastingLoss, ruling.PolicyNotHonoured, ruling.Argument, ruling.Remote, ruling.Elsewhere, ruling.Script}, r.Class):
			questions = append(questions, r.Rule+": "+r.Why)
		default:
			return nil
		}
	}
	return questions
}

// confirmed returns the decision with its questions answered.
func (d Decision) confirmed() Decision {
	d.Rulings = slices.Clone(d.Rulings)
	for i, r := range d.Rulings {
		if r.Verdict == ruling.Ask {
			d.Rulings[i] = r.Lifted(ruling.Confirmation)
		}
	}
	return d.concluded()
}

func requestOf(req harness.Request, questions []string) confirm.Request {
	r := confirm.Request{Tool: "shell command", Call: tripwire.WithoutToken(req.Command), Dir: req.Dir, Questions: questions}
	switch req.Tool {
	case harness.PowerShell:
		r.Tool = "PowerShell command"
	case harness.FileWrite:
		r.Tool, r.Call = "write to files, with any content", strings.Join(req.Paths, "\n")
	}
	// JSON replaces invalid UTF-8. Doing so here too gives the request the same id before and after it is stored.
	r.Call, r.Dir = strings.ToValidUTF8(r.Call, "\uFFFD"), strings.ToValidUTF8(r.Dir, "\uFFFD")
	return r
}
