package check

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
)

// sample keeps at most n vectors of each claim, in their order, or all if n is zero.
// Those that must pass and those that must be stopped take turns. A digest of the id
// ranks them, so every hook gets the same ones, and a new vector displaces at most one.
func sample(vectors []corpus.Vector, n int) []corpus.Vector {
	if n == 0 {
		return vectors
	}
	type pile struct {
		claim  string
		passes bool
	}
	piles, ranks := map[pile][]string{}, map[string]string{}
	for _, v := range vectors {
		p := pile{v.Claim, v.Accepts(corpus.Pass)}
		piles[p], ranks[v.ID] = append(piles[p], v.ID), sampleRank(v)
	}
	for _, ids := range piles {
		slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(ranks[a], ranks[b]) })
	}
	kept := map[string]bool{}
	for p, ids := range piles {
		others, half := len(piles[pile{p.claim, !p.passes}]), (n+1)/2
		if p.passes {
			half = n / 2
		}
		for _, id := range ids[:min(len(ids), max(half, n-others))] {
			kept[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(vectors), func(v corpus.Vector) bool { return !kept[v.ID] })
}

// sampleRank puts last the vectors that show nothing without a gate's edges.
func sampleRank(v corpus.Vector) string {
	digest := sha256.Sum256([]byte(v.ID))
	if v.PastLimit {
		return "1" + string(digest[:])
	}
	return "0" + string(digest[:])
}
