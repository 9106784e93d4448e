package canon

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The characters that have a short escape, and their letters in the same order.
const (
	shortEscaped = "\"\\\b\f\n\r\t"
	shortLetters = `"\bfnrt`
)

// maxDigits is the longest integer that Python converts.
const maxDigits = 4300

func (p *parser) string() (string, error) {
	p.pos++
	var out []byte
	for {
		r, size := utf8.DecodeRune(p.text[p.pos:])
		switch {
		case size == 0:
			return "", p.unexpected("a closing quote")
		case r == utf8.RuneError && size == 1:
			return "", p.invalidUTF8()
		case r < ' ':
			return "", p.errorf("%q must be escaped inside a string", r)
		case r == '"':
			p.pos++
			return string(out), nil
		case r == '\\':
			var err error
			if r, err = p.escape(); err != nil {
				return "", err
			}
		default:
			p.pos += size
		}
		out = utf8.AppendRune(out, r)
	}
}

func (p *parser) escape() (rune, error) {
	start := p.pos
	if r, ok := p.unit(); ok {
		if !utf16.IsSurrogate(r) {
			return r, nil
		}
		low, _ := p.unit()
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, nil
		}
		return 0, p.errorAt(start, `\u%04x is half of a surrogate pair, which is not valid Unicode`, r)
	}
	p.pos++
	if p.take("/") {
		return '/', nil
	}
	if i := strings.IndexByte(shortLetters, p.peek()); i >= 0 {
		p.pos++
		return rune(shortEscaped[i]), nil
	}
	return 0, p.errorAt(start, `invalid escape; write a backslash as \\`)
}

// unit reads a \uXXXX escape, if one comes next.
func (p *parser) unit() (rune, bool) {
	rest := p.text[p.pos:]
	if len(rest) < 6 || string(rest[:2]) != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(string(rest[2:6]), 16, 16)
	if err != nil {
		return 0, false
	}
	p.pos += 6
	return rune(n), true
}

func (p *parser) number() (json.Number, error) {
	start := p.pos
	p.take("-")
	if !p.take("0") && !p.digits() {
		return "", p.unexpected("a digit")
	}
	integerEnd := p.pos
	if p.take(".") && !p.digits() {
		return "", p.unexpected("a digit")
	}
	if p.take("e") || p.take("E") {
		_ = p.take("+") || p.take("-")
		if !p.digits() {
			return "", p.unexpected("a digit")
		}
	}
	switch literal := string(p.text[start:p.pos]); {
	case len(strings.TrimPrefix(literal, "-")) > maxDigits:
		return "", p.errorAt(start, "the number is longer than %d digits", maxDigits)
	case literal == "-0":
		return "0", nil
	case p.pos == integerEnd:
		return json.Number(literal), nil
	default:
		f, err := strconv.ParseFloat(literal, 64)
		if err != nil {
			return "", p.errorAt(start, "the number is too large for a float")
		}
		return json.Number(formatFloat(f)), nil
	}
}

func (p *parser) digits() bool {
	start := p.pos
	for isDigit(p.peek()) {
		p.pos++
	}
	return p.pos > start
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
