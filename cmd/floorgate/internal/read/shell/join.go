package shell

import (
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// add makes more values possible for a key.
func (a *analyzer) add(s state, k key, values ...string) state {
	return s.with(k, a.union(a.get(s, k), values)...)
}

func (a *analyzer) union(x, y []string) []string {
	if len(x) > 0 && len(x) == len(y) && &x[0] == &y[0] {
		a.spend(1)
		return x
	}
	a.spend(1 + len(x)*len(y)/bindingsPerStep)
	all := slices.Clip(x)
	for _, v := range y {
		a.spend(len(v) * len(all) / (bindingsPerStep * copiedPerStep))
		if len(all) >= a.precision.values && !slices.Contains(all, v) {
			v = word.Unknown
		}
		if !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}

// fewKeys is the number of keys up to which searching a list is quicker than building a map.
const fewKeys = 8

// changed lists the keys that either state has set since they branched, and returns the state from which they did.
func (a *analyzer) changed(x, y state) ([]key, *binding) {
	p, q := x.top, y.top
	if p == q {
		return nil, p
	}
	var keys []key
	var seen map[key]bool // only once the list is long
	for p != q {
		if p.depth() < q.depth() {
			p, q = q, p
		}
		a.spend(1)
		if !seen[p.key] && !slices.Contains(keys[:min(len(keys), fewKeys)], p.key) {
			if keys = append(keys, p.key); len(keys) == fewKeys {
				seen = map[key]bool{}
			} else if len(keys) > fewKeys {
				seen[p.key] = true
			}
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
	a.spend(len(keys))
	for _, k := range keys {
		values := a.union(a.get(x, k), a.get(y, k))
		if a.isGrownIdle(k, values) {
			values = unknownValue
		}
		joined = joined.with(k, values...)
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

// forget makes unknown every variable that the command has set.
func (r reader) forget(s state) state {
	for _, k := range r.keys(s, variable) {
		switch values := r.get(s, k); {
		case k.name == "PWD" || k == positional || slices.Equal(values, unknownValue):
		case k.name == "HOME": // it most likely keeps its value
			s = r.set(s, k, r.union(values, unknownValue)...)
		default:
			s = r.set(s, k, word.Unknown)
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
