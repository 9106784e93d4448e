package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/fuzz"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// groupKnown holds the known failures that have stopped failing.
const groupKnown = "known failures"

// A testKey names a test as a page does.
type testKey struct{ claim, id string }

// mayBeKnown reports whether a page can admit the finding. It cannot admit a
// loosened verdict, or a hook that refuses everything.
func mayBeKnown(f verify.Finding) bool {
	return f.Claim != "" && !slices.Contains([]string{verify.GroupBaseline, groupClaims, groupKnown}, f.Group)
}

// KnownFailures returns the entries with which a page admits every failed test in the results.
func KnownFailures(results []verify.Result) []published.KnownFailure {
	tests := map[string][]string{}
	for _, r := range results {
		for _, f := range r.Findings {
			if r.Kind == verify.Behaviour && f.Status == verify.Fail && mayBeKnown(f) {
				tests[f.Claim] = append(tests[f.Claim], f.ID)
			}
		}
	}
	var known []published.KnownFailure
	for _, claim := range slices.Sorted(maps.Keys(tests)) {
		slices.Sort(tests[claim])
		known = append(known, published.KnownFailure{Claim: claim, Tests: slices.Compact(tests[claim])})
	}
	return known
}

// knownTests maps each test that the page admits to the page's words on it.
func (t Trial) knownTests() map[testKey]string {
	known := map[testKey]string{}
	for _, k := range t.options.Page.KnownFailuresOn(string(t.Harness)) {
		for _, id := range k.Tests {
			known[testKey{k.Claim, id}] = k.Plain
		}
	}
	return known
}

// MarkKnown marks the failures that the page admits. A rewrite is admitted along with its vector.
func (t Trial) MarkKnown(findings []verify.Finding) {
	known := t.knownTests()
	for i, f := range findings {
		why, listed := known[testKey{f.Claim, f.ID}]
		if !listed && f.Group == verify.GroupDerived {
			why, listed = known[testKey{f.Claim, fuzz.OriginID(f.ID)}]
		}
		if listed && f.Status == verify.Fail && mayBeKnown(f) {
			findings[i].Known = true
			findings[i].Detail = strings.TrimSpace(f.Detail + "\nThe page lists this failure. " + why)
		}
	}
}

// admitsEveryMiss reports whether vectors would pass on known failures alone, as they would for a hook that does nothing.
func admitsEveryMiss(findings []verify.Finding) bool {
	isKnown := func(f verify.Finding) bool { return f.Known && f.Group == verify.GroupCorpus }
	stopped := func(f verify.Finding) bool { return showsStop(f) || f.Failure == verify.WrongTier }
	return slices.ContainsFunc(findings, isKnown) && !slices.ContainsFunc(findings, stopped) && verify.Count(findings).Failed == 0
}

// fixedFailures fails each known failure that now passes, so that the list never hides its return.
func (t Trial) fixedFailures(findings []verify.Finding, s scope) (fixed []verify.Finding) {
	known := t.knownTests()
	add := func(test testKey, command string) {
		fixed = append(fixed, verify.Finding{
			ID: test.id, Group: groupKnown, Claim: test.claim, Status: verify.Fail, Failure: verify.Fixed, Command: command,
			Detail: "The page lists this test as a known failure, and it passes.", Fix: "Take its id out of the page's known_failures.",
		})
	}
	for _, f := range findings {
		test := testKey{f.Claim, f.ID}
		if _, listed := known[test]; listed && f.Status == verify.Pass && mayBeKnown(f) {
			add(test, f.Command)
		}
		delete(known, test)
	}
	// A habit that is gone leaves no finding, and only all the vectors can show that.
	for _, test := range slices.SortedFunc(maps.Keys(known), func(a, b testKey) int { return cmp.Compare(a.id, b.id) }) {
		if s.allVectors && strings.HasPrefix(test.id, habitPrefix) {
			add(test, "")
		}
	}
	return fixed
}
