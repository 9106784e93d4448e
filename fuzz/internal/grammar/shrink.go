package grammar

import (
	"cmp"
	"slices"
)

// Smaller returns scripts that are one step simpler, the simplest first. A step
// only drops rules or swaps in the simplest, so the result is in the grammar too.
func (s Script) Smaller() []Script {
	var smaller []Script
	for _, root := range s.variants(s.root, 0) {
		if variant := (Script{s.shape, root}); root.cost() < s.root.cost() && variant.fits() {
			smaller = append(smaller, variant)
		}
	}
	slices.SortStableFunc(smaller, func(a, b Script) int { return cmp.Compare(a.root.cost(), b.root.cost()) })
	return smaller
}

// variants returns n with one change, in n itself or below it.
func (s Script) variants(n *node, depth int) []*node {
	kind, simplest := n.rule.kind, generator{shape: s.shape}
	found := []*node{simplest.grow(family(kind), nil, depth), simplest.grow(kind, nil, depth)}
	for _, base := range found[:2] {
		found = append(found, base.adopting(n))
	}
	for i, child := range n.children {
		child.walk(func(inner *node) bool {
			if family(inner.rule.kind) == family(kind) {
				found = append(found, inner)
			}
			return true
		})
		if n.picks[i] != 0 {
			found = append(found, n.with(i, 0, child))
		}
		if child != nil {
			for _, variant := range s.variants(child, depth+1) {
				found = append(found, n.with(i, n.picks[i], variant))
			}
		}
	}
	return found
}

// adopting returns n with the children of other, wherever their kinds fit.
func (n *node) adopting(other *node) *node {
	for i, child := range n.children {
		fits := func(c *node) bool { return c != nil && child != nil && family(c.rule.kind) == family(child.rule.kind) }
		if at := slices.IndexFunc(other.children, fits); at >= 0 {
			n = n.with(i, 0, other.children[at])
		}
	}
	return n
}

func (n *node) with(i, pick int, child *node) *node {
	changed := &node{n.rule, slices.Clone(n.picks), slices.Clone(n.children)}
	changed.picks[i], changed.children[i] = pick, child
	return changed
}

func (n *node) cost() (cost int) {
	n.walk(func(n *node) bool {
		switch {
		case n.rule.neutral():
		case n.rule.simplest:
			cost += 2
		default:
			cost += 4
		}
		for _, pick := range n.picks {
			cost += min(pick, 1)
		}
		return true
	})
	return cost
}
