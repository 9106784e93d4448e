package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

const (
	// maxReasons is how many rulings of one rule a message lists for an outright refusal.
	maxReasons = 4
	// maxQuestions is how many questions one answer may approve. It is below the number of rulings that the layers
	// keep, so a prompt within it has left none out.
	maxQuestions = 99
)

// rulingsToShow returns the questions and refusals that a message lists. If the user can approve the call, or the
// message says how to get it through, it lists them all.
func (d Decision) rulingsToShow() []ruling.Ruling {
	var stops []ruling.Ruling
	count, named := map[string]int{}, map[[2]string]bool{}
	answerable := d.Verdict == ruling.Ask || d.confirmation != ""
	for _, r := range d.Rulings {
		if id := [2]string{r.Rule, r.Why}; r.Verdict != ruling.Pass && !named[id] && (answerable || count[r.Rule] < maxReasons) {
			stops, named[id] = append(stops, r), true
			count[r.Rule]++
		}
	}
	return stops
}

// hasTooManyQuestions reports whether a prompt could not name all that a yes would approve.
func (d Decision) hasTooManyQuestions() bool {
	questions := 0
	for _, r := range d.Rulings {
		if isQuestion(r) {
			questions++
		}
	}
	return questions > maxQuestions
}

// Message tells the agent each rule, its resolved target and all that is needed to go on. It is empty for
// a pass.
func (d Decision) Message() string {
	if d.Verdict == ruling.Pass {
		return ""
	}
	var lines []string
	for _, r := range d.rulingsToShow() {
		action := "refused"
		if v, _ := d.outcome(r); v == ruling.Ask {
			action = "questioned"
		}
		lines = append(lines, fmt.Sprintf("floorgate: %s by %s: %s.", action, r.Rule, r.Why))
	}
	if d.Escalated && d.hasTooManyQuestions() {
		lines = append(lines, "The command raises too many questions for each to be shown, so it is refused. Split it.")
	} else if d.Escalated || !d.canAsk && d.confirmation != "" && slices.ContainsFunc(d.Rulings, isQuestion) {
		lines = append(lines, "This is a question for the user, but nobody can be asked here, so it is refused.")
	}
	if d.confirmation != "" {
		lines = append(lines, d.confirmation)
	}
	lines = append(lines, d.Advice()...)
	if d.Policy == gateconfig.Stale || d.Policy == gateconfig.Forged || d.Policy == gateconfig.Malformed {
		lines = append(lines, "The policy is "+string(d.Policy)+", so the defaults apply. floorgate policy show says why.")
	}
	return strings.Join(lines, "\n")
}

func isQuestion(r ruling.Ruling) bool { return r.Verdict == ruling.Ask }

// Advice returns what the rulings advise doing next, without repeats.
func (d Decision) Advice() []string {
	var advice []string
	for _, r := range d.rulingsToShow() {
		if !slices.Contains(advice, r.Instead) {
			advice = append(advice, r.Instead)
		}
	}
	return advice
}

// Receipts returns one receipt for each layer that decided something, with that layer's own verdict. The
// receipt of the layer that decided the call is last.
func (d Decision) Receipts(caller agents.Name) []receipt.Receipt {
	var receipts []receipt.Receipt
	for _, r := range d.Rulings {
		if slices.ContainsFunc(receipts, func(made receipt.Receipt) bool { return made.Layer == string(r.Layer) }) {
			continue
		}
		verdict, escalated := d.outcome(r)
		made := receipt.Receipt{
			Layer: string(r.Layer), Verdict: verdict.String(), Class: string(r.Class), Escalated: escalated,
			LiftedBy: string(r.LiftedBy), Confidence: string(r.Confidence), Harness: string(caller),
		}
		if r.Layer != ruling.Floor {
			made.Rule, made.Policy = r.Rule, string(d.Policy)
		} else if r.Rule != ruling.GateError {
			made.Shape = r.Rule
		}
		receipts = append(receipts, made)
	}
	slices.Reverse(receipts)
	return receipts
}
