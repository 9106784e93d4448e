package powershell

import (
	"strings"
	"unicode"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
)

// A pipeline is one statement.
type pipeline struct {
	stages  []stage
	guarded bool // && follows
}

// A stage is a command, an expression, or a keyword with its conditions and its block.
type stage struct {
	command  bool // the first term is its name
	keyword  string
	terms    []term
	targets  []term    // of redirects
	assigns  string    // the operator, if the terms are assigned to
	assigned *pipeline // the value
}

// A term is one argument or operand.
type term struct {
	kind  kind
	text  string
	parts []term
	body  []pipeline
}

type kind uint8

const (
	literal   kind = iota + 1 // text
	compound                  // parts, joined
	variable                  // text is the name
	splat                     // @name
	parameter                 // text begins with a dash; parts holds a value that a colon attaches
	group                     // ( ), $( ) or @( )
	block                     // { }
	table                     // @{ }
	brackets                  // a type, an attribute or an index; text is what they hold
	member                    // text is the name, parts holds the object and any arguments
	operator
)

// A mode says what a bare word means at the start of a statement.
type mode bool

const (
	commands mode = true
	keys     mode = false
)

// A fault is the panic that ends a parse.
type fault effect.Cause

// A parser reads PowerShell. It accepts more than PowerShell does: it finds every command and its
// arguments, and checks little but quotes and brackets.
type parser struct {
	rest   string
	levels int // of nesting that may still be entered
	nodes  int // that may still be made
}

// parse returns the statements of text. With a cause, they are those before the fault. It leaves work
// enough to read some of them.
func (a *analyzer) parse(text string) ([]pipeline, effect.Cause) {
	const nodeSteps = 2
	allowed := (a.limit - a.result.Work) * 2 / 3 / nodeSteps
	p := parser{rest: strings.TrimPrefix(text, "\uFEFF"), levels: a.windows.Limits.Nesting, nodes: allowed}
	list, cause := p.script()
	a.spend((allowed - p.nodes) * nodeSteps)
	return list, cause
}

func (p *parser) script() (list []pipeline, cause effect.Cause) {
	defer func() {
		if p := recover(); p != nil {
			f, ok := p.(fault)
			if !ok {
				panic(p)
			}
			cause = effect.Cause(f)
		}
	}()
	for p.separators(); p.rest != ""; p.separators() {
		list = append(list, p.statement(commands))
	}
	return list, 0
}

// body reads statements up to and including a closing bracket.
func (p *parser) body(closer string, m mode) (list []pipeline) {
	defer p.enter()()
	for p.separators(); !p.eat(closer); p.separators() {
		list = append(list, p.statement(m))
	}
	return list
}

func (p *parser) statement(m mode) (s pipeline) {
	defer p.enter()()
	for {
		left := len(p.rest)
		s.stages = append(s.stages, p.stage(m, len(s.stages) == 0))
		p.require(len(p.rest) < left)
		switch p.spaces(); {
		case p.eat("&&"):
			s.guarded = true
			return s
		case p.eat("||"), p.eat("&"), !p.onNextLine("|"):
			return s
		}
		p.take()
		p.skip("\n")
	}
}

var (
	blockKeywords = edges.List{
		"if", "elseif", "else", "while", "for", "foreach", "do", "until", "switch", "try", "catch", "finally", "function", "filter",
		"param", "begin", "process", "end", "clean", "dynamicparam", "trap", "class", "enum",
	}
	// namedBlocks are keywords only before a block. A function may be called Clean.
	namedBlocks   = edges.List{"begin", "process", "end", "clean", "dynamicparam"}
	valueKeywords = edges.List{"return", "throw", "exit"}
)

