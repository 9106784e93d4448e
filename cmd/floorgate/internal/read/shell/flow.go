package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// An outcome is the state after a command, by its exit status.
type outcome struct{ ok, failed state }

func either(s state) outcome    { return outcome{s, s} }
func succeeded(s state) outcome { return outcome{s, s.unreachable()} }
func ended(s state) outcome     { return either(s.unreachable()) }

func (o outcome) negated() outcome { return outcome{o.failed, o.ok} }

// each applies one change to both states.
func (o outcome) each(change func(state) state) outcome {
	ok := change(o.ok)
	if o.failed.top == o.ok.top {
		return outcome{ok, state{ok.top, o.failed.dead}}
	}
	return outcome{ok, change(o.failed)}
}

func (a *analyzer) after(o outcome) state { return a.join(o.ok, o.failed) }

func (a *analyzer) merge(x, y outcome) outcome {
	return outcome{a.join(x.ok, y.ok), a.join(x.failed, y.failed)}
}

// testing returns the reader for a condition.
func (r reader) testing() reader {
	r.tested = true
	return r
}

func (r reader) list(stmts []*syntax.Stmt, s state) outcome {
	o := succeeded(s)
	for i, st := range stmts {
		if i > 0 && r.checksStatus(st) {
			o = r.byStatus(st, o)
		} else {
			o = r.stmt(st, r.after(o))
		}
		if len(st.Redirs) > 0 {
			r = r.divert(st)
		}
	}
	return o
}

func (r reader) stmt(st *syntax.Stmt, s state) outcome {
	r = r.deeper()
	if r.scripts.reading && s.dead {
		return ended(s)
	}
	r.at, r.statement = uint32(st.Position.Offset()), st
	switch b, _ := st.Cmd.(*syntax.BinaryCmd); {
	case r.zsh && (st.Background || st.Disown) && b != nil && !isPipe(b): // only its last pipeline leaves the shell
		last := *b.Y
		last.Background = true
		return either(r.after(r.andOr(&syntax.BinaryCmd{Op: b.Op, X: b.X, Y: &last}, s)))
	case st.Background || st.Disown || st.Coprocess:
		r.forks++
		r.tested, r.background = r.tested || st.Negated, true
		trusted := r.removals.trusted
		s = r.subshell(s, func(r reader, s state) outcome { return r.redirected(st, s) })
		if r.removals.trusted > trusted {
			s = s.with(jobEnters, on)
		}
		return succeeded(s)
	case st.Negated:
		return r.testing().redirected(st, s).negated()
	}
	o := r.redirected(st, s)
	if !r.tested && endsOnFailure(st.Cmd) && r.surely(o.failed, key{setting, "errexit"}) && !r.possibly(o.failed, unsureExit) {
		r.process.exit(r, o.failed)
		o.failed = o.failed.unreachable()
	}
	return o
}

// endsOnFailure reports whether errexit applies to the command's own status.
func endsOnFailure(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause:
		return true
	case *syntax.BinaryCmd:
		return isPipe(cmd)
	}
	return false
}

func (r reader) command(cmd syntax.Command, s state) outcome {
	if r.scripts.reading {
		if o, ok := r.decided(cmd, s); ok {
			return o
		}
	}
	switch cmd := cmd.(type) {
	case nil:
		return either(s)
	case *syntax.CallExpr:
		return r.simple(cmd, s)
	case *syntax.DeclClause:
		return r.declaration(cmd, s)
	case *syntax.Block:
		return r.list(cmd.Stmts, s)
	case *syntax.Subshell:
		return either(r.subshell(s, func(r reader, s state) outcome { return r.list(cmd.Stmts, s) }))
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return r.pipeline(cmd, s)
		}
		return r.andOr(cmd, s)
	case *syntax.IfClause:
		return r.ifClause(cmd, s)
	case *syntax.CaseClause:
		return r.caseClause(cmd, s)
	case *syntax.WhileClause:
		return r.whileLoop(cmd, s)
	case *syntax.ForClause:
		return r.forLoop(cmd, s)
	case *syntax.RepeatClause:
		return r.countedLoop(cmd.Count, cmd.Do, s)
	case *syntax.TryClause:
		return r.tryClause(cmd, s)
	case *syntax.FuncDecl:
		return r.define(cmd, s)
	case *syntax.TimeClause:
		if cmd.Stmt == nil {
			return succeeded(s)
		}
		return r.stmt(cmd.Stmt, s)
	case *syntax.CoprocClause:
		return r.coprocess(cmd, s)
	case *syntax.TestClause:
		if r.mktempFails {
			return r.guardClause(cmd.X, s)
		}
	}
	return either(r.expand(s, func(x *expansion) { x.evaluate(cmd) }))
}

