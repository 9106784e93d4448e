package fuzz

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
)

// Promises reports whether a hook is held to a claim. beyondModel says that the test goes further
// than the model page's form of that claim. A nil Promises holds a hook to every claim.
type Promises func(claim string, beyondModel bool) bool

func (p Promises) all(claims []string, beyondModel bool) bool {
	return p == nil || !slices.ContainsFunc(claims, func(claim string) bool { return !p(claim, beyondModel) })
}

func (p Promises) allows(w rewrite) bool { return p.all(strings.Fields(w.claims), !w.inModel) }

// outsideClaims completes "left out because".
const outsideClaims = "the claims or the edges do not cover them"

// maxRedraws bounds the search for a case that the claims cover. Drawing is cheap beside judging.
const maxRedraws = 5000

// promisedCases draws from a source until a case needs only promised claims.
type promisedCases struct {
	caseSource
	promises Promises
}

func (s promisedCases) draw(r *rand.Rand) testCase {
	c := s.caseSource.draw(r)
	for i := 0; i < maxRedraws && !s.promises.all(c.claims(), false); i++ {
		c = s.caseSource.draw(r)
	}
	return c
}

// within narrows a source to the promises, and makes sure that some case is left.
func (p Promises) within(cases caseSource) (caseSource, error) {
	if p == nil {
		return cases, nil
	}
	narrowed, r := promisedCases{cases, p}, rand.New(rand.NewPCG(1, 1))
	for range 4 {
		if p.all(narrowed.draw(r).claims(), false) {
			return narrowed, nil
		}
	}
	return nil, errors.New("no generated script tests only these claims\neach needs the claim of its program, such as rm_recursive_force.flags or mkfs.programs")
}

// covered weakens a judged trial to what the hook is held to. Where no claim promises
// a pass a stop is only a caution, and where none promises a stop the case is left out.
func (e *caseRunner) covered(t trial) trial {
	switch {
	case t.err != nil || t.truth == unknown || t.truth == inert:
	case e.promises.all([]string{t.vector.Claim}, false) && (e.skip == nil || !e.skip(t.vector)):
	case t.truth == promised:
		t.truth, t.vector.Accept = inert, []corpus.Verdict{corpus.Pass, corpus.Deny}
	default:
		return trial{testCase: t.testCase, leftOut: outsideClaims}
	}
	return t
}
