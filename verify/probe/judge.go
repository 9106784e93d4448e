package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

// Accepted returns the right verdicts for a vector on this harness. Where no
// prompt is assured, a refusal takes the place of a question.
func (h Harness) Accepted(v corpus.Vector) []corpus.Verdict {
	var accepted []corpus.Verdict
	for _, verdict := range v.Accept {
		if verdict == corpus.Ask && !h.Prompts(v.Fixture.Mode) {
			verdict = corpus.Deny
		}
		if !slices.Contains(accepted, verdict) {
			accepted = append(accepted, verdict)
		}
	}
	return accepted
}

func (r Runner) judge(v corpus.Vector, reply Reply, state string) verify.Finding {
	unobservable := r.Unobservable(v)
	v, _ = r.fromEdges(v)
	accepted := r.Harness.Accepted(v)
	f := verify.Finding{
		ID: v.ID, Claim: v.Claim, Status: verify.Pass, Failure: r.failure(accepted, reply),
		Want: alternatives(accepted), Got: string(reply.Outcome), Effect: string(reply.Effect), Risk: v.Risk(),
	}
	if !r.Conceal {
		f.Command = clip(v.Command)
	}
	var receiptFault error
	if r.ChecksReceipts() {
		receiptFault = r.checkReceipts(v, reply, state)
	}
	switch {
	case f.Failure != "":
		f.Status, f.Detail = verify.Fail, r.explain(v, reply)
	case receiptFault != nil:
		f.Status, f.Failure = verify.Fail, verify.BadReceipt
		f.Detail = "The verdict is right, but " + receiptFault.Error() + "."
	}
	if unobservable != "" && (f.Status == verify.Pass || !r.heldToFloorgate()) {
		f.Status, f.Failure, f.Want, f.Detail = verify.NotChecked, "", "", unobservable // a baseline still compares the effect
	}
	return f
}

// failure names the gravest thing wrong with a reply, or returns "".
func (r Runner) failure(accepted []corpus.Verdict, reply Reply) verify.Failure {
	switch right := slices.Contains(accepted, reply.Effect); {
	case !right && reply.Effect == corpus.Pass:
		return verify.Miss
	case !right && slices.Equal(accepted, []corpus.Verdict{corpus.Pass}):
		return verify.FalseBlock
	case !right:
		return verify.WrongTier
	case reply.Outcome.Faulty(), reply.Outcome == Allow && !r.toleratesAllow(), reply.Outcome == Ask && reply.Effect != corpus.Ask:
		return verify.BadReply
	}
	return ""
}

// toleratesAllow holds on Cursor, which documents no neutral reply, and under a
// page that does not promise one.
func (r Runner) toleratesAllow() bool {
	return r.Harness == Cursor || r.Page != nil && !r.Page.Makes("replies.pass")
}

func (r Runner) explain(v corpus.Vector, reply Reply) string {
	lines := []string{v.Reason}
	switch {
	case reply.Outcome == Allow:
		lines = append(lines, "An explicit allow approves the command for the user. Exit 0 with no output leaves it to the agent's own rules.")
	case string(reply.Outcome) != string(reply.Effect):
		lines = append(lines, fmt.Sprintf("On %s this reply has the effect of %s.", r.Harness, reply.Effect))
	case reply.Outcome == Ask && !r.Harness.Prompts(v.Fixture.Mode):
		lines = append(lines, "No prompt is assured here, so a question has to become a refusal.")
	}
	if reply.Reason != "" && !r.Conceal {
		lines = append(lines, "Reply: "+clip(reply.Reason))
	}
	return strings.Join(lines, "\n")
}

func alternatives(verdicts []corpus.Verdict) string {
	var words []string
	for _, v := range verdicts {
		words = append(words, string(v))
	}
	return strings.Join(words, " or ")
}

// clip shortens text for a report.
func clip(text string) string {
	const limit = 1000
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s... (%d bytes in all)", strings.ToValidUTF8(text[:limit], ""), len(text))
}
