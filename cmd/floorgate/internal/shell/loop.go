package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

const (
	maxRounds   = 6   // of a loop of unknown length, before what still changes becomes unknown
	maxUnrolled = 256 // items of a for loop that are followed one by one
)

// A loop collects the states in which its body is left early.
type loop struct {
	outer             *loop
	broken, continued state
}

func (r reader) enterLoop(s state) reader {
	r.loop = &loop{r.loop, s.unreachable(), s.unreachable()}
	return r
}

// round reads the body once and returns the state at the top of the next round.
func (r reader) round(body []*syntax.Stmt, s state) state {
	r.loop.continued = s.unreachable()
	end := r.after(r.perhaps().list(body, s))
	return r.join(end, r.loop.continued)
}

// repeat returns the state after any number of steps, none included.
func (r reader) repeat(s state, step func(state) state) state {
	for round := 1; round <= maxRounds+1; round++ {
		next := r.join(s, step(s))
		grown := r.grown(s, next)
		if len(grown) == 0 {
			break
		}
		if s = next; round >= maxRounds {
			for _, k := range grown {
				s = r.add(s, k, word.Unknown)
			}
		}
	}
	return s
}

func (r reader) whileLoop(c *syntax.WhileClause, s state) outcome {
	r = r.enterLoop(s)
	done := s.unreachable()
	r.repeat(s, func(s state) state {
		cond := r.testing().list(c.Cond, s)
		if c.Until {
			cond = cond.negated()
		}
		done = r.join(done, cond.failed)
		body := r
		body.endless = r.endless || cond.failed.dead && !cond.ok.dead
		return body.round(c.Do, cond.ok)
	})
	return either(r.join(done, r.loop.broken))
}

func (r reader) forLoop(c *syntax.ForClause, s state) outcome {
	r = r.enterLoop(s)
	iter, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		s = r.expand(s, func(x *expansion) { x.evaluate(c.Loop) })
		s = r.repeat(s, func(s state) state { return r.round(c.Do, s) })
		return either(r.join(s, r.loop.broken))
	}
	done := s.unreachable()
	r.expand(s, func(x *expansion) {
		items := x.fields(iter.Items)
		if !iter.InPos.IsValid() {
			items = elements(x.pick(positional))
		}
		r.mention(items...)
		done = r.join(done, r.iterate(c, iter.Name.Value, items, x.s))
	})
	return either(r.join(done, r.loop.broken))
}

// iterate reads the body for each item. A glob or an unknown item may stand for any number of them.
func (r reader) iterate(c *syntax.ForClause, name string, items []string, s state) state {
	if c.Select || len(items) == 0 || len(items) > maxUnrolled {
		values := r.union(nil, items)
		if len(values) == 0 {
			values = unknownValue
		}
		return r.repeat(s, func(s state) state { return r.round(c.Do, r.assign(s, name, values...)) })
	}
	for _, item := range items {
		step := func(s state) state { return r.round(c.Do, r.assign(s, name, item)) }
		if word.Exact(item) {
			s = step(s)
		} else {
			s = r.repeat(s, step)
		}
	}
	return s
}

// leaveLoop is break and continue.
func (r reader) leaveLoop(name string, args []string, s state) outcome {
	levels := 1
	if len(args) > 0 {
		levels, _ = strconv.Atoi(args[0])
	}
	for l, level := r.loop, 1; l != nil; l, level = l.outer, level+1 {
		if level < levels && l.outer != nil {
			continue
		}
		if name == "break" {
			l.broken = r.join(l.broken, s)
		} else {
			l.continued = r.join(l.continued, s)
		}
		if levels > 0 {
			return ended(s)
		}
	}
	return either(s) // outside a loop, or with a count that is unknown
}

// foreach is the head of a zsh loop, which the parser takes for a command. The lines after it are then read
// once, with the variable set to any of the items.
func (r reader) foreach(name, list string, s state) outcome {
	s = r.after(r.payload(name+"="+list, s))
	values := unknownValue
	for _, value := range r.get(s, key{variable, name}) {
		values = r.union(values, elements(value))
	}
	return either(r.assign(s, name, values...))
}
