package locate

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

// Bounds on the work of one locator, in steps of about a quarter of a microsecond.
const (
	maxSteps  = 160_000           // then the disk is left alone, and a target counts as unresolved
	lastSteps = maxSteps + 40_000 // then only absolute paths are read, and only as text
)

// Prices, in steps.
const (
	targetSteps = 8 // for judging it later
	lookupSteps = 10
	folderSteps = 32 // for opening it
	entrySteps  = 2  // for each entry that it holds

	bytesAStep = 32 // of a path that is copied or scanned
	pairsAStep = 64 // of one byte of a pattern and one of a name
)

// Spent reports whether the work has passed its bound, so that what is resolved now may be incomplete.
func (l *Locator) Spent() bool { return l.steps > maxSteps }

// Exhausted reports whether the work has gone so far past its bound that [Locator.Resolve] no longer reads
// relative words at all.
func (l *Locator) Exhausted() bool { return l.steps > lastSteps }

// Renewed returns a locator that knows what this one has read of the disk, and has spent nothing.
func (l *Locator) Renewed() *Locator {
	renewed := New(l.fs, l.edges, l.roots)
	renewed.entries, renewed.listings = l.entries, l.listings
	return renewed
}

// pay counts steps, and reports whether they are within the bound. If not, the walk is incomplete.
func (w *walk) pay(steps int) bool {
	if !w.Spent() { // so that a walk which is being given up leaves the reserve alone
		w.steps = min(w.steps+steps, maxSteps+1)
	}
	w.incomplete = w.incomplete || w.Spent()
	return !w.Spent()
}

// price is what judging a word costs, beyond its components. A glob is matched against many tables, each
// time at a cost that grows with its length.
func price(w string) int {
	steps := 2*len(w)/bytesAStep + strings.Count(w, "/")/4
	if word.IsGlob(w) {
		for name := range strings.SplitSeq(w, "/") {
			if n := min(len(name), maxPath); word.IsGlob(name) {
				steps += 1 + n*n/pairsAStep
			}
		}
	}
	return steps
}

// matches is [word.MatchName], paid for. What cannot be paid for does not match.
func (w *walk) matches(pattern, name string) bool {
	return w.pay(1+min(len(pattern), maxPath)*min(len(name), maxPath)/pairsAStep) && word.MatchName(pattern, name)
}
