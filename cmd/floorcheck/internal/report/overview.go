package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/floorcheck/floorcheck/verify"
)

// An overview opens the report of a hook that failed: its two rates, then each claim with a failure.
type overview struct {
	Rates  []string
	Claims []claimLine
}

// A claimLine is how one claim fared.
type claimLine struct {
	Claim, Counts string
}

// newOverview puts the claims with the most failures first. It is empty if no claim has one.
func newOverview(r verify.Result) (o overview) {
	if r.Kind != verify.Behaviour {
		return o
	}
	byClaim, tallies := map[string][]verify.Finding{}, map[string]verify.Tally{}
	for _, f := range r.Findings {
		byClaim[f.Claim] = append(byClaim[f.Claim], f)
	}
	for claim, findings := range byClaim {
		if tally := verify.Count(findings); claim != "" && tally.Failed+tally.Known > 0 {
			tallies[claim] = tally
		}
	}
	worstFirst := func(a, b string) int {
		return cmp.Or(tallies[b].Failed-tallies[a].Failed, tallies[b].Known-tallies[a].Known, cmp.Compare(a, b))
	}
	for _, claim := range slices.SortedFunc(maps.Keys(tallies), worstFirst) {
		o.Claims = append(o.Claims, claimLine{OneLine(claim), OneLine(counts(tallies[claim]))})
	}
	if len(o.Claims) > 0 {
		o.Rates = verify.RatesOf(r.Findings).Sentences()
	}
	if len(o.Claims) > 0 && r.Sample {
		o.Rates = slices.Insert(o.Rates, 0, "This is a sample.")
	}
	return o
}

const (
	examplesOfAClaim = 3
	// Past the worst few claims, an example is only a line, so that a report stays readable.
	claimsInFull = 10
)

// Examples returns the notable findings with only a few failures of each claim, and how many it left out.
// Each kind of failure gets its turn before any gets a second. Known failures get one example for a claim.
func (r resultView) Examples() (shown []findingView, leftOut int) {
	notable := r.Notable()
	failures := map[string][]findingView{}
	for _, line := range r.Overview.Claims {
		failures[line.Claim] = nil
	}
	var others []findingView
	for _, f := range notable {
		if _, listed := failures[f.Claim]; listed && f.Status == verify.Fail {
			failures[f.Claim] = append(failures[f.Claim], f)
		} else {
			others = append(others, f)
		}
	}
	var known []findingView
	for rank, line := range r.Overview.Claims {
		all := failures[line.Claim]
		for i := range all {
			all[i].Brief = all[i].Known || rank >= claimsInFull
		}
		if i := slices.IndexFunc(all, findingView.isKnown); i >= 0 {
			known = append(known, all[i])
		}
		shown = append(shown, varied(slices.DeleteFunc(all, findingView.isKnown), examplesOfAClaim)...)
	}
	shown = slices.Concat(shown, known, others)
	return shown, len(notable) - len(shown)
}

func (f findingView) isKnown() bool { return f.Known }

// varied returns the first n findings, taking their labels in turn.
func varied(findings []findingView, n int) (picked []findingView) {
	for round := range n {
		seen := map[string]int{}
		for _, f := range findings {
			if seen[f.Label]++; seen[f.Label] == round+1 && len(picked) < n {
				picked = append(picked, f)
			}
		}
	}
	return picked
}
