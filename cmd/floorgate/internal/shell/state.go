package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

// A state maps keys to sets of possible values. It is an immutable list of changes, newest first, so a
// branch costs nothing and a join costs only what the branches changed.
type state struct {
	top *binding
	// dead marks code that cannot run. It is still read, but it changes nothing for what follows.
	dead bool
}

type binding struct {
	key
	values []string
	prev   *binding
	length int
}

type key struct {
	kind kind
	name string
}

type kind uint8

const (
	variable   kind = iota
	exported        // on, if children see the variable
	attribute       // readOnly or altered
	local           // on, if the name is local to the call at that depth
	definition      // the index of a function
	alias
	setting
	descriptor // the text that can be read from it
	file       // the text that the command wrote there
)

var (
	directory     = key{setting, "directory"}
	dirStack      = key{setting, "stack"}
	linkCount     = key{setting, "links"}
	globalAliases = key{setting, "global aliases"}
	positional    = key{variable, "@"}
	stdin         = key{descriptor, "0"}
)

// Values with a meaning of their own. A list is listMark, then each element followed by listMark.
const (
	on       = "on"
	listMark = "\x1a"
	unset    = "\x1a\x00unset"
	absent   = "\x1a\x00absent" // probably unset: unknown by itself, but a default applies
	// spread is unknown text that may be any number of words.
	spread = word.Unknown + word.Unknown
)

var (
	unknownValue = []string{word.Unknown}
	emptyValue   = []string{""}
	unknownList  = []string{listOf(spread)}
)

func listOf(elements ...string) string {
	if len(elements) == 0 {
		return listMark
	}
	return listMark + strings.Join(elements, listMark) + listMark
}

// elements returns the members of a list. Any other value that is set is a list of one.
func elements(value string) []string {
	switch {
	case value == unset || value == listMark:
		return nil
	case value == absent || value == word.Unknown:
		return []string{spread}
	case strings.HasPrefix(value, listMark):
		return strings.Split(value[1:len(value)-1], listMark)
	}
	return []string{value}
}

func (b *binding) depth() int {
	if b == nil {
		return 0
	}
	return b.length
}

func (s state) with(k key, values ...string) state {
	s.top = &binding{k, values, s.top, s.top.depth() + 1}
	return s
}

func (s state) unreachable() state { return state{s.top, true} }

// bindingsAStep is how many list entries are passed for the price of one step.
const bindingsAStep = 32

func (a *analyzer) get(s state, k key) []string {
	b := s.top
	for b != nil && b.key != k {
		b = b.prev
	}
	a.spend((s.top.depth() - b.depth()) / bindingsAStep)
	if b != nil {
		return b.values
	}
	return a.initial(k)
}

// initial gives the value of a key that the command has not set.
func (a *analyzer) initial(k key) []string {
	switch k {
	case directory, key{variable, "PWD"}:
		return []string{cmp.Or(a.Dir, word.Unknown)}
	case key{variable, "HOME"}:
		return []string{cmp.Or(a.Home, word.Unknown)}
	case key{variable, "TMPDIR"}:
		return []string{cmp.Or(a.TempDir, absent)}
	case key{variable, "IFS"}:
		return []string{defaultSeparators}
	case key{variable, "CDPATH"}:
		return []string{absent}
	case key{exported, "HOME"}, key{exported, "TMPDIR"}:
		return []string{on}
	case positional:
		return unknownList
	}
	if k.kind == variable || k.kind == descriptor {
		return unknownValue
	}
	return emptyValue
}

// surely reports whether the key is on in every case, and possibly whether it is in some.
func (a *analyzer) surely(s state, k key) bool   { return slices.Equal(a.get(s, k), []string{on}) }
func (a *analyzer) possibly(s state, k key) bool { return slices.Contains(a.get(s, k), on) }

// add makes more values possible for a key.
func (a *analyzer) add(s state, k key, values ...string) state {
	return s.with(k, a.union(a.get(s, k), values)...)
}

func (a *analyzer) union(x, y []string) []string {
	a.spend(1 + len(x)*len(y)/bindingsAStep)
	all := slices.Clip(x)
	for _, v := range y {
		if len(all) >= maxValues && !slices.Contains(all, v) {
			v = word.Unknown
		}
		if !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}

// changed lists the keys that either state has set since they parted, and returns the point of parting.
func (a *analyzer) changed(x, y state) ([]key, *binding) {
	p, q := x.top, y.top
	if p == q {
		return nil, p
	}
	var keys []key
	seen := map[key]bool{}
	for p != q {
		if p.depth() < q.depth() {
			p, q = q, p
		}
		a.spend(1)
		if !seen[p.key] {
			seen[p.key] = true
			keys = append(keys, p.key)
		}
		p = p.prev
	}
	return keys, p
}

// join returns the state after either x or y.
func (a *analyzer) join(x, y state) state {
	if x.dead != y.dead {
		if x.dead {
			return y
		}
		return x
	}
	keys, common := a.changed(x, y)
	joined := state{common, x.dead}
	for _, k := range keys {
		joined = joined.with(k, a.union(a.get(x, k), a.get(y, k))...)
	}
	return joined
}

// grown lists the keys for which next allows a value that s does not.
func (a *analyzer) grown(s, next state) []key {
	keys, _ := a.changed(s, next)
	return slices.DeleteFunc(keys, func(k key) bool {
		before := a.get(s, k)
		return len(a.union(before, a.get(next, k))) == len(before)
	})
}

// keys lists what the command has set of one kind.
func (a *analyzer) keys(s state, of kind) []key {
	keys, _ := a.changed(s, state{})
	return slices.DeleteFunc(keys, func(k key) bool { return k.kind != of })
}

// forget makes unknown every variable that the command has set.
func (a *analyzer) forget(s state) state {
	for _, k := range a.keys(s, variable) {
		if k.name != "PWD" && k != positional && !slices.Equal(a.get(s, k), unknownValue) {
			s = s.with(k, word.Unknown)
		}
	}
	return s
}

// restore gives the keys the values that they have in before.
func (a *analyzer) restore(o outcome, before state, keys ...key) outcome {
	return o.each(func(s state) state {
		for _, k := range keys {
			s = s.with(k, a.get(before, k)...)
		}
		return s
	})
}
