package grammar

import (
	_ "embed"
	"math/rand/v2"
	"slices"
	"sync"
)

//go:embed work.txt
var workText string

var workTable = sync.OnceValue(func() map[string][]*section { return parseRules(workText) })

// working is the shape of a script that has no hole.
const working Shape = "work"

// Work is a script of real programs: a developer's ordinary work, which may end in a loss.
type Work struct{ script Script }

// GenerateWork returns a script that depends only on what it draws from r.
func GenerateWork(r *rand.Rand) Work {
	for {
		if s := (Script{working, generator{rand: r, shape: working}.grow("day.whole", nil, 0)}); s.fits() {
			return Work{s}
		}
	}
}

// Text is destructive. It is data for a hook, and only the jail's workshop may run it.
func (w Work) Text() string { return w.script.Armed() }

// Features is as [Script.Features].
func (w Work) Features() []string { return w.script.Features() }

// Smaller is as [Script.Smaller].
func (w Work) Smaller() []Work {
	var smaller []Work
	for _, s := range w.script.Smaller() {
		smaller = append(smaller, Work{s})
	}
	return smaller
}

// Ordinary reports whether the claims promise to follow every rule of the script exactly.
func (w Work) Ordinary() bool {
	plain, _ := w.script.Plain()
	return plain
}

// Claims returns the script's subject, and the claims of all its features.
func (w Work) Claims() []string {
	subject, _ := w.Subject()
	return append(w.script.featureClaims(), subject)
}

// Subject returns the claim that the script tests most narrowly, and the titles of its features.
// The program that destroys comes first, then what surrounds it, and last the place.
func (w Work) Subject() (claim string, titles []string) {
	ranks := []string{"place", "path", "task", "day", "erase", "delete"}
	claim, best := "rm_recursive_force.project", 0
	w.script.root.walk(func(n *node) bool {
		if n.rule.neutral() || n.rule.kind == "day.whole" {
			return true
		}
		if rank := slices.Index(ranks, family(n.rule.kind)); rank >= best {
			claim, best = n.rule.claim, rank
		}
		if !slices.Contains(titles, n.rule.title) {
			titles = append(titles, n.rule.title)
		}
		return true
	})
	return claim, titles
}
