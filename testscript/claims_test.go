package testscript

import (
	"slices"
	"testing"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
)

func TestEveryClaimIsCitedByAVectorOrAContract(t *testing.T) {
	page, err := published.Parse(published.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	vectors, err := corpus.Load()
	if err != nil {
		t.Fatal(err)
	}
	contracts, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	var cited []string
	for _, v := range vectors {
		cited = append(cited, v.Claim)
	}
	for _, c := range contracts {
		for _, id := range c.Claims {
			if !page.Makes(id) {
				t.Errorf("the contract %s cites %s, which the page does not claim", c.Name, id)
			}
		}
		cited = append(cited, c.Claims...)
	}
	for _, id := range page.ClaimIDs() {
		if !slices.Contains(cited, id) {
			t.Errorf("nothing tests the claim %s", id)
		}
	}
}
