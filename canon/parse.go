package canon

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads one JSON value from the contents of a file, which may be UTF-8,
// or UTF-16 with a byte order mark. The value is made of
// map[string]any, []any, string, [encoding/json.Number], bool and nil. Numbers
// have their canonical spelling.
func Parse(text []byte) (any, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("the document is larger than %d MiB", MaxSize>>20)
	}
	text, err := toUTF8(text)
	if err != nil {
		return nil, err
	}
	p := parser{text: text}
	value, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if p.skipSpace(); p.pos < len(text) {
		return nil, p.unexpected("the end of the document")
	}
	return value, nil
}

// toUTF8 follows a byte order mark. The decoder writes U+FFFD for damaged UTF-16,
// which would give different files one fingerprint, so that is refused.
func toUTF8(saved []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	wasUTF16 := !bytes.HasSuffix(saved, text)
	if err != nil || bytes.IndexByte(text, 0) >= 0 || wasUTF16 && bytes.ContainsRune(text, utf8.RuneError) {
		return nil, errors.New("it is neither UTF-8 text nor sound UTF-16 with a byte order mark; save it as UTF-8")
	}
	return text, nil
}

// ParsePrefix reads the value that UTF-8 text begins with, and ignores what
// follows. It returns the number of bytes that it read, also with an error.
func ParsePrefix(text []byte) (value any, n int, err error) {
	p := parser{text: text[:min(len(text), MaxSize)]}
	value, err = p.value(0)
	return value, max(p.pos, p.furthest), err
}

type parser struct {
	text []byte
	pos  int
	// furthest is where pos stood before it was set back to blame a token.
	furthest int
}

func (p *parser) value(depth int) (any, error) {
	p.skipSpace()
	switch c := p.peek(); {
	case (c == '{' || c == '[') && depth == MaxDepth:
		return nil, p.errorf("nested more than %d deep", MaxDepth)
	case p.take("{"):
		return p.object(depth + 1)
	case p.take("["):
		return p.array(depth + 1)
	case c == '"':
		return p.string()
	case c == '-' || isDigit(c):
		return p.number()
	case p.take("true"):
		return true, nil
	case p.take("false"):
		return false, nil
	case p.take("null"):
		return nil, nil
	}
	return nil, p.unexpected("a value")
}

func (p *parser) object(depth int) (any, error) {
	members := map[string]any{}
	return members, p.list("}", func() error {
		start := p.pos
		if p.peek() != '"' {
			return p.unexpected("a key in double quotes")
		}
		key, err := p.string()
		if err != nil {
			return err
		}
		if _, seen := members[key]; seen {
			return p.errorAt(start, "duplicate key %.80q", key)
		}
		if p.skipSpace(); !p.take(":") {
			return p.unexpected("':'")
		}
		members[key], err = p.value(depth)
		return err
	})
}

func (p *parser) array(depth int) (any, error) {
	items := []any{}
	err := p.list("]", func() error {
		item, err := p.value(depth)
		items = append(items, item)
		return err
	})
	return items, err
}

// list reads comma-separated items up to and including the closing bracket.
func (p *parser) list(closing string, item func() error) error {
	if p.skipSpace(); p.take(closing) {
		return nil
	}
	for {
		if err := item(); err != nil {
			return err
		}
		if p.skipSpace(); p.take(closing) {
			return nil
		}
		comma := p.pos
		if !p.take(",") {
			return p.unexpected("',' or '" + closing + "'")
		}
		if p.skipSpace(); p.peek() == closing[0] {
			return p.errorAt(comma, "JSON allows no trailing comma")
		}
	}
}

// peek returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.pos < len(p.text) {
		return p.text[p.pos]
	}
	return 0
}

func (p *parser) take(token string) bool {
	if len(p.text)-p.pos < len(token) || string(p.text[p.pos:p.pos+len(token)]) != token {
		return false
	}
	p.pos += len(token)
	return true
}

func (p *parser) skipSpace() {
	for c := p.peek(); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = p.peek() {
		p.pos++
	}
}

func (p *parser) unexpected(want string) error {
	switch r, size := utf8.DecodeRune(p.text[p.pos:]); {
	case size == 0:
		return p.errorf("expected %s, but the text ends", want)
	case r == utf8.RuneError && size == 1:
		return p.invalidUTF8()
	case r == '/' || r == '#':
		return p.errorf("expected %s, found %q; JSON allows no comments", want, r)
	default:
		return p.errorf("expected %s, found %q", want, r)
	}
}

func (p *parser) invalidUTF8() error {
	return p.errorf("byte %#x is not valid UTF-8; save the file as UTF-8", p.peek())
}

func (p *parser) errorAt(pos int, format string, args ...any) error {
	p.furthest, p.pos = p.pos, pos
	return p.errorf(format, args...)
}

// errorf counts LF, CRLF and a lone CR as one line break each.
func (p *parser) errorf(format string, args ...any) error {
	before := p.text[:p.pos]
	count := func(s string) int { return bytes.Count(before, []byte(s)) }
	return &SyntaxError{
		Line:   1 + count("\n") + count("\r") - count("\r\n"),
		Column: 1 + utf8.RuneCount(before[bytes.LastIndexAny(before, "\r\n")+1:]),
		Reason: fmt.Sprintf(format, args...),
	}
}
