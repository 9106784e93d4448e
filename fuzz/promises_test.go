package fuzz

import (
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
)

func only(claims ...string) Promises {
	return func(claim string, _ bool) bool { return slices.Contains(claims, claim) }
}

func TestACampaignCitesOnlyPromisedClaims(t *testing.T) {
	promises := only("mkfs.programs", "reading.wrappers")
	for _, noJail := range []bool{true, false} {
		state := finish(t, Campaign{Hook: answering(Answer{Effect: corpus.Pass}, ""), Promises: promises, NoJail: noJail, Cases: 12}, State{})
		if len(state.Findings) == 0 {
			t.Errorf("no jail %v: a hook that passes everything has no finding", noJail)
		}
		for _, f := range state.Findings {
			if !promises(f.Claim, false) {
				t.Errorf("no jail %v: %s cites %s", noJail, f.Command, f.Claim)
			}
		}
	}
}

func TestRewritesKeepToPromisedClaims(t *testing.T) {
	origin := []corpus.Vector{{ID: "one", Claim: "floor.ordinary_work", Tool: "Bash", Command: "ls src", Accept: []corpus.Verdict{corpus.Pass}}}
	derived := DeriveUnder(only("reading.wrappers"), origin, 30, 1)
	wrapped := 0
	for _, v := range derived {
		_, steps, _ := strings.Cut(strings.TrimSuffix(v.Reason, ")"), "rewritten: ")
		for step := range strings.SplitSeq(steps, ", ") {
			if step == "wrapper" {
				wrapped++
			} else if step != "spacing" && step != "path spelling" {
				t.Errorf("%s: rewritten by %s", v.Command, step)
			}
		}
		if OriginID(v.ID) != "one" {
			t.Errorf("%s has the origin %s", v.ID, OriginID(v.ID))
		}
	}
	if wrapped == 0 {
		t.Error("no rewrite has a wrapper")
	}
}

func TestRewritesCiteClaimsThatExist(t *testing.T) {
	page, err := published.Parse(published.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range slices.Concat(wordRewrites, flowRewrites, payloadRewrites) {
		if !only(page.ClaimIDs()...).allows(w) {
			t.Errorf("%s cites %s", w.name, w.claims)
		}
	}
}
