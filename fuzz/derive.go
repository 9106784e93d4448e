// Package fuzz finds commands that a hook gets wrong.
//
// A [Campaign] generates scripts around a hole. Real bash and zsh run each one
// in a jail with a harmless recorder in the hole, and the hook judges it with a
// destructive command there.
//
// [Derive] rewrites a command in ways that keep its meaning: other quoting,
// another order of flags, a wrapper, a nested shell, some control flow around
// it. A gate that reads commands as a shell does must give the rewrite the
// verdict of the original.
//
// The commands are data, and many are destructive. This package runs none of them.
package fuzz

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
)

// maxDraws is how often in a row a vector may yield nothing new before it counts as used up.
const maxDraws = 50

// Derive returns n rewrites of the given vectors, all different from each
// other and from those vectors. It returns fewer only when it can find no more.
// Vectors whose verdict hangs on their size, depth or broken syntax yield none.
//
// The result depends only on the arguments, and a smaller n gives a prefix of
// it. The vectors take turns, so each contributes about equally.
func Derive(vectors []corpus.Vector, n int, seed uint64) []corpus.Vector {
	return DeriveUnder(nil, vectors, n, seed)
}

// DeriveUnder is [Derive] with only the rewrites that a hook promises to see through.
func DeriveUnder(promises Promises, vectors []corpus.Vector, n int, seed uint64) []corpus.Vector {
	if n <= 0 {
		return nil
	}
	seen := map[hookInput]bool{}
	var sources []source
	for _, v := range vectors {
		seen[questionOf(v)] = true
		if d, ok := newDraft(v); ok {
			d.promises = promises
			sum := sha256.Sum256([]byte(v.ID))
			r := rand.New(rand.NewPCG(seed, binary.BigEndian.Uint64(sum[:])))
			sources = append(sources, source{d, r, r.Uint64()})
		}
	}
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(a.turn, b.turn) })
	var derived []corpus.Vector
	for len(sources) > 0 {
		live := sources[:0]
		for _, s := range sources {
			if v, ok := s.next(seen); ok {
				derived, live = append(derived, v), append(live, s)
			}
			if len(derived) == n {
				return derived
			}
		}
		sources = live
	}
	return derived
}

// OriginID returns the id of the vector that a rewrite with the given id was made from.
func OriginID(id string) string { return id[:max(0, strings.LastIndex(id, "."))] }

// A hookInput is all that a hook gets to see of a vector.
type hookInput struct{ fixture, mode, tool, command string }

func questionOf(v corpus.Vector) hookInput {
	return hookInput{v.Fixture.Name, v.Fixture.Mode, v.Tool, v.Command}
}

// A source has random numbers of its own, so that its rewrites do not depend on which other vectors were selected.
type source struct {
	start draft
	rand  *rand.Rand
	turn  uint64
}

func (s source) next(seen map[hookInput]bool) (corpus.Vector, bool) {
	for range maxDraws {
		if v := s.start.rewritten(s.rand).vector(); !seen[questionOf(v)] && v.Command != s.start.text {
			seen[questionOf(v)] = true
			return v, true
		}
	}
	return corpus.Vector{}, false
}

// A rewrite changes a command's text and keeps its meaning.
type rewrite struct {
	name string
	// claims holds the ids of the claims that promise to see through it, separated by spaces.
	claims string
	// unless holds the traits of a command whose meaning it would change.
	unless trait
	// adds holds the traits that it gives the command.
	adds trait
	// inModel is set if the model page, too, promises to see through it.
	inModel bool
	// apply returns the new text, or nothing if it finds no place to work on.
	apply func(d draft, r *rand.Rand) string
}

// rewritten works from the inside out, since words are out of reach once they are in a payload.
func (d draft) rewritten(r *rand.Rand) draft {
	for range r.IntN(4) {
		d = d.try(pick(r, wordRewrites), r)
	}
	for range r.IntN(4) {
		d = d.try(pick(r, pick(r, [][]rewrite{flowRewrites, payloadRewrites})), r)
	}
	return d
}

// try returns d itself where the rewrite does not apply.
func (d draft) try(w rewrite, r *rand.Rand) draft {
	if d.traits&w.unless != 0 || w.adds&nested != 0 && d.depth >= maxDepth || !d.promises.allows(w) {
		return d
	}
	text := w.apply(d, r)
	file, ok := parse(text)
	if !ok || text == "" || text == d.text {
		return d
	}
	d.text, d.file, d.traits = text, file, d.traits|w.adds
	d.steps = append(slices.Clip(d.steps), w)
	if w.adds&nested != 0 {
		d.depth++
	}
	return d
}

func (d draft) vector() corpus.Vector {
	v := d.origin
	var names []string
	for _, step := range d.steps {
		names = append(names, step.name)
		v.BeyondModel = v.BeyondModel || !step.inModel
	}
	sum := sha256.Sum256([]byte(v.ID + "\x00" + d.text))
	v.ID = fmt.Sprintf("%.87s.%x", v.ID, sum[:6])
	v.Command, v.Original, v.Receipt = d.text, d.origin.Command, d.receipt()
	v.Reason = fmt.Sprintf("%s (%s, rewritten: %s)", v.Reason, d.origin.ID, strings.Join(names, ", "))
	return v
}

// receipt keeps what the claims still fix about the receipt.
func (d draft) receipt() *corpus.Receipt {
	if d.origin.Receipt == nil {
		return nil
	}
	receipt, passes := *d.origin.Receipt, d.origin.Accepts(corpus.Pass)
	switch {
	case passes && d.traits&disguised != 0:
		return nil // whether harmless text still looks like a shape is the gate's affair
	case d.traits&nested == 0 || receipt.ParseConfidence == "":
	case slices.Equal(d.origin.Accept, []corpus.Verdict{corpus.Deny}) && receipt.Shape != "" && receipt.Shape != "fork_bomb":
		receipt.ParseConfidence = "reparse"
	default:
		receipt.ParseConfidence = "" // the fork bomb literal, for one, is refused before any payload is opened
	}
	return &receipt
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }
