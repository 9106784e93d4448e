package shell

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// carriageReturn stands in for CR while parsing. Shells take CR as part of a word, the parser as a space.
const carriageReturn = "\x19"

var (
	errTooDeep   = errors.New("nested too deeply")
	errMisparsed = errors.New("the tree is not what a shell would read")
)

// source feeds the parser and stops it before it overflows the stack, which no recover could catch. The
// parser reads 1 KiB at a time, so its depth is checked that often.
type source struct {
	*analyzer
	rest    string
	started bool
}

func (s *source) Read(p []byte) (int, error) {
	var pc [1]uintptr
	if s.started && s.rest != "" && runtime.Callers(s.Budgets.ParserFrames, pc[:]) > 0 {
		return 0, errTooDeep
	}
	n, err := strings.NewReader(s.rest).Read(p)
	s.spend(tokens(s.rest[:n]) + n/(2*scannedAStep))
	s.rest, s.started = s.rest[n:], true
	return n, err
}

// tokens bounds the number of nodes that text can add to a tree: each needs punctuation or a new space. A
// statement or a redirect takes several.
func tokens(text string) int {
	n := 1
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case (c == '\n' || c == ';' || c == '&' || c == '|') && text[i-1] != c:
			n += 3
		case c == '>':
			n += 2
		case c == ' ' && text[i-1] != ' ', c != ' ' && c < 0x80 && nameLength(text[i:i+1]) == 0:
			n++
		}
	}
	return n
}

// braceSteps is the price of braces in a row. For each, the grammar of zsh goes a level deeper and scans the
// rest of the word, without reading on.
func braceSteps(text string) int {
	longest := 0
	for rest := strings.ReplaceAll(text, "\\\n", ""); strings.Contains(rest, "{{"); {
		run := rest[strings.Index(rest, "{{"):]
		rest = strings.TrimLeft(run, "{")
		longest = max(longest, len(run)-len(rest))
	}
	return longest * (1 + len(text)/256)
}

func (r reader) parser() *syntax.Parser {
	if r.zsh {
		return syntax.NewParser(syntax.Variant(syntax.LangZsh), syntax.KeepComments(true))
	}
	return syntax.NewParser(syntax.KeepComments(true))
}

// parse returns the statements of text. With a cause, they are those before the fault.
func (r reader) parse(text string) ([]*syntax.Stmt, Cause) {
	switch stmts, _, err := r.parseRepaired(text); {
	case err == nil:
		return stmts, 0
	case errors.Is(err, errTooDeep):
		return nil, TooComplex
	default:
		if strings.Contains(text, "$\\\n") { // the shells differ on that, so the other grammar's reading is no proof
			r.doubt(Unparseable, text, state{})
		}
		return stmts, Unparseable
	}
}

// parseRepaired also returns the text to which the position of an error refers.
func (r reader) parseRepaired(text string) ([]*syntax.Stmt, string, error) {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r", carriageReturn), "\uFFFD")
	for range r.Limits.Parses {
		if r.zsh {
			r.spend(min(braceSteps(text), r.Budgets.Steps))
		}
		file, err := r.parser().Parse(&source{analyzer: r.analyzer, rest: text}, "")
		if errors.Is(err, errTooDeep) {
			break
		}
		if repaired := r.repair(text, file); repaired != text {
			text = repaired
			continue
		}
		if err == nil && r.misparsed(text, file) {
			err = errMisparsed
		}
		if err == nil {
			r.refund(text, file)
		}
		return file.Stmts, text, err
	}
	return nil, text, errTooDeep
}

// misparsed reports whether a tree cannot be trusted. A here-document that takes the rest of the text may come
// of a shift or a misread delimiter, and the grammar of zsh lacks arithmetic in square brackets.
func (r reader) misparsed(text string, file *syntax.File) (wrong bool) {
	if !containsAny(text, "<<", "$[") {
		return false
	}
	walk(file, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Redirect:
			wrong = wrong || (n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc) && !n.ClosePos.IsValid()
		case *syntax.Lit:
			wrong = wrong || r.zsh && strings.HasPrefix(text[min(int(n.Pos().Offset()), len(text)):], "$[")
		}
	})
	return wrong
}

// refund gives back what was paid for punctuation that turned out to be a long quotation or comment.
func (r reader) refund(text string, file *syntax.File) {
	const long = 4 << 10
	if len(text) < long {
		return
	}
	give := func(text string) { r.result.Work -= max(0, tokens(text)-1-len(text)/copiedAStep) }
	walk(file, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Lit:
			give(n.Value)
		case *syntax.SglQuoted:
			give(n.Value)
		case *syntax.Comment:
			give(n.Text)
		}
	})
}

// walk visits every node below root. Chains of operators nest without bound in the tree, so it keeps its
// own stack and lets [syntax.Walk] go only one level down at a time.
func walk(root syntax.Node, visit func(syntax.Node)) {
	var top syntax.Node
	stack := []syntax.Node{root}
	push := func(n syntax.Node) bool {
		if n != nil && n != top {
			stack = append(stack, n)
		}
		return n == top
	}
	for len(stack) > 0 {
		top, stack = stack[len(stack)-1], stack[:len(stack)-1]
		visit(top)
		syntax.Walk(top, push)
	}
}
