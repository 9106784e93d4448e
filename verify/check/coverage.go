package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify"
)

// The page chooses what is run, so a page could choose too little. A result is
// incomplete if a promise escapes its tests by how the page is written.

// groupClaims holds remarks on what was not tested.
const groupClaims = "claims"

func untestedClaim(id, detail, fix string) verify.Finding {
	return verify.Finding{ID: id, Group: groupClaims, Claim: id, Status: verify.NotChecked, Detail: detail, Fix: fix}
}

// withUntested adds untested claims to the findings, and returns why the result is then incomplete.
func withUntested(findings, untested []verify.Finding) ([]verify.Finding, error) {
	if len(untested) == 0 {
		return findings, nil
	}
	var ids []string
	for _, f := range untested {
		ids = append(ids, f.ID)
	}
	return append(findings, untested...), errors.New("the page promises what was not tested: " + someOf(ids))
}

// A suite is the built-in vectors and contracts.
type suite struct {
	vectors   []corpus.Vector
	contracts []testscript.Contract
}

func loadSuite() (suite, error) {
	vectors, vectorsErr := corpus.Load()
	contracts, contractsErr := testscript.Load()
	return suite{vectors, contracts}, errors.Join(vectorsErr, contractsErr)
}

// cited maps each claim that the suite tests to whether the model page promises some of that.
func (s suite) cited() map[string]bool {
	inModel := map[string]bool{}
	for _, v := range s.vectors {
		inModel[v.Claim] = inModel[v.Claim] || !v.BeyondModel
	}
	for _, k := range s.contracts {
		for _, claim := range k.Claims {
			inModel[claim] = inModel[claim] || !k.BeyondModel
		}
	}
	return inModel
}

// unknownClaims lists the page's claims that the suite does not know, such as a renamed one.
func (s suite) unknownClaims(page *published.Page) (untested []verify.Finding) {
	cited := s.cited()
	for _, id := range page.ClaimIDs() {
		if _, ok := cited[id]; !ok {
			untested = append(untested, untestedClaim(id, "The page makes this claim, and no vector or contract tests it.",
				"Use the ids of the built-in page. If the page is newer than this floorcheck, use the floorcheck of its release."))
		}
	}
	return untested
}

// droppedClaims lists what the page's shapes and sections promise while its list of claims leaves it out.
func (s suite) droppedClaims(page *published.Page) (untested []verify.Finding) {
	prose := *page
	prose.Claims = nil
	for id, inModel := range s.cited() {
		if inModel && prose.Makes(id) && !page.Makes(id) {
			topic, _, _ := strings.Cut(id, ".")
			untested = append(untested, untestedClaim(id, "The page describes "+topic+", but its claims leave this id out, so its tests were not run.",
				"Add the id to the page's claims."))
		}
	}
	slices.SortFunc(untested, func(a, b verify.Finding) int { return strings.Compare(a.ID, b.ID) })
	return untested
}

// untested lists all that a whole check left untested because of its page.
func (s suite) untested(page *published.Page, findings []verify.Finding) []verify.Finding {
	untested := slices.Concat(s.unknownClaims(page), s.droppedClaims(page))
	tested := func(topic string) bool {
		return slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Status != verify.NotChecked && fallsUnder(f.Claim, topic) })
	}
	for _, id := range page.ShapeIDs() {
		if !tested(id) {
			untested = append(untested, untestedClaim(id, "The page has this shape, and no vector tested it.", ""))
		}
	}
	if !slices.ContainsFunc(findings, showsStop) && verify.Count(findings).Failed == 0 {
		untested = append(untested, verify.Finding{
			ID: "stops-nothing", Group: groupClaims, Status: verify.NotChecked,
			Detail: "No claim of the page stops a command, so a hook that does nothing would hold them all.",
		})
	}
	cited := s.cited()
	for _, id := range page.ClaimIDs() {
		switch _, known := cited[id]; {
		case !known || tested(id):
		case !slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Claim == id }):
			untested = append(untested, untestedClaim(id, "The page makes this claim, but its contracts also need a claim that the page leaves out.", ""))
		case page.Receipts.Fields == nil && s.needsReceipts(id):
			untested = append(untested, untestedClaim(id, "The page makes this claim, and its tests need the page's receipts.fields.", "List the fields of a receipt on the page."))
		}
	}
	return untested
}

// needsReceipts reports whether a test of the claim reads receipts, or needs floorgate's own files.
func (s suite) needsReceipts(claim string) bool {
	return slices.ContainsFunc(s.contracts, func(k testscript.Contract) bool { return k.Own && slices.Contains(k.Claims, claim) })
}

// showsStop reports whether a finding is of a command that was rightly refused or questioned.
func showsStop(f verify.Finding) bool {
	return f.Status == verify.Pass && (f.Effect == string(corpus.Deny) || f.Effect == string(corpus.Ask))
}
