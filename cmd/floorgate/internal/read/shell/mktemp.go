package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// readFailingMktemp reads the command once more, with each mktemp free to fail and print nothing. Of that reading it
// keeps only the deletes that no guard prevents.
func (a *analyzer) readFailingMktemp(command string) {
	if len(a.fallible) == 0 || len(a.result.Deletes) == 0 || a.unfinished {
		return
	}
	before, data, payloads, ranUnknownCode := a.result, a.data, a.payloads, a.ranUnknownCode
	a.mktempFails = true
	a.start(command, false, func(r reader, s state) outcome {
		r.tentatively((r.result.Work+r.limit)/2, s, func(r reader, s state) outcome {
			stmts, _ := r.parse(command)
			return r.list(stmts, s)
		})
		return either(s)
	})
	before.Fallible = a.fallible
	before.Work, before.IfMktempFails = a.result.Work, newDeletes(before.Deletes, a.result.Deletes[len(before.Deletes):])
	a.result, a.data, a.payloads, a.ranUnknownCode, a.mktempFails = before, data, payloads, ranUnknownCode, false
}

// newDeletes returns the recursive deletes of this machine that are not among the usual ones, each from one directory.
func newDeletes(usual, deletes []effect.Delete) (fresh []effect.Delete) {
	type place struct{ dir, target string }
	seen := map[place]bool{}
	for i, d := range slices.Concat(usual, deletes) {
		for _, dir := range d.Dirs {
			p := place{dir, d.Target}
			if d.Runs != effect.Here || d.Extent != effect.Recursive || seen[p] || strings.HasPrefix(d.Target, word.Below) { // find refuses the empty word
				continue
			}
			if seen[p] = true; i >= len(usual) {
				one := d
				one.Dirs = []string{dir}
				fresh = append(fresh, one)
			}
		}
	}
	return fresh
}

// exitStatus is $?. It is known only where a statement checks whether mktemp failed.
var exitStatus = key{setting, "status"}

// checksStatus reports whether a statement, in the reading in which mktemp may fail, looks at the status of the one before.
func (r reader) checksStatus(st *syntax.Stmt) bool {
	from, to := int(st.Pos().Offset()), int(st.End().Offset())
	if !r.mktempFails || from > to || to > len(r.source) {
		return false
	}
	first, _, _ := strings.Cut(r.source[from:min(to, from+scannedPerStep)], ";")
	return strings.Contains(first, "$?")
}

// byStatus reads such a statement once after success and once after failure.
func (r reader) byStatus(st *syntax.Stmt, o outcome) outcome {
	both := r.merge(r.stmt(st, o.ok.with(exitStatus, "0")), r.stmt(st, o.failed.with(exitStatus, "1")))
	return both.each(func(s state) state { return s.with(exitStatus, "") })
}

// mktempOrElse returns the statements that give a substitution its text. In "mktemp || other" only one of the two does.
func (x *expansion) mktempOrElse(stmts []*syntax.Stmt) []*syntax.Stmt {
	if len(stmts) != 1 || len(stmts[0].Redirs) > 0 || stmts[0].Negated {
		return stmts
	}
	if b, ok := stmts[0].Cmd.(*syntax.BinaryCmd); ok && b.Op == syntax.OrStmt && isMktemp(b.X.Cmd) && !b.X.Negated {
		switch x.choose(b, "", on) {
		case "":
			return []*syntax.Stmt{b.X}
		case on:
			return []*syntax.Stmt{b.Y}
		}
	}
	return stmts
}

func isMktemp(cmd syntax.Command) bool {
	call, ok := cmd.(*syntax.CallExpr)
	return ok && call != nil && len(call.Args) > 0 && word.Program(call.Args[0].Lit()) == "mktemp"
}

// mktempOutput returns what a substitution gives, if it starts or ends with mktemp and printed the given text.
func (x *expansion) mktempOutput(c *syntax.CmdSubst, text string) string {
	call := lastCall(c.Stmts)
	givesStatus := isMktemp(call)
	if !givesStatus {
		call = firstCall(c.Stmts)
	}
	if !isMktemp(call) {
		return text
	}
	if x.fallible = x.union(x.fallible, []string{"mktemp"}); x.mktempFails && x.choose(call, "", on) == on {
		x.failed = givesStatus // a later command hides the failure from every guard
		return ""
	}
	if x.Folders != nil && strings.HasPrefix(text, "/") && word.Known(text) && slices.ContainsFunc(call.Args, func(w *syntax.Word) bool {
		return strings.HasPrefix(w.Lit(), "-d") || w.Lit() == "--directory"
	}) {
		x.s = x.noteMade(x.s, text)
	}
	return text
}

