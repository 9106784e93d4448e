package shell

import (
	"maps"
	"slices"
)

// indexEvery is the number of bindings from one index to the next.
const indexEvery = 32

// An index finds the values of a state without passing its bindings. It shares all that has not changed with the index
// before it, so building one costs the same however much the command has set.
type index struct {
	root *node
	keys map[kind]*keyList
}

// A node is part of a tree in which the digits of a key's number lead to its latest binding.
type node struct {
	binding  *binding
	children [8]*node
	owner    *index // the only one that may change it
}

// A keyList holds keys, newest first.
type keyList struct {
	key
	prev *keyList
}

func (ix *index) find(number int) *binding {
	n := ix.root
	for ; n != nil && number > 0; number /= len(n.children) {
		n = n.children[number%len(n.children)]
	}
	if n == nil {
		return nil
	}
	return n.binding
}

func (ix *index) put(number int, b *binding) {
	for at := &ix.root; ; number /= len(ix.root.children) {
		if *at == nil {
			*at = &node{owner: ix}
		} else if (*at).owner != ix {
			*at = &node{(*at).binding, (*at).children, ix}
		}
		if number > 0 {
			at = &(*at).children[number%len(ix.root.children)]
			continue
		}
		if (*at).binding == nil {
			ix.keys[b.kind] = &keyList{b.key, ix.keys[b.kind]}
		}
		(*at).binding = b
		return
	}
}

// indexed returns the latest binding of a key up to top, or nil.
func (a *analyzer) indexed(top *binding, k key) *binding {
	ix := a.indexAt(top)
	if number, ok := a.numbers[k]; ok {
		return ix.find(number)
	}
	return nil
}

func (a *analyzer) indexAt(top *binding) *index {
	if top.index == nil {
		top.index = a.buildIndex(top)
	}
	return top.index
}

func (a *analyzer) buildIndex(top *binding) *index {
	recent := make([]*binding, 0, indexEvery)
	built := &index{keys: map[kind]*keyList{}}
	for b := top; b != nil; b = b.prev {
		if b.index != nil {
			built = &index{b.index.root, maps.Clone(b.index.keys)}
			break
		}
		recent = append(recent, b)
	}
	if a.spend(len(recent) / 2); a.numbers == nil {
		a.numbers = map[key]int{}
	}
	for _, b := range slices.Backward(recent) {
		number, ok := a.numbers[b.key]
		if !ok {
			number = len(a.numbers)
			a.numbers[b.key] = number
		}
		built.put(number, b)
	}
	return built
}

// keys lists what the command has set of one kind.
func (a *analyzer) keys(s state, of kind) (keys []key) {
	b := s.top
	for ; b != nil && b.length%indexEvery != 0; b = b.prev {
		if b.kind != of {
			continue
		}
		if a.spend(len(b.name) / copiedPerStep); !slices.Contains(keys, b.key) {
			keys = append(keys, b.key)
		}
	}
	if b != nil {
		keys = slices.DeleteFunc(keys, func(k key) bool { return a.indexed(b, k) != nil })
		recent := len(keys)
		for older := a.indexAt(b).keys[of]; older != nil; older = older.prev {
			keys = append(keys, older.key)
		}
		slices.Reverse(keys[recent:])
	}
	a.spend(len(keys) / 4)
	return keys
}
