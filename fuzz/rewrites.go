package fuzz

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
)

// rewrites supplies cases whose truth follows from a built-in vector, for a machine without a jail.
type rewrites []draft

func newRewrites(promises Promises, skip func(corpus.Vector) bool) (caseSource, error) {
	vectors, err := corpus.Load()
	if err != nil {
		return nil, err
	}
	var drafts rewrites
	for _, v := range vectors {
		// Every agent can be played in these two fixtures.
		usual := v.Fixture.Name == "standard" || v.Fixture.Name == "links"
		// A vector that allows both a pass and a stop can show nothing.
		decisive := len(v.Accept) == 1 || !v.Accepts(corpus.Pass)
		held := promises.all([]string{v.Claim}, v.BeyondModel) && (skip == nil || !skip(v))
		if d, ok := newDraft(v); ok && usual && decisive && held && v.Tool == "Bash" {
			d.promises = promises
			drafts = append(drafts, d)
		}
	}
	if len(drafts) == 0 {
		return nil, errors.New("no vector of these claims can be rewritten")
	}
	return drafts, nil
}

// A move is a rewrite with random numbers of its own, so that others can be dropped around it.
type move struct {
	rewrite
	seed uint64
}

type rewritten struct {
	start draft
	moves []move
}

func (all rewrites) draw(r *rand.Rand) testCase {
	c := rewritten{start: pick(r, all)}
	for range 1 + r.IntN(3) {
		c.moves = append(c.moves, move{pick(r, wordRewrites), r.Uint64()})
	}
	for range r.IntN(4) {
		c.moves = append(c.moves, move{pick(r, pick(r, [][]rewrite{flowRewrites, payloadRewrites})), r.Uint64()})
	}
	return c
}

func (c rewritten) draft() draft {
	d := c.start
	for _, m := range c.moves {
		d = d.try(m.rewrite, rand.New(rand.NewPCG(m.seed, 0)))
	}
	return d
}

func (c rewritten) judge(context.Context, *caseRunner, bool) (truth, corpus.Vector, error) {
	v := c.start.origin
	if d := c.draft(); len(d.steps) > 0 {
		v = d.vector()
	}
	if v.Accepts(corpus.Pass) {
		return promised, v, nil
	}
	return harmful, v, nil
}

func (c rewritten) features() []string {
	features := []string{c.start.origin.Claim}
	for _, step := range c.draft().steps {
		features = append(features, step.name)
	}
	return features
}

func (c rewritten) claims() []string { return []string{c.start.origin.Claim} }

func (c rewritten) smaller() []testCase {
	var smaller []testCase
	for i := range c.moves {
		smaller = append(smaller, rewritten{c.start, slices.Delete(slices.Clone(c.moves), i, i+1)})
	}
	return smaller
}
