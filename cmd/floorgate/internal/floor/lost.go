package floor

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

const writeItOut = "Write out the commands that are to run."

// lostTrack stops text that looks like a shape and could not be followed, since nothing proves it harmless.
func (j *judge) lostTrack(lost effect.LostTrack) {
	if lost.LooksLike == "" {
		return
	}
	r := ruling.Ruling{Verdict: ruling.Deny, Confidence: ruling.ParseFailed}
	switch lost.Cause {
	case effect.UnknownCode:
		r = ruling.Ruling{Verdict: ruling.Ask, Class: ruling.Untraced, Why: "runs text that could not be followed", Instead: writeItOut}
	case effect.Oversize:
		r.Confidence, r.Why = ruling.Oversize, "is too large to be parsed"
		r.Instead = "If the text is only the content of a file, write it with a file tool."
	case effect.TooDeep:
		r.Confidence, r.Why = ruling.Reparsed, "nests shells too deeply to be followed"
		r.Instead = "Run the inner command directly."
	case effect.TooComplex:
		r.Why, r.Instead = "is too intricate to be followed", "Split it into simpler commands."
	default:
		r.Why, r.Instead = "cannot be parsed", "Check its quotes and brackets, or split it into simpler commands."
	}
	r.Why = "the command holds text that looks destructive, and it " + r.Why
	j.rule(lost.Site, lost.LooksLike, r)
}

// wholeCommand runs last, for a command whose text looks like a shape. If the budget ran out before all targets were
// looked up, it refuses the command. If no rule matched, it adds a pass, so that the call still gets a receipt.
func (j *judge) wholeCommand(c effect.Candidate) {
	site := effect.Site{Runs: effect.Here}
	switch {
	case j.locator.Exhausted():
		j.lostTrack(effect.LostTrack{Site: site, Cause: effect.TooComplex, LooksLike: c.Shape})
	case c.Shape != "" && len(j.rulings) == 0:
		if c.InPayload {
			site.Depth = 1
		}
		j.rule(site, c.Shape, ruling.Ruling{Verdict: ruling.Pass, Why: "some text looks like this kind of command, but nothing runs it"})
	}
}
