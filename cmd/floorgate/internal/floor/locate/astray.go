package locate

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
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
