// Package jsonfile reads a JSON settings file, and changes it in place. Every byte outside a change stays as it
// was, so order, layout, comments, line ends and the spelling of numbers survive.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// A Document is a JSON object and its text.
type Document struct {
	text  []byte
	plain []byte // text with spaces in place of comments and of a byte order mark
	wide  bool   // the file is UTF-16
}

// Syntax is what a file may hold besides strict JSON.
type Syntax struct{ Comments, ByteOrderMark, UTF16, TrailingCommas bool }

const byteOrderMark = "\uFEFF"

// Parse reads a JSON object. An error names its line and quotes nothing, since settings hold secrets.
func Parse(text []byte, syntax Syntax) (*Document, error) {
	wide := syntax.UTF16 && !bytes.Equal(UTF8(text), text)
	if wide {
		text = UTF8(text)
	}
	switch {
	case bytes.HasPrefix(text, []byte{0xFF, 0xFE}), bytes.HasPrefix(text, []byte{0xFE, 0xFF}), bytes.IndexByte(text[:min(2, len(text))], 0) >= 0:
		return nil, errors.New("line 1: the text is a form of UTF-16 or UTF-32 that the agent cannot read, and must be saved as UTF-8")
	case bytes.HasPrefix(text, []byte(byteOrderMark)) && !syntax.ByteOrderMark:
		return nil, errors.New("line 1: the text starts with a byte order mark, and the agent needs UTF-8 without one")
	}
	d := &Document{text: slices.Clone(text), plain: slices.Clone(text), wide: wide}
	if bytes.HasPrefix(text, []byte(byteOrderMark)) {
		blank(d.plain[:len(byteOrderMark)])
	}
	if syntax.Comments {
		blankComments(d.plain)
	}
	if syntax.TrailingCommas {
		d.plain = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|,\s*[]}]`).ReplaceAllFunc(d.plain, func(found []byte) []byte {
			if found[0] == ',' {
				return append([]byte{' '}, found[1:]...)
			}
			return found
		})
	}
	if err := json.Unmarshal(d.plain, new(json.RawMessage)); err != nil {
		return nil, d.explain(err)
	}
	if root := d.Root(); !d.IsObject(root) {
		return nil, fmt.Errorf("line %d: the settings are not a JSON object", d.Line(root))
	}
	return d, nil
}

func (d *Document) explain(err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || syntax.Offset == 0 {
		return errors.New("line 1: the text is not valid JSON")
	}
	at := int(syntax.Offset) - 1
	before := bytes.TrimRight(d.plain[:at], space)
	switch c := d.plain[at]; {
	case (c == '}' || c == ']') && bytes.HasSuffix(before, []byte(",")):
		return fmt.Errorf("line %d: a comma follows the last item", d.Line(Node{start: len(before)}))
	case bytes.HasPrefix(d.plain[at:], []byte("//")), bytes.HasPrefix(d.plain[at:], []byte("/*")):
		return fmt.Errorf("line %d: a comment that the agent cannot read", d.Line(Node{start: at}))
	}
	return fmt.Errorf("line %d: the text is not valid JSON", d.Line(Node{start: at}))
}

const space = " \t\r\n"

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' && c != '\r' {
			text[i] = ' '
		}
	}
}

func blankComments(text []byte) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case quoted && text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case quoted:
		case bytes.HasPrefix(rest, []byte("//")):
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			blank(line)
		case bytes.HasPrefix(rest, []byte("/*")):
			end := bytes.Index(rest[2:], []byte("*/"))
			if end < 0 {
				return
			}
			blank(rest[:end+4])
		}
	}
}

// Text returns the file as it now stands.
func (d *Document) Text() []byte {
	if d.wide {
		return toUTF16(d.text)
	}
	return d.text
}

// A Node is a value in a document. A change outdates every node that ends after the start of the change.
type Node struct {
	Key        string // in an object
	from       int    // where the key starts, or else the value
	start, end int
}

// Size returns the length of the value's text.
func (n Node) Size() int { return n.end - n.start }

// Root returns the outermost object.
func (d *Document) Root() Node {
	start := d.skip(0, space)
	return Node{from: start, start: start, end: len(bytes.TrimRight(d.plain, space))}
}

func (d *Document) skip(at int, set string) int {
	return len(d.plain) - len(bytes.TrimLeft(d.plain[at:], set))
}

// IsObject reports whether n is an object.
func (d *Document) IsObject(n Node) bool { return d.plain[n.start] == '{' }

// IsArray reports whether n is an array.
func (d *Document) IsArray(n Node) bool { return d.plain[n.start] == '[' }

// Line returns the line on which n starts, counting from 1.
func (d *Document) Line(n Node) int { return 1 + bytes.Count(d.text[:n.start], []byte("\n")) }

// Value decodes n, with numbers as json.Number.
func (d *Document) Value(n Node) any {
	var value any
	dec := json.NewDecoder(bytes.NewReader(d.plain[n.start:n.end]))
	dec.UseNumber()
	_ = dec.Decode(&value) // Parse has accepted the text
	return value
}

// Items returns the members of an object or the elements of an array, in order.
func (d *Document) Items(n Node) []Node {
	if !d.IsObject(n) && !d.IsArray(n) {
		return nil
	}
	var items []Node
	dec := json.NewDecoder(bytes.NewReader(d.plain[n.start:n.end]))
	for _, err := dec.Token(); err == nil && dec.More(); {
		item := Node{from: d.skip(n.start+int(dec.InputOffset()), space+",")}
		if d.IsObject(n) {
			key, _ := dec.Token()
			item.Key, _ = key.(string)
		}
		var raw json.RawMessage
		err = dec.Decode(&raw)
		item.end = n.start + int(dec.InputOffset())
		item.start = item.end - len(raw)
		items = append(items, item)
	}
	return items
}

// Member returns the value of a key. Of repeated keys the last counts, as in JavaScript.
func (d *Document) Member(object Node, key string) (Node, bool) {
	for _, item := range slices.Backward(d.Items(object)) {
		if item.Key == key {
			return item, true
		}
	}
	return Node{}, false
}

// RepeatedKey finds a key that stands twice in one object, down to a depth below n.
func (d *Document) RepeatedKey(n Node, depth int) (Node, bool) {
	if depth == 0 {
		return Node{}, false
	}
	seen := map[string]bool{}
	for _, item := range d.Items(n) {
		if seen[item.Key] {
			return item, true
		}
		seen[item.Key] = d.IsObject(n)
		if repeated, ok := d.RepeatedKey(item, depth-1); ok {
			return repeated, true
		}
	}
	return Node{}, false
}

// IsBlank reports whether a file holds nothing but white space and a byte order mark.
func IsBlank(text []byte) bool { return len(bytes.Trim(text, byteOrderMark+space)) == 0 }
