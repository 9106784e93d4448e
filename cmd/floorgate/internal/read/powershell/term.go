package powershell

import (
	"strconv"
	"strings"
	"unicode"
)

// operand reads one term of an expression.
func (p *parser) operand() term {
	if t, ok := p.value(); ok {
		return p.members(t)
	}
	switch {
	case p.at("["):
		return p.members(p.brackets())
	case p.eat("++"):
		return term{kind: operator, text: "++"}
	case p.eat("--"):
		return term{kind: operator, text: "--"}
	case p.at("-"):
		p.take()
		return term{kind: operator, text: "-" + strings.ToLower(p.cut(nameLength(p.rest)))}
	case nameLength(p.rest) > 0:
		text, n := p.rest, 0
		for more := true; more; more = p.eat("-") {
			p.cut(nameLength(p.rest))
			n = len(text) - len(p.rest)
		}
		return term{kind: literal, text: text[:n]}
	}
	return term{kind: operator, text: p.take()}
}

// argument reads the name of a command or one of its arguments.
func (p *parser) argument() term {
	if p.at("-") {
		return p.parameter()
	}
	t, ok := p.value()
	if !ok {
		return p.bareWord()
	}
	if t.kind == variable && !p.at(".[") && !p.wordEnds() { // as in $HOME\Documents
		return term{kind: compound, parts: []term{t, p.bareWord()}}
	}
	return p.members(t)
}

func (p *parser) parameter() term {
	p.count()
	p.take()
	n := nameLength(p.rest)
	named := unicode.IsLetter(p.peek())
	if named && strings.IndexAny(p.rest[n:min(n+1, len(p.rest))], ".[") == 0 { // as in -Recurse..\x
		return term{kind: parameter, text: "-" + p.cut(n)}
	}
	if named && strings.HasPrefix(p.rest[n:], ":") {
		defer p.enter()()
		t := term{kind: parameter, text: "-" + p.cut(n)}
		p.take()
		if p.spaces(); !p.ended() && !p.at(",") {
			t.parts = []term{p.argument()}
		}
		return t
	}
	rest := p.bareWord()
	if rest.kind == literal {
		return term{kind: parameter, text: "-" + rest.text}
	}
	return term{kind: compound, parts: []term{{kind: literal, text: "-"}, rest}}
}

// value reads a term that begins the same way in an expression and in an argument.
func (p *parser) value() (term, bool) {
	p.count()
	switch {
	case p.eat("("), p.eat("$("), p.eat("@("):
		return term{kind: group, body: p.body(")", commands)}, true
	case p.eat("{"):
		return term{kind: block, body: p.body("}", commands)}, true
	case p.eat("@{"):
		return term{kind: table, body: p.body("}", keys)}, true
	case p.at(`'"`):
		return p.quoted(), true
	case p.at("@") && strings.ContainsRune(`'"`, plain(p.rest[1:])):
		return p.hereString(), true
	case p.at("@") && nameLength(p.rest[1:]) > 0:
		p.take()
		return term{kind: splat, text: p.cut(nameLength(p.rest))}, true
	}
	return p.variable()
}

func (p *parser) variable() (term, bool) {
	switch {
	case p.eat("${"):
		name := p.upTo("}")
		p.require(p.eat("}"))
		return term{kind: variable, text: name}, true
	case p.eat("$$"), p.eat("$?"), p.eat("$^"):
		return term{kind: variable}, true
	case !p.at("$") || nameLength(p.rest[1:]) == 0:
		return term{}, false
	}
	p.take()
	n := nameLength(p.rest)
	if scoped, ok := strings.CutPrefix(p.rest[n:], ":"); ok && nameLength(scoped) > 0 {
		n += 1 + nameLength(scoped)
	}
	return term{kind: variable, text: p.cut(n)}, true
}

func (p *parser) brackets() term {
	p.take()
	start := p.rest
	body := p.body("]", keys)
	return term{kind: brackets, text: start[:len(start)-len(p.rest)-1], body: body}
}

// members reads the properties, method calls and indexes that follow a value.
func (p *parser) members(t term) term {
	for {
		switch ahead := *p; {
		case p.at("[") && t.kind != brackets:
			t = term{kind: member, parts: []term{t, p.brackets()}}
		case (ahead.eat(".") || ahead.eat("::") || ahead.eat("?.")) && nameLength(ahead.rest) > 0 && !unicode.IsDigit(ahead.peek()):
			*p = ahead
			if t = (term{kind: member, text: p.cut(nameLength(p.rest)), parts: []term{t}}); p.at("({") {
				arguments, _ := p.value()
				t.parts = append(t.parts, arguments)
			}
		default:
			return t
		}
		defer p.enter()() // each link nests the term more deeply
	}
}

func (p *parser) wordEnds() bool { return p.ended() || p.at(" ({,") }

// A builder joins text and expansions into one term.
type builder struct {
	parts []term
	text  strings.Builder
}

func (b *builder) add(t term) {
	if t.kind == literal {
		b.text.WriteString(t.text)
		return
	}
	b.parts = append(b.parts, term{kind: literal, text: b.text.String()}, t)
	b.text.Reset()
}

func (b *builder) term() term {
	last := term{kind: literal, text: b.text.String()}
	if b.parts == nil {
		return last
	}
	return term{kind: compound, parts: append(b.parts, last)}
}

// bareWord reads an argument that does not begin with a quote, though it may hold some.
func (p *parser) bareWord() term {
	var b builder
	for !p.wordEnds() {
		if p.at(`'"`) {
			b.add(p.quoted())
		} else {
			b.add(p.expandable())
		}
	}
	return b.term()
}

// expandable reads one character, escape, variable or subexpression.
func (p *parser) expandable() term {
	if p.eat("$(") {
		return term{kind: group, body: p.body(")", commands)}
	}
	if t, ok := p.variable(); ok {
		p.count()
		return t
	}
	if !p.eat("`") {
		return term{kind: literal, text: p.take()}
	}
	if p.eat("u{") {
		code, err := strconv.ParseUint(p.upTo("}"), 16, 21)
		p.require(err == nil && p.eat("}"))
		return term{kind: literal, text: string(rune(code))}
	}
	c := p.take()
	// Version 7 also reads `e as ESC. Windows PowerShell reads an e, which is the reading that can name a command.
	if i := strings.Index("0abfnrtv", c); i >= 0 && c != "" {
		c = "\x00\a\b\f\n\r\t\v"[i : i+1]
	}
	return term{kind: literal, text: c}
}

func (p *parser) quoted() term {
	var b builder
	quote := p.peek()
	for p.take(); ; {
		p.require(p.rest != "")
		switch {
		case p.peek() == quote:
			if p.take(); p.peek() != quote {
				return b.term()
			}
			b.text.WriteString(p.take())
		case quote == '"':
			b.add(p.expandable())
		default:
			b.text.WriteString(p.take())
		}
	}
}

func (p *parser) hereString() term {
	var b builder
	p.take()
	quote := p.peek()
	for p.take(); p.at(" "); {
		p.take()
	}
	p.require(p.at("\n"))
	for first := true; ; first = false {
		p.require(p.rest != "")
		switch {
		case p.at("\n"):
			lineEnd := "\r\n"
			if !p.eat(lineEnd) {
				lineEnd = p.take()
			}
			if ahead := *p; ahead.peek() == quote && ahead.take() != "" && ahead.eat("@") {
				*p = ahead
				return b.term()
			}
			if !first {
				b.text.WriteString(lineEnd)
			}
		case quote == '"':
			b.add(p.expandable())
		default:
			b.text.WriteString(p.take())
		}
	}
}