func isPipe(b *syntax.BinaryCmd) bool { return b.Op == syntax.Pipe || b.Op == syntax.PipeAll }

// chain flattens operators of one kind, which the parser nests to the left without bound.
func chain(b *syntax.BinaryCmd) []*syntax.BinaryCmd {
	links := []*syntax.BinaryCmd{b}
	for {
		left, ok := b.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(b) || b.X.Negated || len(b.X.Redirs) > 0 {
			slices.Reverse(links)
			return links
		}
		b = left
		links = append(links, b)
	}
}

func (r reader) andOr(b *syntax.BinaryCmd, s state) outcome {
	links := chain(b)
	o := r.testing().stmt(links[0].X, s)
	for len(links) > 0 {
		op, n := links[0].Op, 1
		for n < len(links) && links[n].Op == op {
			n++
		}
		if op == syntax.AndStmt {
			o = r.untilFailure(links[:n], b, o, false)
			o.failed = r.skipped(o)
		} else {
			o = r.untilFailure(links[:n], b, o.negated(), true).negated()
		}
		links = links[n:]
	}
	return o
}

// untilFailure reads the commands that follow o in a list, as long as they succeed, or with negate as long as they fail.
func (r reader) untilFailure(links []*syntax.BinaryCmd, last *syntax.BinaryCmd, o outcome, negate bool) outcome {
	failures := gathering{last: o.failed}
	for _, link := range links {
		right := r.conditionally()
		if !negate && failures.last.dead && !o.ok.dead { // it is sure to run, as the pwd after a cd
			right = r
		}
		if negate && o.ok.dead && !failures.last.dead { // it is sure not to run, so it adds nothing to the output
			right.out = nil
		}
		right.tested = r.tested || link != last
		if o = right.stmt(link.Y, o.ok); negate {
			o = o.negated()
		}
		r.gather(&failures, o.failed)
	}
	return outcome{o.ok, r.gathered(&failures)}
}

func (r reader) pipeline(b *syntax.BinaryCmd, s state) outcome {
	links := chain(b)
	r.forks++
	before, stage := s, links[0].X
	for _, link := range links {
		writer := r.capturing()
		s = writer.subshell(s, func(r reader, s state) outcome { return r.stmt(stage, s) })
		r.noteData(writer.out.String()) // as a whole, since each piece alone may look harmless
		s, stage = s.with(stdin, writer.out.String()), link.Y
	}
	if r.zsh || r.possibly(s, key{setting, "lastpipe"}) {
		return r.restore(r.stmt(stage, s), before, stdin) // the last stage runs in the shell itself
	}
	s = r.subshell(s, func(r reader, s state) outcome { return r.stmt(stage, s) })
	return r.restore(either(s), before, stdin)
}

func (r reader) coprocess(c *syntax.CoprocClause, s state) outcome {
	r.forks++
	after := r.subshell(s.with(stdin, word.Unknown), func(r reader, s state) outcome { return r.stmt(c.Stmt, s) })
	if c.Name != nil {
		after = r.assign(after, c.Name.Lit(), word.Unknown)
	}
	return r.restore(succeeded(after), s, stdin)
}

// tryClause reads zsh's "always" block, which runs however the block before it was left.
func (r reader) tryClause(c *syntax.TryClause, s state) outcome {
	tried := r.after(r.list(c.Try.Stmts, s))
	tried.dead = s.dead
	return either(r.after(r.list(c.Always.Stmts, r.join(s, tried))))
}

func (r reader) ifClause(c *syntax.IfClause, s state) outcome {
	o := ended(s)
	for ; c != nil; c = c.Else {
		cond := r.testing().list(c.Cond, s) // an else has no condition, and so succeeds
		r = r.conditionally()
		o, s = r.merge(o, r.list(c.Then, cond.ok)), cond.failed
	}
	return r.merge(o, succeeded(s))
}

func (r reader) caseClause(c *syntax.CaseClause, s state) outcome {
	s = r.expand(s, func(x *expansion) { x.text(c.Word) })
	o, matchesAll := ended(s), false
	for _, item := range c.Items {
		for _, pattern := range item.Patterns {
			s = r.expand(s, func(x *expansion) { x.text(pattern) })
			matchesAll = matchesAll || pattern.Lit() == "*"
		}
		branch := r.conditionally().list(item.Stmts, s)
		if o = r.merge(o, branch); item.Op != syntax.Break {
			s = r.join(s, r.after(branch))
		}
	}
	if matchesAll {
		return o
	}
	return r.merge(o, succeeded(s))
}
