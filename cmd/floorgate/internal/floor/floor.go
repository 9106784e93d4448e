// Package floor judges the effects of a command against the six shapes, the kinds of command that are refused whatever
// the settings say. It reads no configuration.
//
// Start with [Judge]. delete.go holds the rule for a recursive delete, and intrinsic.go and disk_tools.go those for the
// other five shapes. lost.go handles text that could not be followed, and failure.go what happens only if a step fails.
// script.go applies the rules to scripts on disk.
package floor

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// judge collects the rulings on one command.
type judge struct {
	*edges.Edges
	locator   *locate.Locator
	rulings   []ruling.Ruling
	seen      map[ruling.Ruling]bool
	inScripts bool // the effects are those of scripts on disk
}

// maxRulings bounds the rulings that are kept for one command. A pass is dropped once there are this many, a question
// at twice and a refusal at three times as many, so milder rulings never crowd out a stricter one.
const maxRulings = 100

// Judge returns a ruling for each effect that belongs to a shape, harmless ones too, and none for an ordinary command.
// Of two rulings with the same verdict, the earlier explains it better.
func Judge(effects *effect.Effects, e *edges.Edges, l *locate.Locator) []ruling.Ruling {
	j := &judge{Edges: e, locator: l}
	for _, lost := range effects.LostTrack {
		j.lostTrack(lost)
	}
	for _, bomb := range effects.ForkBombs {
		j.forkBomb(bomb)
	}
	j.deletes(effects.Deletes)
	for _, d := range effects.IfMktempFails {
		j.ifMktempFails(d, effects.Fallible)
	}
	for _, c := range effects.Calls {
		j.call(c)
	}
	for _, w := range effects.Writes {
		j.disk(edges.DiskRedirect, w.Site, w.Target, "output would be written onto")
	}
	for _, f := range effects.Formats {
		j.deny(f.Site, edges.MakeFilesystem, f.Program+" would erase a volume", leaveToUser)
	}
	j.wholeCommand(effects.Candidate)
	j.scripts(effects.InScripts)
	return j.rulings
}

// rule records a ruling on an effect. If the effect is not sure to happen on this machine, a refusal becomes a
// question. In a script on disk only sure refusals and sure deletes outside the project are kept, all as questions.
func (j *judge) rule(site effect.Site, shape edges.Shape, r ruling.Ruling) {
	r.Layer, r.Rule = ruling.Floor, string(shape)
	if j.inScripts {
		if r.Verdict != ruling.Deny && r.Class != ruling.Elsewhere || site.Runs != effect.Here || site.Disguised {
			return
		}
		r = asScriptQuestion(r, site)
	}
	if r.Confidence == "" {
		if r.Confidence = ruling.Confirmed; site.Depth > 0 {
			r.Confidence = ruling.Reparsed
		}
	}
	if r.Verdict != ruling.Pass && site.Runs != effect.Here {
		r = asQuestion(r, site.Runs)
	}
	if r.Instead != "" && r.Instead != leaveToUser && r.Instead != askTheUser {
		r.Instead += ruling.OrAsk
	}
	if j.isFull(r.Verdict) || j.seen[r] {
		return
	}
	if j.seen == nil {
		j.seen = map[ruling.Ruling]bool{}
	}
	j.seen[r], j.rulings = true, append(j.rulings, r)
}

// isFull reports whether no further ruling with a verdict is kept; see maxRulings.
func (j *judge) isFull(v ruling.Verdict) bool { return len(j.rulings) >= maxRulings*int(v) }

func (j *judge) deny(site effect.Site, shape edges.Shape, why, instead string) {
	j.rule(site, shape, ruling.Ruling{Verdict: ruling.Deny, Why: why, Instead: instead})
}

// asQuestion turns a ruling into a question that says on what the effect depends.
func asQuestion(r ruling.Ruling, runs effect.Condition) ruling.Ruling {
	r.Verdict = ruling.Ask
	switch runs {
	case effect.Remotely:
		r.Class, r.Why = ruling.Remote, "this is meant for another machine. If it ran on this one, "+r.Why
	case effect.IfArgumentRuns:
		r.Class, r.Why = ruling.Argument, "another program is given a command that it may run, and then "+r.Why
		r.Instead = askTheUser
	case effect.IfDataRuns:
		r.Class, r.Why = ruling.Untraced, "the command runs text that could not be followed. If that is one of the command's own strings, "+r.Why
		r.Instead = writeItOut
	default:
		r.Class, r.Why = ruling.Untraced, "the name of a command is unknown. Depending on which program it is, "+r.Why
		r.Instead = "Write the name of the program out."
	}
	return r
}