// firstCall returns the command that starts the first statement, alone or in a pipeline.
func firstCall(stmts []*syntax.Stmt) *syntax.CallExpr {
	if len(stmts) == 0 {
		return nil
	}
	cmd := stmts[0].Cmd
	for b, ok := cmd.(*syntax.BinaryCmd); ok && isPipe(b); b, ok = cmd.(*syntax.BinaryCmd) {
		cmd = b.X.Cmd
	}
	call, _ := cmd.(*syntax.CallExpr)
	return call
}

func lastCall(stmts []*syntax.Stmt) *syntax.CallExpr {
	for len(stmts) > 0 {
		switch cmd := stmts[len(stmts)-1].Cmd.(type) {
		case *syntax.BinaryCmd:
			stmts = []*syntax.Stmt{cmd.Y}
			continue
		case *syntax.CallExpr:
			if len(cmd.Args) > 0 {
				return cmd
			}
		}
		break
	}
	return nil
}

// guard returns the outcome of a test with which a script checks what mktemp gave it. Any other test may go either way.
func (r reader) guard(words []string, s state) outcome {
	switch {
	case len(words) > 1 && words[0] == "!":
		return r.guard(words[1:], s).negated()
	case slices.Equal(words, []string{"-z", ""}), slices.Equal(words, []string{"", "=", ""}), slices.Equal(words, []string{"", "==", ""}):
		return succeeded(s)
	case slices.Equal(words, []string{""}), slices.Equal(words, []string{"", "!=", ""}), len(words) == 2 && words[1] == "" && strings.HasPrefix(words[0], "-"):
		return succeeded(s).negated()
	case len(words) == 3 && (words[0] == "0" || words[0] == "1"): // a status
		t := compare(words[0], words[1], words[2])
		return outcome{state{s.top, s.dead || !t.holds}, state{s.top, s.dead || !t.fails}}
	}
	return either(s)
}

// guardCommand is [reader.guard] for a program.
func (r reader) guardCommand(argv []string, s state) outcome {
	switch name, args := argv[0], argv[1:]; {
	case name == "[" && len(args) > 0:
		return r.guard(args[:len(args)-1], s)
	case name == "test":
		return r.guard(args, s)
	}
	return either(s)
}

// guardClause is [reader.guard] for a test in double brackets.
func (r reader) guardClause(test syntax.TestExpr, s state) outcome {
	r = r.deeper()
	held, o := s.unreachable(), succeeded(s) // by an earlier alternative, and by the current one so far
	for _, t := range r.terms(test, term{}) {
		if t.alternative {
			held, o = r.join(held, o.ok), succeeded(o.failed)
		}
		next := r.guardTerm(t.test, o.ok)
		if t.negated {
			next = next.negated()
		}
		o = outcome{next.ok, r.join(o.failed, next.failed)}
	}
	return outcome{r.join(held, o.ok), o.failed}
}

// A term is one of the tests that && and || join.
type term struct {
	test        syntax.TestExpr
	negated     bool
	alternative bool // it follows ||
}

// terms lists the tests in the order of the text, since the parser gives !, && and || no precedence.
func (r reader) terms(test syntax.TestExpr, first term) []term {
	r = r.deeper()
	if t, ok := test.(*syntax.UnaryTest); ok && t.Op == syntax.TsNot {
		first.negated = !first.negated
		return r.terms(t.X, first)
	}
	if t, ok := test.(*syntax.BinaryTest); ok && (t.Op == syntax.AndTest || t.Op == syntax.OrTest) {
		return append(r.terms(t.X, first), r.terms(t.Y, term{alternative: t.Op == syntax.OrTest})...)
	}
	first.test = test
	return []term{first}
}

func (r reader) guardTerm(test syntax.TestExpr, s state) outcome {
	switch t := test.(type) {
	case *syntax.ParenTest:
		return r.guardClause(t.X, s)
	case *syntax.UnaryTest:
		return r.guardWords(s, t.Op.String(), t.X)
	case *syntax.BinaryTest:
		return r.guardWords(s, t.X, t.Op.String(), t.Y)
	}
	return r.guardWords(s, test)
}

// guardWords is [reader.guard] for operators and words that have yet to be expanded.
func (r reader) guardWords(s state, parts ...any) outcome {
	o := ended(s)
	r.expand(s, func(x *expansion) {
		words := make([]string, len(parts))
		for i, part := range parts {
			if w, ok := part.(*syntax.Word); ok {
				words[i] = x.text(w)
			} else if words[i], ok = part.(string); !ok {
				words[i] = word.Unknown
			}
		}
		o = r.merge(o, r.guard(words, x.narrowed()))
	})
	return o
}
