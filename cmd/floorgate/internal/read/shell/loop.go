package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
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
	end := r.after(r.conditionally().list(body, s))
	return r.join(end, r.loop.continued)
}

// repeat returns the state after any number of steps, none included.
func (r reader) repeat(s state, step func(state) state) state {
	for round := 1; round <= r.precision.loopRounds+1; round++ {
		removed, trusted := len(r.removals.seen), r.removals.trusted
		anything := r.removals.anything
		next := r.join(s, step(s))
		grown := r.grown(s, next)
		// What this round removes, a cd of the next may lack.
		if len(grown) == 0 && (trusted == r.removals.trusted || removed == len(r.removals.seen) && anything == r.removals.anything) {
			break
		}
		if s = next; round >= r.precision.loopRounds {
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

// countedLoop reads a loop whose head is arithmetic.
func (r reader) countedLoop(head syntax.Node, body []*syntax.Stmt, s state) outcome {
	r = r.enterLoop(s)
	s = r.expand(s, func(x *expansion) { x.evaluate(head) })
	s = r.repeat(s, func(s state) state { return r.round(body, s) })
	return either(r.join(s, r.loop.broken))
}

func (r reader) forLoop(c *syntax.ForClause, s state) outcome {
	iter, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return r.countedLoop(c.Loop, c.Do, s)
	}
	r = r.enterLoop(s)
	done := s.unreachable()
	r.expand(s, func(x *expansion) {
		items := x.fields(iter.Items)
		if !iter.InPos.IsValid() && !iter.Lparen.IsValid() {
			items = x.pickList(positional)
		}
		r.noteData(items...)
		done = r.join(done, r.iterate(c, iter, items, x.s))
	})
	return either(r.join(done, r.loop.broken))
}

// iterate reads the body for each item. A glob or an unknown item may stand for any number of them.
func (r reader) iterate(c *syntax.ForClause, iter *syntax.WordIter, items []string, s state) state {
	assign := func(s state, values ...string) state {
		if iter.Name != nil {
			return r.assign(s, iter.Name.Value, values...)
		}
		for _, name := range iter.Names { // zsh takes several items at a time, and pads the last round
			s = r.assign(s, name.Value, r.union(values, emptyValue)...)
		}
		return s
	}
	if c.Select || iter.Name == nil || len(items) == 0 || len(items) > r.Limits.LoopItems {
		values := r.union(nil, items)
		if len(values) == 0 {
			values = unknownValue
		}
		return r.repeat(s, func(s state) state { return r.round(c.Do, assign(s, values...)) })
	}
	for _, item := range items {
		step := func(s state) state { return r.round(c.Do, assign(s, item)) }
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
