package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// The command itself is judged on every branch. A script on disk has a branch for each of its uses, so it is judged only
// on those that its arguments leave open.

// decided reads a test or a case, in a script, by the values that it compares. It reports whether cmd is one.
func (r reader) decided(cmd syntax.Command, s state) (outcome, bool) {
	switch cmd := cmd.(type) {
	case *syntax.CaseClause:
		return r.decidedCase(cmd, s), true
	case *syntax.TestClause:
		return r.decidedTest(s, func(x *expansion) truth { return x.condition(cmd.X) }), true
	case *syntax.CallExpr:
		if len(cmd.Args) > 1 && cmd.Args[0].Lit() == "[" {
			return r.decidedTest(s, func(x *expansion) truth { return testWords(x.fields(cmd.Args[1 : len(cmd.Args)-1])) }), true
		}
		if len(cmd.Args) > 1 && cmd.Args[0].Lit() == "test" {
			return r.decidedTest(s, func(x *expansion) truth { return testWords(x.fields(cmd.Args[1:])) }), true
		}
	}
	return outcome{}, false
}

// countOf returns the value of $#. A word that is not exact may be any number of arguments.
func countOf(args []string) string {
	if !word.Exact(strings.Join(args, "")) {
		return word.Fresh
	}
	return strconv.Itoa(len(args))
}

// A truth says which results a test can have.
type truth struct{ holds, fails bool }

var undecided = truth{true, true}

func surelyIs(holds bool) truth { return truth{holds, !holds} }

func (t truth) not() truth { return truth{t.fails, t.holds} }

func (t truth) and(u truth) truth { return truth{t.holds && u.holds, t.fails || u.fails} }

func (t truth) or(u truth) truth { return t.not().and(u.not()).not() }

func (r reader) decidedTest(s state, test func(*expansion) truth) outcome {
	o := ended(s)
	r.expand(s, func(x *expansion) {
		t := test(x)
		chosen := x.narrowed()
		o = r.merge(o, outcome{state{chosen.top, chosen.dead || !t.holds}, state{chosen.top, chosen.dead || !t.fails}})
	})
	return o
}

// narrowed returns the state in which each variable has only the value that this expansion chose.
func (x *expansion) narrowed() state {
	s := x.s
	for _, c := range x.choices {
		if k, ok := c.of.(key); ok && k.kind == variable && !x.gaveUp {
			s = s.with(k, x.pick(k))
		}
	}
	return s
}

// testWords decides the arguments of test.
func testWords(words []string) truth {
	if i := slices.Index(words, "-o"); i > 0 {
		return testWords(words[:i]).or(testWords(words[i+1:]))
	}
	if i := slices.Index(words, "-a"); i > 0 {
		return testWords(words[:i]).and(testWords(words[i+1:]))
	}
	switch {
	case len(words) == 1:
		return testWord("-n", words[0])
	case len(words) > 1 && words[0] == "!":
		return testWords(words[1:]).not()
	case len(words) == 2:
		return testWord(words[0], words[1])
	case len(words) == 3 && word.Exact(words[2]):
		return compare(words[0], words[1], words[2])
	}
	return undecided
}

func testWord(operator, w string) truth {
	if operator != "-n" && operator != "-z" || w != "" && strings.Trim(w, word.Unknown) == "" {
		return undecided
	}
	return surelyIs((w == "") == (operator == "-z"))
}

// compare decides a binary test, whose right side may be a pattern.
func compare(left, operator, right string) truth {
	if !word.Exact(left) || !word.Exact(word.Literal(right)) || strings.Contains(right, "(") {
		return undecided
	}
	switch operator {
	case "=", "==":
		return surelyIs(word.Match(right, left))
	case "!=":
		return surelyIs(!word.Match(right, left))
	}
	a, errLeft := strconv.Atoi(left)
	b, errRight := strconv.Atoi(right)
	if holds, ok := map[string]bool{"-eq": a == b, "-ne": a != b, "-lt": a < b, "-le": a <= b, "-gt": a > b, "-ge": a >= b}[operator]; ok && errLeft == nil && errRight == nil {
		return surelyIs(holds)
	}
	return undecided
}

// condition decides what stands between double brackets.
func (x *expansion) condition(test syntax.TestExpr) truth {
	x.reader = x.deeper()
	defer func() { x.nesting-- }()
	switch test := test.(type) {
	case *syntax.Word:
		return testWord("-n", x.text(test))
	case *syntax.ParenTest:
		return x.condition(test.X)
	case *syntax.UnaryTest:
		if test.Op == syntax.TsNot {
			return x.condition(test.X).not()
		}
		if w, ok := test.X.(*syntax.Word); ok {
			return testWord(test.Op.String(), x.text(w))
		}
	case *syntax.BinaryTest:
		return x.binaryCondition(test)
	}
	return undecided
}

func (x *expansion) binaryCondition(test *syntax.BinaryTest) truth {
	left, leftIsWord := test.X.(*syntax.Word)
	right, rightIsWord := test.Y.(*syntax.Word)
	switch {
	case test.Op == syntax.AndTest:
		return x.condition(test.X).and(x.condition(test.Y))
	case test.Op == syntax.OrTest:
		return x.condition(test.X).or(x.condition(test.Y))
	case leftIsWord && rightIsWord:
		return x.matches(x.text(left), test.Op.String(), right)
	}
	return undecided
}

func (x *expansion) matches(text, operator string, w *syntax.Word) truth {
	if slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool { _, ok := part.(*syntax.ExtGlob); return ok }) {
		return undecided
	}
	pattern := x.pattern(w)
	if x.spend(min(len(text)*len(pattern)/copiedPerStep, x.Budgets.Steps)); pattern == word.Star && operator == "=" {
		return surelyIs(true)
	}
	return compare(text, operator, pattern)
}

// decidedCase gives each branch the values that no branch before it has surely taken.
func (r reader) decidedCase(c *syntax.CaseClause, s state) outcome {
	o, fallen := ended(s), s.unreachable()
	for _, item := range c.Items {
		if s.dead && fallen.dead {
			break
		}
		match := r.decidedTest(s, func(x *expansion) truth {
			text, t := x.text(c.Word), surelyIs(false)
			for _, pattern := range item.Patterns {
				t = t.or(x.matches(text, "=", pattern))
			}
			return t
		})
		branch := r.conditionally().list(item.Stmts, r.join(match.ok, fallen))
		if o, s, fallen = r.merge(o, branch), match.failed, s.unreachable(); item.Op != syntax.Break {
			fallen = r.after(branch)
		}
	}
	return r.merge(o, succeeded(s))
}
