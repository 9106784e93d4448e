package powershell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
)

func (p *parser) require(ok bool) {
	if !ok {
		panic(fault(effect.Unparseable))
	}
}

// count takes one node of the tree from the budget.
func (p *parser) count() {
	if p.nodes--; p.nodes < 0 {
		panic(fault(effect.TooComplex))
	}
}

// enter counts a level of nesting and returns what ends it.
func (p *parser) enter() func() {
	if p.levels--; p.levels < 0 {
		panic(fault(effect.TooComplex))
	}
	return func() { p.levels++ }
}

// peek returns the next character, with each of PowerShell's dashes, quotes and line ends in its plain
// form, or 0 at the end.
func (p *parser) peek() rune { return plain(p.rest) }

func plain(text string) rune {
	switch r, size := utf8.DecodeRuneInString(text); {
	case size == 0:
		return 0
	case r == '\r':
		return '\n'
	case r >= '–' && r <= '―':
		return '-'
	case r >= '‘' && r <= '‛':
		return '\''
	case r >= '“' && r <= '„':
		return '"'
	case r != '\n' && unicode.IsSpace(r):
		return ' '
	default:
		return r
	}
}

func (p *parser) at(chars string) bool { return p.rest != "" && strings.ContainsRune(chars, p.peek()) }

// take consumes one character and returns it as it was written.
func (p *parser) take() string {
	_, size := utf8.DecodeRuneInString(p.rest)
	return p.cut(size)
}

func (p *parser) cut(n int) (taken string) {
	taken, p.rest = p.rest[:n], p.rest[n:]
	return taken
}

func (p *parser) eat(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// upTo consumes the text before the first of chars, or all that is left.
func (p *parser) upTo(chars string) string {
	if n := strings.IndexAny(p.rest, chars); n >= 0 {
		return p.cut(n)
	}
	return p.cut(len(p.rest))
}

// spaces skips blanks, comments and line continuations.
func (p *parser) spaces() {
	for {
		switch {
		case p.at(" "):
			p.take()
		case p.eat("`\r\n"):
		case p.at("`") && strings.ContainsRune(" \n", plain(p.rest[1:])):
			p.take()
			p.take()
		case p.at("#"):
			p.upTo("\r\n")
		case p.eat("<#"):
			var closed bool
			_, p.rest, closed = strings.Cut(p.rest, "#>")
			p.require(closed)
		default:
			return
		}
	}
}

func (p *parser) skip(chars string) {
	for p.spaces(); p.at(chars); p.spaces() {
		p.take()
	}
}

func (p *parser) separators() { p.skip("\n;") }

// onNextLine moves to one of chars if nothing but line ends comes before it.
func (p *parser) onNextLine(chars string) bool {
	ahead := *p
	if ahead.skip("\n"); !ahead.at(chars) {
		return false
	}
	*p = ahead
	return true
}

// nameLength returns the bytes at the start of text that can be part of a name.
func nameLength(text string) int {
	n := strings.IndexFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if n < 0 {
		return len(text)
	}
	return n
}
