package floor

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// scripts adds a question for each thing that a script on disk would do and that the floor refuses, and for its
// deletes outside the project. A command that is refused itself needs none.
func (j *judge) scripts(effects *effect.Effects) {
	if worst, _ := ruling.Strictest(j.rulings); effects == nil || worst.Verdict == ruling.Deny {
		return
	}
	inner := &judge{Edges: j.Edges, locator: j.locator.Fresh(), inScripts: true}
	inner.deletes(effects.Deletes)
	for _, c := range effects.Calls {
		inner.call(c)
	}
	for _, w := range effects.Writes {
		inner.disk(edges.DiskRedirect, w.Site, w.Target, "output would be written onto")
	}
	j.rulings = append(j.rulings, inner.rulings...)
}

func asScriptQuestion(r ruling.Ruling, site effect.Site) ruling.Ruling {
	script := "a script on disk"
	if site.Script != nil {
		script = "the script " + word.Show(site.Script.Path)
	}
	r.Verdict, r.Class, r.Confidence = ruling.Ask, ruling.Script, ruling.Reparsed
	r.Why, r.Instead = "the command runs "+script+", in which "+r.Why, askTheUser
	return r
}

// unresolvedInScript reports whether words come from a script on disk and have an unknown part. The floor skips those.
func (j *judge) unresolvedInScript(words ...string) bool {
	return j.inScripts && strings.ContainsAny(strings.Join(words, ""), word.Unknown+word.Fresh)
}
