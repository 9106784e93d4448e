package testscript

import (
	"regexp"
	"slices"
	"strings"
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

// On macOS ttyin skips its script without a reason, and stop would pass a script half run.
func TestAContractThatCannotGoOnSaysWhy(t *testing.T) {
	stop := regexp.MustCompile(`(?m)^(\[\S+\] )*stop\b`)
	contracts, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range contracts {
		before, _, typesInput := strings.Cut(c.text, "\nttyin ")
		if typesInput && !strings.Contains(before, "\n[!terminal] skip '") || stop.MatchString(c.text) {
			t.Errorf("%s stops early, or uses ttyin without first skipping where there is no terminal", c.Name)
		}
	}
}
