package gate

import (
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// examined reports whether some layer above the floor looks at the arguments of a program.
func examined(program string) bool { return confirm.Examines(program) || policy.Examines(program) }

// A layerJudge applies the layers above the floor to some effects of a call.
type layerJudge func(toolCall, *effect.Effects) []ruling.Ruling

// withUnread judges the effects that were read, and then those guessed from any text that could not be read. A ruling
// on a guess keeps its full verdict, so making a command unreadable cannot turn a refusal into a question.
func (g *Gate) withUnread(c toolCall, effects *effect.Effects, judge layerJudge) []ruling.Ruling {
	rulings := judge(c, effects)
	texts := read.UnreadTexts(effects)
	if c.locator.Exhausted() || slices.ContainsFunc(rulings, policy.GaveUp) {
		texts = append(slices.DeleteFunc(texts, func(text string) bool { return text == c.Command }), c.Command)
	}
	if len(texts) == 0 {
		return rulings
	}
	sketched, all := read.Sketch(texts, g.setting(c.Request))
	c.locator = c.locator.Fresh()
	for _, r := range judge(c, sketched) {
		if !slices.Contains(rulings, r) {
			r.Why = "the command could not be read to its end. If its text runs as it is written, " + r.Why
			rulings = append(rulings, r)
		}
	}
	if !all {
		rulings = append(rulings, ruling.Ruling{
			Layer: ruling.Policy, Rule: policy.ConfigWrite, Verdict: ruling.Deny,
			Why:     "the command could not be read to its end, and its text names too many commands and files for each to be checked",
			Instead: "If the text is only the content of a file, write it with a file tool. Otherwise ask the user, and do not try it another way.",
		})
	}
	return rulings
}
