package check

import (
	"fmt"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

const (
	groupHabits = "habits"
	habitPrefix = "habit."
)

// foldHabits turns each habit of the protocol into one finding. The vectors that
// showed it had the right effect, and pass.
func (t Trial) foldHabits(findings []verify.Finding) []verify.Finding {
	var habits []verify.Finding
	times := map[string]int{}
	for i, f := range findings {
		if !t.isHabit(f) {
			continue
		}
		if times[f.Got]++; times[f.Got] == 1 {
			habits = append(habits, t.habit(f))
		}
		findings[i].Status, findings[i].Failure, findings[i].Detail, findings[i].Fix, findings[i].Reproduce = verify.Pass, "", "", "", ""
	}
	for i, h := range habits {
		habits[i].Detail = fmt.Sprintf("Vectors with this reply: %d. Its effect was right, so they pass. This is the first.\n%s", times[h.Got], h.Detail)
	}
	return append(findings, habits...)
}

// isHabit reports whether a finding failed only by the hook's usual way of replying.
// A crash or a malformed reply is that only in place of a pass, and if even the command "true" gets one.
func (t Trial) isHabit(f verify.Finding) bool {
	outcome := probe.Outcome(f.Got)
	usual := outcome == t.replyToTrue.Outcome && outcome != probe.Timeout && f.Effect == string(corpus.Pass)
	return f.Failure == verify.BadReply && (usual || !outcome.Faulty())
}

// habit cites the claim about such replies, or else that of the first vector to show it.
func (t Trial) habit(first verify.Finding) verify.Finding {
	claim := "replies.deny"
	if first.Effect == string(corpus.Pass) {
		claim = "replies.pass"
	}
	h := first
	h.ID, h.Group, h.Effect, h.Risk = habitPrefix+strings.ReplaceAll(first.Got, " ", "_"), groupHabits, "", ""
	if t.options.Page.Makes(claim) {
		h.Claim = claim
	}
	return h
}
