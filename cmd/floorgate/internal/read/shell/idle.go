package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A variable is idle if its value reaches only programs that no rule examines, as a compiler's flags do. Each command
// would be expanded again for each of its values, to no purpose. So once it has grown, it becomes unknown.

// These say when an idle variable has grown. They change what a reading costs, and no verdict.
const (
	idleValues = 2
	idleBytes  = 96
)

// actingBuiltins do something with their arguments that a later command may depend on.
const actingBuiltins edges.Words = ". alias builtin cd chdir compgen complete declare emulate eval exit export functions getopts hash let local " +
	"mapfile popd pushd read readarray readonly set setopt shift shopt source trap typeset unalias unfunction unset unsetopt vared wait zparseopts"

// uses tells the idle variables of a command from the others.
type uses struct {
	text  string
	stmts []*syntax.Stmt
	other map[string]int // by name, its mentions in the text that may matter; nil until one is asked about
}

// forgetIdle makes unknown the idle variables that have grown, before they are assigned.
func (r reader) forgetIdle(assigns []*syntax.Assign, s state) state {
	for _, a := range assigns {
		if a.Name == nil {
			continue
		}
		if k := (key{variable, a.Name.Value}); r.isGrownIdle(k, r.get(s, k)) {
			s = r.set(s, k, word.Unknown)
		}
	}
	return s
}

// isGrownIdle reports whether the values of a key are not worth keeping. OLDPWD is always kept, since cd uses it
// without naming it.
func (a *analyzer) isGrownIdle(k key, values []string) bool {
	if k.kind != variable || k.name == "OLDPWD" || len(values) <= idleValues && size(values) <= idleBytes ||
		a.Examined == nil || a.scripts.reading || !slices.Equal(a.initial(k), unknownValue) {
		return false
	}
	r := reader{analyzer: a}
	if a.uses.other == nil {
		r.countUses()
	}
	count, mentioned := a.uses.other[k.name]
	return mentioned && count == 0 && !slices.ContainsFunc(values, r.mayMatter)
}

// mayMatter reports whether text names a program that some rule examines, or could be a command with a redirect.
func (r reader) mayMatter(text string) bool {
	r.spendReading(text)
	return strings.ContainsAny(text, ">$`") || slices.ContainsFunc(strings.FieldsFunc(text, func(c rune) bool {
		return strings.ContainsRune(" \t\n;&|()='\""+listMark, c)
	}), func(w string) bool { return w[0] != '-' && r.isExamined(word.Program(w)) })
}

func (r reader) isExamined(program string) bool {
	return r.runsCode(program) || r.Remotes.Has(program) || r.RunningOptions[program] != nil || r.Examined(program) ||
		r.Edges.MayName(program) || actingBuiltins.Has(program)
}

// countUses counts each name wherever the text has it, and takes off the mentions that are known not to matter.
func (r reader) countUses() {
	other, functions := map[string]int{}, map[string]bool{}
	r.uses.other = other
	r.spendReading(r.uses.text)
	for text := r.uses.text; text != ""; {
		n := word.NameLength(text)
		if n > 0 {
			other[text[:n]]++
		}
		text = text[max(n, 1):]
	}
	var calls []*syntax.CallExpr
	r.eachStatement(r.uses.stmts, func(st *syntax.Stmt) {
		switch cmd := st.Cmd.(type) {
		case *syntax.FuncDecl:
			for _, name := range append(slices.Clip(cmd.Names), cmd.Name) {
				if name != nil {
					functions[name.Value] = true
				}
			}
		case *syntax.DeclClause:
			discountAssignments(other, cmd.Args)
		case *syntax.CallExpr:
			if discountAssignments(other, cmd.Assigns); len(cmd.Args) > 0 && (len(st.Redirs) == 0 || !r.DataPrograms.Has(cmd.Args[0].Lit())) {
				calls = append(calls, cmd)
			}
		}
	})
	for _, call := range calls {
		if name := call.Args[0].Lit(); name != "" && !functions[name] && !slices.ContainsFunc(call.Args, r.spellsExamined) {
			for _, w := range call.Args {
				eachParameter(w.Parts, func(name string) { other[name]-- })
			}
		}
	}
}

func (r reader) spellsExamined(w *syntax.Word) bool {
	matters := false
	eachPart(w.Parts, func(part syntax.WordPart) {
		switch part := part.(type) {
		case *syntax.Lit:
			matters = matters || r.mayMatter(part.Value)
		case *syntax.SglQuoted:
			matters = matters || r.mayMatter(part.Value)
		}
	})
	return matters
}

// eachStatement visits the statements outside functions whose output no pipe, substitution or redirect around them takes.
func (r reader) eachStatement(stmts []*syntax.Stmt, visit func(*syntax.Stmt)) {
	for stack := slices.Clone(stmts); len(stack) > 0; {
		st := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		r.spend(1)
		_, isFunction := st.Cmd.(*syntax.FuncDecl)
		if visit(st); len(st.Redirs) > 0 || isFunction || isPipeline(st) {
			continue
		}
		syntax.Walk(st, func(n syntax.Node) bool {
			inner, isStatement := n.(*syntax.Stmt)
			if isStatement && inner != st {
				stack = append(stack, inner)
				return false
			}
			_, isWord := n.(*syntax.Word)
			_, isTest := n.(syntax.TestExpr)
			_, isArithmetic := n.(syntax.ArithmExpr)
			return !isWord && !isTest && !isArithmetic
		})
	}
}

func isPipeline(st *syntax.Stmt) bool {
	b, ok := st.Cmd.(*syntax.BinaryCmd)
	return ok && isPipe(b)
}

// discountAssignments takes off the mentions of each variable in an assignment to itself.
func discountAssignments(other map[string]int, assigns []*syntax.Assign) {
	for _, a := range assigns {
		if a.Name == nil {
			continue
		}
		if other[a.Name.Value]--; a.Value != nil {
			eachParameter(a.Value.Parts, func(name string) {
				if name == a.Name.Value {
					other[name]--
				}
			})
		}
	}
}

func eachParameter(parts []syntax.WordPart, visit func(name string)) {
	eachPart(parts, func(part syntax.WordPart) {
		if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil && !p.Excl && p.Flags == nil {
			visit(p.Param.Value)
		}
	})
}

// eachPart visits the parts of a word, within double quotes too.
func eachPart(parts []syntax.WordPart, visit func(syntax.WordPart)) {
	for _, part := range parts {
		if quoted, ok := part.(*syntax.DblQuoted); ok {
			eachPart(quoted.Parts, visit)
		} else {
			visit(part)
		}
	}
}
