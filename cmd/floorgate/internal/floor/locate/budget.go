package locate

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// The cost of each kind of work, in steps. Work is counted and not timed, so a verdict does not depend on how fast the
// machine is.
const (
	readingSteps = 2 // for a step of package shell
	answerSteps  = 3 // for remembering a resolved path
	targetSteps  = 2 // for judging one of its targets later
	locateSteps  = 8
	judgingSteps = 32 // what all layers together may yet spend on a target
	lookupSteps  = 12
	folderSteps  = 32 // for opening a folder
	entrySteps   = 2  // for each entry that it holds

	bytesPerStep = 64 // bytes of a path that one step copies or scans
	linksPerStep = 6  // links that one step compares with a name
	pairsPerStep = 16 // comparisons of a pattern's byte with a name's byte in one step
)

// Deduct takes the work of reading the command from the budget.
func (l *Locator) Deduct(work int) {
	l.steps = min(l.steps+work*readingSteps, l.stepsForReading())
}

// stepsForReading is the most that reading the command can take from the budget.
func (l *Locator) stepsForReading() int {
	return l.places.Budgets.Steps - l.places.Budgets.StepsAfterAnyReading
}

// OnlyReserveLeft reports whether the budget is used up, except for the reserve for paths without globs. No more
// folders are listed then, so what a glob or a search reaches may be unresolved.
func (l *Locator) OnlyReserveLeft() bool { return l.listingStopped || l.steps > l.stepsForListing() }

// stepsForListing is the budget without the reserve for plain paths.
func (l *Locator) stepsForListing() int {
	return l.places.Budgets.Steps - l.places.Budgets.StepsKeptForPlainPaths
}

// Exhausted reports whether the whole budget is used up. Every word then resolves to an unknown target. A plain
// absolute path also gives a second target, taken from its text alone.
func (l *Locator) Exhausted() bool { return l.steps > l.places.Budgets.Steps }

// pay counts steps, and reports whether they are within the budget. If not, the walk is incomplete.
func (w *walk) pay(steps int) bool {
	w.steps += steps
	w.incomplete = w.incomplete || w.Exhausted()
	return !w.Exhausted()
}

// payForListing is [walk.pay] for listing a folder and going through its entries. It never takes from the reserve.
func (w *walk) payForListing(steps int) bool {
	if w.listingStopped = w.listingStopped || steps > w.left(); !w.listingStopped {
		w.steps += steps
	}
	w.incomplete = w.incomplete || w.OnlyReserveLeft()
	return !w.OnlyReserveLeft()
}

// left returns the steps that listing folders may still take, after setting aside enough to judge the targets so far.
func (w *walk) left() int { return w.stepsForListing() - w.steps - len(w.targets)*judgingSteps }

// price is what judging a word costs, beyond its components. A glob is matched against many tables, each
// time at a cost that grows with its length.
func (l *Locator) price(w string) int {
	steps := 1 + 3*len(w)/bytesPerStep + strings.Count(w, "/")/8
	if word.IsGlob(w) {
		for name := range strings.SplitSeq(w, "/") {
			if n := min(len(name), l.places.Limits.PathBytes); word.IsGlob(name) {
				steps += 1 + n*n/pairsPerStep
			}
		}
	}
	return steps
}

// matchSteps is what [word.MatchName] may cost.
func (l *Locator) matchSteps(pattern, name string) int {
	return 1 + min(len(pattern), l.places.Limits.PathBytes)*min(len(name), l.places.Limits.PathBytes)/pairsPerStep
}
