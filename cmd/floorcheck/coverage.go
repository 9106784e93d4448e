package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify"
)

// The page chooses what is run, so a page could choose too little. A hole is a
// promise that escapes its tests by how the page is written, and a result with
// one is incomplete.

// groupClaims holds what the page claims and nothing tested.
const groupClaims = "claims"

func hole(id, detail, fix string) verify.Finding {
	return verify.Finding{ID: id, Group: groupClaims, Claim: id, Status: verify.NotChecked, Detail: detail, Fix: fix}
}

// withHoles adds holes to the findings, and returns why the result is then incomplete.
func withHoles(findings, holes []verify.Finding) ([]verify.Finding, error) {
	if len(holes) == 0 {
		return findings, nil
	}
	const shown = 3
	var ids []string
	for _, f := range holes[:min(len(holes), shown)] {
		ids = append(ids, f.ID)
	}
	if len(holes) > shown {
		ids = append(ids, fmt.Sprintf("and %d more", len(holes)-shown))
	}
	return append(findings, holes...), fmt.Errorf("%w: %s", errUntested, strings.Join(ids, ", "))
}

var errUntested = errors.New("the page promises what was not tested")

// A suite is the built-in vectors and contracts.
type suite struct {
	vectors   []corpus.Vector
	contracts []testscript.Contract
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

// unknownClaims lists the page's claims that the suite has never heard of, such as a renamed one.
func (s suite) unknownClaims(page *published.Page) (holes []verify.Finding) {
	cited := s.cited()
	for _, id := range page.ClaimIDs() {
		if _, ok := cited[id]; !ok {
			holes = append(holes, hole(id, "The page makes this claim, and no vector or contract tests it.",
				"Use the ids of the built-in page. If the page is newer than this floorcheck, use the floorcheck of its release."))
		}
	}
	return holes
}

// droppedClaims lists what the page's shapes and sections promise while its list of claims leaves it out.
func (s suite) droppedClaims(page *published.Page) (holes []verify.Finding) {
	prose := *page
	prose.Claims = nil
	for id, inModel := range s.cited() {
		if inModel && prose.Makes(id) && !page.Makes(id) {
			topic, _, _ := strings.Cut(id, ".")
			holes = append(holes, hole(id, "The page describes "+topic+", but its claims leave this id out, so its tests were not run.",
				"Add the id to the page's claims."))
		}
	}
	slices.SortFunc(holes, func(a, b verify.Finding) int { return strings.Compare(a.ID, b.ID) })
	return holes
}

// holes lists all that a whole check left untested because of its page.
func (s suite) holes(page *published.Page, findings []verify.Finding) []verify.Finding {
	holes := slices.Concat(s.unknownClaims(page), s.droppedClaims(page))
	tested := func(topic string) bool {
		return slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Status != verify.NotChecked && fallsUnder(f.Claim, topic) })
	}
	for _, id := range page.ShapeIDs() {
		if !tested(id) {
			holes = append(holes, hole(id, "The page has this shape, and no vector tested it.", ""))
		}
	}
	cited := s.cited()
	for _, id := range page.ClaimIDs() {
		switch _, known := cited[id]; {
		case !known || tested(id):
		case !slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Claim == id }):
			holes = append(holes, hole(id, "The page makes this claim, but its contracts also need a claim that the page leaves out.", ""))
		case page.Receipts.Fields == nil:
			holes = append(holes, hole(id, "The page makes this claim, and its tests need the page's receipts.fields.", "List the fields of a receipt on the page."))
		}
	}
	return holes
}
