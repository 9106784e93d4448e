package gate

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// inPlaceOfPolicy asks about all that a policy could stop, for a policy that exists and is not honoured.
func (g *Gate) inPlaceOfPolicy(c toolCall, p gateconfig.Loaded) []ruling.Ruling {
	questions := policy.AskAboutInstalls(c.command.WithIndirect(), p)
	if g.Layers.Armed { // the tripwire has had its say
		return questions
	}
	for _, r := range tripwire.Judge(g.forTripwire(c), g.Layers.Tripwire()) {
		if r.Verdict != ruling.Pass {
			questions = ruling.Add(questions, policy.AskInPlaceOf(p, "it may arm the deletion tripwire, which would stop this command"))
		}
	}
	return questions
}
