package shell

// A gathering joins a long series of states, such as those of every exit in a script. [analyzer.join] would pass the
// whole way from the first of them each time. This passes only what has changed since the one before.
type gathering struct {
	last   state
	keys   []key // that differ among the states
	values map[key][]string
}

func (a *analyzer) gather(g *gathering, s state) {
	if g.last.dead != s.dead {
		if g.last.dead {
			*g = gathering{last: s}
		}
		return
	}
	keys, _ := a.changed(g.last, s)
	if len(keys) > 0 && g.values == nil {
		g.values = map[key][]string{}
	}
	for _, k := range keys {
		earlier, ok := g.values[k]
		if !ok {
			earlier, g.keys = a.get(g.last, k), append(g.keys, k)
		}
		g.values[k] = a.union(earlier, a.get(s, k))
	}
	g.last = s
}

// gathered returns the state after any of those in g.
func (a *analyzer) gathered(g *gathering) state {
	s := g.last
	a.spend(len(g.keys))
	for _, k := range g.keys {
		s = s.with(k, g.values[k]...)
	}
	return s
}
