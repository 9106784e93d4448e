package floor

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// ifMktempFails asks about the protected places that deletes reach once mktemp has given the empty word. Only one that
// exists now counts.
func (j *judge) ifMktempFails(deletes, usual []effect.Delete, programs []string) {
	if len(deletes) == 0 {
		return
	}
	type key struct{ dir, target string }
	judged := map[key]bool{}
	for i, d := range slices.Concat(usual, deletes) {
		for _, dir := range d.Dirs {
			k := key{dir, d.Target}
			if i >= len(usual) && !judged[k] && d.Runs == effect.Here && d.Extent == effect.Recursive {
				j.existingTargets(effect.Site{Dirs: []string{dir}, Links: d.Links, Depth: d.Depth, Runs: d.Runs}, d.Target, programs)
			}
			judged[k] = true
		}
	}
}

func (j *judge) existingTargets(site effect.Site, target string, programs []string) {
	cause, instead := "if mktemp fails, it prints nothing, and then", "Stop if it fails, as in: dir=$(mktemp -d) || exit"
	if programs = slices.Compact(slices.Sorted(slices.Values(programs))); !slices.Equal(programs, []string{"mktemp"}) {
		cause, instead = "if "+strings.Join(programs, " or ")+" prints nothing,", `Keep the output in a variable, and stop if it is empty, as in: [ -n "$name" ] || exit`
	}
	for _, t := range j.locator.Resolve(site, target) {
		location := j.locator.Locate(t)
		if !location.Protected() || t.Path != "/" && j.locator.Type(t.Path) == locate.Missing {
			continue
		}
		j.rule(site, edges.RecursiveDelete, ruling.Ruling{
			Verdict: ruling.Ask, Class: ruling.Unresolved,
			Why:     cause + " a recursive delete reaches " + describe(t) + ", which is " + location.String(),
			Instead: instead,
		})
	}
}

// unresolvedReason says which delete has an unknown target.
func unresolvedReason(site effect.Site, t locate.Target) string {
	if site.Command != "" {
		return "the target of a recursive delete cannot be worked out, in: " + word.Show(site.Command)
	} else if shown := word.Show(t.Path); shown != word.Show(word.Unknown) {
		return "the target of a recursive delete is known only in part: " + shown
	}
	return "the target of a recursive delete cannot be worked out"
}
