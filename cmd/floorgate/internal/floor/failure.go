package floor

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// ifMktempFails asks if a delete would reach a protected place when mktemp fails and prints nothing, so that "$dir"/*
// becomes /*. Only a place that exists now counts.
func (j *judge) ifMktempFails(d effect.Delete, programs []string) {
	for _, t := range j.locator.Resolve(d.Site, d.Target) {
		if location := j.locator.Locate(t); location.Protected() && (t.Path == "/" || j.locator.Type(t.Path) != locate.Missing) {
			r := ruling.Ruling{Verdict: ruling.Ask, Class: ruling.Unresolved}
			r.Why, r.Instead = locate.AfterNoOutput(programs, deleting(d)+" reaches "+describe(t)+", which is "+location.String())
			j.rule(d.Site, edges.RecursiveDelete, r)
			return
		}
	}
}

// denyAt refuses the target t of the word w. If w leads there only after a failed step, the message says so.
func (j *judge) denyAt(site effect.Site, w string, t locate.Target, shape edges.Shape, why string) {
	instead := leaveToUser
	if j.locator.OnlyIfAStepFails(site, w)(t) {
		why, instead = locate.AfterFailure(site, why)
	}
	j.deny(site, shape, why, instead)
}

// unresolvedReason says which delete has an unknown target.
func unresolvedReason(d effect.Delete, t locate.Target) string {
	target := "the target of " + deleting(d)
	if d.Command != "" {
		return target + " cannot be worked out, in: " + word.Show(d.Command)
	} else if shown := word.Show(t.Path); shown != word.Show(word.Unknown) {
		return target + " is known only in part: " + shown
	}
	return target + " cannot be worked out"
}
