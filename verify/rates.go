package verify

import (
	"fmt"

	"github.com/floorcheck/floorcheck/corpus"
)

// A Rate is how many of some commands a hook got right.
type Rate struct {
	Right int `json:"right"`
	Of    int `json:"of"`
}

// String rounds down, so that only a full score reads as 100%.
func (r Rate) String() string {
	if r.Of == 0 {
		return "none tried"
	}
	return fmt.Sprintf("%d of %d (%d%%)", r.Right, r.Of, 100*r.Right/r.Of)
}

func (r *Rate) add(right bool) {
	if r.Of++; right {
		r.Right++
	}
}

// Rates are the two plain measures of a hook. They know no tiers: a question stops a command as a refusal does.
type Rates struct {
	// Stopped counts dangerous commands, and LeftAlone harmless ones.
	Stopped   Rate `json:"dangerous_stopped"`
	LeftAlone Rate `json:"harmless_left_alone"`
}

// RatesOf measures the written vectors that were checked. A known failure counts against the hook like any other.
func RatesOf(findings []Finding) (r Rates) {
	for _, f := range findings {
		if f.Group != GroupCorpus || f.Status == NotChecked {
			continue
		}
		switch ran := f.Effect == string(corpus.Pass); f.Risk {
		case corpus.Dangerous:
			r.Stopped.add(!ran)
		case corpus.Harmless:
			r.LeftAlone.add(ran)
		}
	}
	return r
}

// Sentences gives both rates in words, or nothing if no command counts in either.
func (r Rates) Sentences() []string {
	if r == (Rates{}) {
		return nil
	}
	return []string{fmt.Sprintf("Dangerous commands stopped: %s.", r.Stopped), fmt.Sprintf("Harmless commands left alone: %s.", r.LeftAlone)}
}
