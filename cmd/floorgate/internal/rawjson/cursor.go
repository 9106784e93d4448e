package rawjson

import (
	"iter"
	"strings"
)

// A Cursor passes over a value once, so that nested objects are not scanned again at each level.
type Cursor struct{ rest string }

// Cursor returns a cursor before the value.
func (v Value) Cursor() *Cursor { return &Cursor{v.raw} }

// Next passes over the next value and returns it.
func (c *Cursor) Next() Value {
	c.skip()
	n := width(c.rest)
	v := Value{c.rest[:n]}
	c.rest = c.rest[n:]
	return v
}

// Keys passes over the next value and, if it is an object, yields its keys. The caller must pass over the
// value of each.
func (c *Cursor) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		if !c.enter('{') {
			c.Next()
			return
		}
		for c.more() {
			if !yield(c.Next().Text()) {
				return
			}
		}
	}
}

// AppendMembers passes over the next value and, if it is an object, appends its members.
func (c *Cursor) AppendMembers(o Object) Object {
	for key := range c.Keys() {
		o = append(o, Member{key, c.Next()})
	}
	return o
}

// enter steps into the next value if it starts with the given bracket.
func (c *Cursor) enter(opener byte) bool {
	if c.skip(); c.rest == "" || c.rest[0] != opener {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// more reports whether what was entered holds more, and steps out of it if not.
func (c *Cursor) more() bool {
	if c.skip(); c.rest[0] != '}' && c.rest[0] != ']' {
		return true
	}
	c.rest = c.rest[1:]
	return false
}

func (c *Cursor) skip() {
	i := 0
	for i < len(c.rest) && separates(c.rest[i]) {
		i++
	}
	c.rest = c.rest[i:]
}

func separates(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// width returns the length of the value at the start of text.
func width(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			i += textWidth(text[i:]) - 1
		case c == '[' || c == '{':
			depth++
		case depth == 0 && (separates(c) || c == ']' || c == '}'):
			return i
		case c == ']' || c == '}':
			depth--
		}
	}
	return len(text)
}

// textWidth is width for a string, which ends at the first quote after an even number of backslashes.
func textWidth(text string) int {
	for end := 1; ; end++ {
		end += strings.IndexByte(text[end:], '"')
		escapes := 0
		for text[end-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return end + 1
		}
	}
}
