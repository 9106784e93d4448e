package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// leftOut counts the tests that a run left out, so that a part is never taken for the whole.
type leftOut struct {
	byPage  int
	byFlags int // by --claim, --id or --shard
}

// conclude sums up a trial that may have ended early with err.
func (t Trial) conclude(findings []verify.Finding, left leftOut, err error) verify.Result {
	if err != nil && !errors.Is(err, errUntested) {
		return verify.Unfinished(verify.Behaviour, t.Hook.Name, err.Error(), findings)
	}
	tally := verify.Count(findings)
	summary := fmt.Sprintf("%d of %d hold, as %s reads the replies", tally.Passed, tally.Total(), t.Harness)
	for _, kind := range slices.Sorted(maps.Keys(tally.Failures)) {
		summary += fmt.Sprintf("; %s: %d", kind, tally.Failures[kind])
	}
	if tally.NotChecked > 0 {
		summary += fmt.Sprintf("; not checked: %d", tally.NotChecked)
	}
	if left.byPage > 0 {
		summary += fmt.Sprintf("; left out as beyond the page's claims: %d", left.byPage)
	}
	if left.byFlags > 0 {
		summary += fmt.Sprintf("; left out by the flags: %d", left.byFlags)
	}
	if dir := t.Scratch.Dir; tally.Failed > 0 && (strings.HasPrefix(dir, "/dev/") || strings.HasPrefix(dir, "/run/")) {
		summary += "; fixtures had to go under " + dir[:4] + ", which a hook may take for a system location: try --scratch"
	}
	if err != nil {
		return verify.Unfinished(verify.Behaviour, t.Hook.Name, err.Error()+"; "+summary, findings)
	}
	return verify.Conclude(verify.Behaviour, t.Hook.Name, summary, findings)
}
