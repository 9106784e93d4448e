// Package parse turns shell text into a syntax tree, and holds all recovery of text that the parser library cannot
// read as a shell does. It decides nothing, so a reader who follows a verdict can skip it.
//
// [Parser.Statements] repairs the spellings that the library misreads without an error (repair.go).
// [Parser.Mend] takes the faults out of text that the library rejects (mend.go), and [Parser.Variants] lists what else a
// shell may take such text for (variants.go).
package parse

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A Parser parses as one shell does.
type Parser struct {
	*edges.Reading
	Zsh bool
	// Spend counts steps of work, and panics past the budget. A negative number gives steps back.
	Spend func(steps int)
}

// The bytes that one step of work pays for.
const (
	CopiedPerStep  = 96
	ScannedPerStep = 16
)

func (p Parser) spendReading(text string) { p.Spend(1 + len(text)/ScannedPerStep) }

// CarriageReturn stands in for CR while parsing. Shells take CR as part of a word, the parser as a space.
const CarriageReturn = "\x19"

var (
	errTooDeep   = errors.New("nested too deeply")
	errMisparsed = errors.New("the tree is not what a shell would read")
)

// source feeds the parser and stops it before it overflows the stack, which no recover could catch. The
// parser reads 1 KiB at a time, so its depth is checked that often.
type source struct {
	Parser
	rest    string
	started bool
}

func (s *source) Read(p []byte) (int, error) {
	var pc [1]uintptr
	if s.started && s.rest != "" && runtime.Callers(s.Budgets.ParserFrames, pc[:]) > 0 {
		return 0, errTooDeep
	}
	n, err := strings.NewReader(s.rest).Read(p)
	s.Spend(tokens(s.rest[:n]) + n/(2*ScannedPerStep))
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
		case c == ' ' && text[i-1] != ' ', c != ' ' && c < 0x80 && word.NameLength(text[i:i+1]) == 0:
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

func (p Parser) library() *syntax.Parser {
	if p.Zsh {
		return syntax.NewParser(syntax.Variant(syntax.LangZsh), syntax.KeepComments(true))
	}
	return syntax.NewParser(syntax.KeepComments(true))
}

// Statements returns the statements of text. With a cause, they are those before the fault.
func (p Parser) Statements(text string) ([]*syntax.Stmt, effect.Cause) {
	switch stmts, _, err := p.parseRepaired(text); {
	case err == nil:
		return stmts, 0
	case errors.Is(err, errTooDeep):
		return nil, effect.TooComplex
	default:
		return stmts, effect.Unparseable
	}
}

// parseRepaired also returns the text to which the position of an error refers.
func (p Parser) parseRepaired(text string) ([]*syntax.Stmt, string, error) {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r", CarriageReturn), "\uFFFD")
	for range p.Limits.Parses {
		if p.Zsh {
			p.Spend(min(braceSteps(text), p.Budgets.Steps))
		}
		file, err := p.library().Parse(&source{Parser: p, rest: text}, "")
		if errors.Is(err, errTooDeep) {
			break
		}
		if repaired := p.repair(text, file); repaired != text {
			text = repaired
			continue
		}
		if err == nil && p.misparsed(text, file) {
			err = errMisparsed
		}
		if err == nil {
			p.refund(text, file)
		}
		return file.Stmts, text, err
	}
	return nil, text, errTooDeep
}

// misparsed reports whether a tree cannot be trusted. A here-document that takes the rest of the text may come
// of a shift or a misread delimiter, and the grammar of zsh lacks arithmetic in square brackets.
func (p Parser) misparsed(text string, file *syntax.File) (wrong bool) {
	if !containsAny(text, "<<", "$[") {
		return false
	}
	walk(file, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Redirect:
			wrong = wrong || (n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc) && !n.ClosePos.IsValid()
		case *syntax.Lit:
			wrong = wrong || p.Zsh && strings.HasPrefix(text[min(int(n.Pos().Offset()), len(text)):], "$[")
		}
	})
	return wrong
}

// refund gives back what was paid for punctuation that turned out to be a long quotation or comment.
func (p Parser) refund(text string, file *syntax.File) {
	const long = 4 << 10
	if len(text) < long {
		return
	}
	give := func(text string) { p.Spend(-max(0, tokens(text)-1-len(text)/CopiedPerStep)) }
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
