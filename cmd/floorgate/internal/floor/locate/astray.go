package locate

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// OnlyIfAStepFails returns a test for the targets that a word reaches only because an earlier step failed, and left the
// shell in another directory. It reads nothing until the test is called.
func (l *Locator) OnlyIfAStepFails(site effect.Site, words ...string) func(Target) bool {
	var intended map[Target]bool
	return func(t Target) bool {
		if site.Astray == nil || t.WindowsPath || l.Exhausted() {
			return false
		}
		if intended == nil {
			intended, site.Dirs = map[Target]bool{}, site.Astray.Intended
			for _, w := range words {
				for _, t := range l.Resolve(site, w) {
					intended[t] = true
				}
			}
		}
		return !intended[t]
	}
}

// AfterFailure rewords the reason and the advice of a ruling that rests on a failed step.
func AfterFailure(site effect.Site, why string) (reason, instead string) {
	if step := word.Show(site.Astray.Step); step != "" {
		return "if " + step + " fails, the shell stays where it was, and then " + why, "Stop if it fails, as in: " + step + " || exit"
	}
	return "if an earlier step fails, the shell is left in another folder, and then " + why,
		"Stop where a step fails, with || exit, or keep each cd in a subshell, as in: (cd dir && make)"
}

// AfterNoOutput rewords the reason and the advice of a ruling that holds only if one of the programs, such as mktemp,
// prints nothing.
func AfterNoOutput(programs []string, why string) (reason, instead string) {
	if programs = slices.Compact(slices.Sorted(slices.Values(programs))); !slices.Equal(programs, []string{"mktemp"}) {
		return "if " + strings.Join(programs, " or ") + " prints nothing, " + why,
			`Keep the output in a variable, and stop if it is empty, as in: [ -n "$name" ] || exit`
	}
	return "if mktemp fails, it prints nothing, and then " + why, "Stop if it fails, as in: dir=$(mktemp -d) || exit"
}

// Blame applies [AfterFailure] to rulings[from:], which hold only if a step fails. It drops any that become duplicates.
func Blame(rulings []ruling.Ruling, from int, site effect.Site) []ruling.Ruling {
	kept := rulings[:from]
	for _, r := range rulings[from:] {
		r.Why, r.Instead = AfterFailure(site, r.Why)
		r.Instead += ruling.OrAsk
		kept = ruling.Add(kept, r)
	}
	return kept
}