func (p *parser) stage(m mode, first bool) stage {
	name := p.rest[:nameLength(p.rest)]
	after := plain(p.rest[len(name):])
	name = strings.ToLower(name)
	keyword := first && (after == 0 || strings.ContainsRune(" \n({;})", after))
	if namedBlocks.Has(name) {
		keyword = keyword && strings.HasPrefix(strings.TrimSpace(p.rest[len(name):]), "{")
	}
	switch {
	case m == keys:
		return p.expression(m)
	case keyword && blockKeywords.Has(name):
		p.cut(len(name))
		return p.keyword(name)
	case keyword && valueKeywords.Has(name):
		p.cut(len(name))
		if p.spaces(); p.ended() {
			return stage{}
		}
		defer p.enter()()
		return p.stage(m, true)
	case p.eat("&"), p.at(".") && strings.ContainsRune(` $({'"`, plain(p.rest[1:])) && p.eat("."):
		return p.command()
	case p.at(`$(@'"[{+!,`), p.atNumber(), p.atUnary():
		return p.expression(m)
	}
	return p.command()
}

// atNumber tells 7 and 1..3 from 7z.
func (p *parser) atNumber() bool {
	n := nameLength(p.rest)
	return n > 0 && strings.Trim(p.rest[:n], "0123456789") == "" && !strings.HasPrefix(strings.TrimPrefix(p.rest[n:], "."), "@")
}

// atUnary tells -1 and -not from a command whose name begins with a dash.
func (p parser) atUnary() bool {
	if !p.at("-") {
		return false
	}
	p.take()
	return !unicode.IsLetter(p.peek()) || edges.List{"not", "bnot", "join", "split", "isplit", "csplit"}.Has(strings.ToLower(p.rest[:nameLength(p.rest)]))
}

func (p *parser) ended() bool { return p.rest == "" || p.at("\n;|&)}") }

// keyword reads up to the end of the keyword's block, or of its parentheses if no block follows.
func (p *parser) keyword(name string) stage {
	s := stage{keyword: name}
	for p.spaces(); !p.ended() || p.onNextLine("{("); p.spaces() {
		t := p.operand()
		if s.terms = append(s.terms, t); t.kind == block || t.kind == group && (name == "param" || !p.onNextLine("{")) {
			break
		}
	}
	return s
}

func (p *parser) expression(m mode) (s stage) {
	for p.spaces(); !p.ended() && !p.at("]"); p.spaces() {
		if p.redirect(&s) {
			continue
		}
		if s.assigns = p.assignment(len(s.terms) > 0); s.assigns != "" {
			p.skip("\n")
			value := p.statement(commands)
			s.assigned = &value
			break
		}
		if m == commands && unicode.IsLetter(p.peek()) { // a statement follows an attribute or a case of a switch
			break
		}
		t := p.operand()
		if s.terms = append(s.terms, t); t.kind == operator && t.text != "++" && t.text != "--" {
			p.skip("\n")
		}
	}
	return s
}

// assignment consumes an operator that assigns. The "in" of a foreach loop is one.
func (p *parser) assignment(hasTarget bool) string {
	if hasTarget && nameLength(p.rest) == 2 && strings.EqualFold(p.rest[:2], "in") {
		p.cut(2)
		return "="
	}
	for _, op := range [...]string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
		if p.eat(op) {
			return op
		}
	}
	return ""
}

func (p *parser) command() stage {
	s := stage{command: true}
	for p.spaces(); !p.ended(); p.spaces() {
		switch {
		case len(s.terms) > 0 && p.redirect(&s):
		case p.eat(","):
			s.terms = append(s.terms, term{kind: operator, text: ","})
			p.skip("\n")
		case p.eat("--% "): // the rest is for the program itself to read
			for _, w := range splitWords(p.upTo("|\r\n")) {
				s.terms = append(s.terms, term{kind: literal, text: w})
			}
		default:
			s.terms = append(s.terms, p.argument())
		}
	}
	p.require(len(s.terms) > 0)
	return s
}

// redirect consumes a redirect, if one is next.
func (p *parser) redirect(s *stage) bool {
	p.require(!p.at("<")) // reserved, so a here-document of another shell is no PowerShell
	if p.at("123456*") && strings.HasPrefix(p.rest[1:], ">") {
		p.take()
	}
	switch {
	case p.eat(">&1"), p.eat(">&2"):
	case p.eat(">>"), p.eat(">"):
		p.spaces()
		p.require(!p.ended())
		s.targets = append(s.targets, p.argument())
	default:
		return false
	}
	return true
}
