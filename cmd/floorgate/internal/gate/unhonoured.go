package gate

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// inPlaceOfTripwire asks about what the tripwire would stop, since a policy that is not honoured may arm it.
func (g *Gate) inPlaceOfTripwire(c toolCall, p gateconfig.Loaded) (questions []ruling.Ruling) {
	for _, r := range tripwire.Judge(g.forTripwire(c), g.Layers.Tripwire()) {
		if r.Verdict != ruling.Pass {
			questions = ruling.Add(questions, policy.AskInPlaceOf(p, "it may arm the deletion tripwire, which would stop this command"))
		}
	}
	return questions
}
