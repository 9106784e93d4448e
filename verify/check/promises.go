package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
)

// Promises says what a fuzzer may hold a hook to: the claims of the caller's own page, narrowed
// to those under the chosen ids if there are any. With neither it returns nil, for every claim.
func (o Options) Promises(chosen []string) (fuzz.Promises, error) {
	if err := o.prepare(); err != nil || !o.ownPage() && len(chosen) == 0 {
		return nil, err
	}
	tests, err := loadSuite()
	if err != nil {
		return nil, err
	}
	inModel := tests.cited()
	made := func(claim string, beyondModel bool) bool {
		return promises(o.Page, claim, beyondModel || !inModel[claim])
	}
	for _, topic := range chosen {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(inModel)), func(claim string) bool { return fallsUnder(claim, topic) && made(claim, false) }) {
			return nil, fmt.Errorf("the page makes no claim %q that has tests\nthe ids are in its claims list", topic)
		}
	}
	return func(claim string, beyondModel bool) bool {
		return made(claim, beyondModel) && (len(chosen) == 0 || slices.ContainsFunc(chosen, func(topic string) bool { return fallsUnder(claim, topic) }))
	}, nil
}

// Excuses reports whether the hook is not held to a vector's verdict, whatever claim it cites.
func (t Trial) Excuses(v corpus.Vector) bool {
	return t.Unobservable(v) != "" || lacksShapeOf(t.Page, v)
}
