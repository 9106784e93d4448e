package gate

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// inPlaceOfTripwire is for a policy that cannot be honoured, such as a stale or forged one. That policy might have
// turned the tripwire on, so the gate asks about whatever the tripwire would stop.
func (g *Gate) inPlaceOfTripwire(c toolCall, p gateconfig.Loaded) (questions []ruling.Ruling) {
	for _, r := range tripwire.Judge(g.forTripwire(c), g.Layers.Tripwire()) {
		if r.Verdict != ruling.Pass {
			questions = ruling.Add(questions, policy.AskInPlaceOf(p, "it may arm the deletion tripwire, which would stop this command"))
		}
	}
	return questions
}
