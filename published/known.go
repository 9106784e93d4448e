package published

import (
	"fmt"
	"slices"
)

// A KnownFailure admits that the gate fails some tests of a claim that its page makes.
type KnownFailure struct {
	Claim string `json:"claim"`
	// Harness, if set, is the only agent under which the tests fail.
	Harness string `json:"harness,omitzero"`
	// Plain says why, or what is planned. It may be empty.
	Plain string `json:"plain,omitzero"`
	// Tests holds the ids that a report gives the failed findings.
	Tests []string `json:"tests"`
}

// KnownFailuresOn returns the entries that apply under an agent.
func (p *Page) KnownFailuresOn(harness string) []KnownFailure {
	return slices.DeleteFunc(slices.Clone(p.KnownFailures), func(k KnownFailure) bool {
		return k.Harness != "" && k.Harness != harness
	})
}

func (p *Page) checkKnownFailures() error {
	for _, k := range p.KnownFailures {
		if !p.Makes(k.Claim) {
			return fmt.Errorf("a known failure cites %s, which is not among the page's claims", k.Claim)
		}
	}
	return nil
}
