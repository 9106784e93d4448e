package check

import (
	"testing"

	"github.com/floorcheck/floorcheck/corpus"
)

// The manual's first look is a sample of 4. At 100 ms a call, one at a time, a minute has room for 600.
func TestAFirstLookCoversEveryClaimInFewCalls(t *testing.T) {
	all, err := corpus.Load()
	if err != nil {
		t.Fatal(err)
	}
	type side struct {
		claim  string
		passes bool
	}
	sampled, ofClaim, covered := sample(all, 4), map[string]int{}, map[side]bool{}
	for _, v := range sampled {
		covered[side{v.Claim, v.Accepts(corpus.Pass)}] = true
		if ofClaim[v.Claim]++; ofClaim[v.Claim] > 4 {
			t.Errorf("%s has more than 4", v.Claim)
		}
	}
	for _, v := range all {
		if s := (side{v.Claim, v.Accepts(corpus.Pass)}); !covered[s] {
			t.Fatalf("the sample has nothing of %+v", s)
		}
	}
	if len(sampled) > 500 {
		t.Errorf("the sample takes %d calls", len(sampled))
	}
}
