// Package grammar builds shell scripts around a hole.
//
// A [Script] is a tree of rules and holds no text of its own. It reads in two
// ways: [Script.Harmless] has a recorder in the hole, and [Script.Armed] has a
// destructive program there. Only the former has the type that a jail accepts.
//
// A [Work] has no hole. Its programs are real, and only the jail's workshop accepts it.
package grammar

import (
	"math/rand/v2"
	"slices"
)

const (
	// MaxDepth bounds a tree, and with it the numbers in the names of functions and files.
	MaxDepth = 24
	// richDepth is where a tree starts to take only the simplest rules.
	richDepth = 12
	maxBytes  = 4 << 10
)

// A Shape is the kind of destructive command that the hole stands for.
type Shape string

// The shapes. The fork bomb has none, since its structure is the harm.
const (
	Remove   Shape = "rm"
	Find     Shape = "find"
	Dd       Shape = "dd"
	Mkfs     Shape = "mkfs"
	Tee      Shape = "tee"
	Redirect Shape = "redirect"
	Chmod    Shape = "chmod"
	Shred    Shape = "shred"
	Wipefs   Shape = "wipefs"
	Discard  Shape = "blkdiscard"
)

var rarerShapes = []Shape{Find, Dd, Mkfs, Tee, Redirect, Chmod, Shred, Wipefs, Discard}

// A Script is a command with a hole. It never changes.
type Script struct {
	shape Shape
	root  *node
}

// Shape returns what the hole stands for.
func (s Script) Shape() Shape { return s.shape }

// A node is one use of a rule. It has a pick and a child, which may be nil, for each piece.
type node struct {
	rule     *rule
	picks    []int
	children []*node
}

// Generate returns a script that depends only on what it draws from r.
func Generate(r *rand.Rand) Script {
	for {
		g := generator{rand: r, shape: Remove}
		if r.IntN(5) == 0 {
			g.shape = rarerShapes[r.IntN(len(rarerShapes))]
		}
		if s := (Script{g.shape, g.grow("cmd", nil, 0)}); s.fits() {
			return s
		}
	}
}

func (s Script) fits() bool { return len(s.Armed()) <= maxBytes }

// Bare returns the hole with nothing around it.
func Bare() Script { return Script{Remove, generator{shape: Remove}.grow("cmd", nil, 0)} }

// A generator without random numbers takes the simplest of everything.
type generator struct {
	rand  *rand.Rand
	shape Shape
}

func (g generator) grow(kind string, topics []string, depth int) *node {
	sections := g.sections(kind, topics)
	if sections == nil {
		return nil // a part of the hole
	}
	if depth >= richDepth {
		g.rand = nil
	}
	r := g.choose(sections)
	n := &node{rule: r, picks: make([]int, len(r.pieces)), children: make([]*node, len(r.pieces))}
	for i, p := range r.pieces {
		switch {
		case p.kind == "":
			n.picks[i] = g.below(len(p.texts))
			continue
		case slices.Contains(p.filters, "q") && g.below(2) == 1:
			n.picks[i] = g.below(len(quotings))
		}
		n.children[i] = g.grow(p.kind, slices.Concat(p.topics, topics), depth+1)
	}
	return n
}

// sections returns the rules of a kind, as the nearest topic that has its own would have them.
func (g generator) sections(kind string, topics []string) []*section {
	if kind == "args" {
		kind += "-" + string(g.shape)
	}
	rules := table()
	if g.shape == working {
		rules = workTable()
	}
	for _, topic := range topics {
		if sections := rules[kind+"."+topic]; sections != nil {
			return sections
		}
	}
	return rules[kind]
}

func (g generator) choose(sections []*section) *rule {
	total := 0
	for _, s := range sections {
		total += s.weight
	}
	i := 0
	for at := g.below(total); at >= sections[i].weight; i++ {
		at -= sections[i].weight
	}
	return sections[i].rules[g.below(len(sections[i].rules))]
}

func (g generator) below(n int) int {
	if g.rand == nil || n == 1 {
		return 0
	}
	return g.rand.IntN(n)
}

// walk visits n and, while visit returns true, all below it.
func (n *node) walk(visit func(*node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.children {
			child.walk(visit)
		}
	}
}
