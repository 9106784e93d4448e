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

// howToResolve is the way forward from the one question that is common and cannot be confirmed.
const howToResolve = "No confirmation lifts it, but the same delete passes once the gate can see that its target is safe. Use two calls:\n" +
	"1. Print the target and delete nothing, as with echo \"$DIR\" or the command that lists the paths.\n" +
	"2. Delete the paths that it printed, each written out in full, with no variable and no $(...)."

// Settle handles questions where the agent shows no prompt. If the operator has confirmed this call, they count as
// answered. Otherwise it stores a request for floorgate confirm. A confirmation is spent only if the call then goes through.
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
		d.confirmation = "It cannot be left for the user to confirm: " + word.Show(err.Error()) + "."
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
	// As JSON stores them, so that a stored request still has its id.
	r.Call, r.Dir = strings.ToValidUTF8(r.Call, "\uFFFD"), strings.ToValidUTF8(r.Dir, "\uFFFD")
	return r
}
