package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"howett.net/plist"

	"github.com/floorcheck/floorcheck/canon"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
)

// maxSettings is the size of the largest settings file that is read.
const maxSettings = 4 << 20

type object = map[string]any

// A syntax reads a file as one client does. Its errors quote nothing from the file.
type syntax func(text []byte) (object, error)

// errUnknowable marks a file of which nobody knows what the client makes.
var errUnknowable = errors.New("whether the client reads that is not known")

var (
	utf8Mark    = []byte("\uFEFF")
	utf16LEMark = []byte{0xFF, 0xFE}
	utf16BEMark = []byte{0xFE, 0xFF}
)

// claudeJSON takes a byte order mark, little-endian UTF-16 and an empty file, but no comment.
func claudeJSON(text []byte) (object, error) {
	if len(text) > 2<<20 {
		return nil, errors.New("it is larger than 2 MiB")
	}
	if bytes.HasPrefix(text, utf16LEMark) {
		var err error
		if text, err = textfile.Decode(text); err != nil {
			return nil, errors.New("it is not valid UTF-16")
		}
	}
	if text = bytes.TrimPrefix(text, utf8Mark); len(bytes.TrimSpace(text)) == 0 {
		return object{}, nil
	}
	return plainJSON(text)
}

// codexJSON refuses a repeated key, and text that is not Unicode.
func codexJSON(text []byte) (object, error) {
	doc, err := plainJSON(text)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) {
		return nil, errors.New("it is not in UTF-8")
	}
	if _, n, err := canon.ParsePrefix(text); err != nil {
		return nil, fmt.Errorf("it has a repeated key or a value out of range near line %d", lineAt(text, n))
	}
	return doc, nil
}

// commentedJSON is Gemini CLI's: comments, but no trailing comma and no byte order mark.
func commentedJSON(text []byte) (object, error) { return plainJSON(blankComments(text)) }

// unobservedJSON is for the clients that were never run.
func unobservedJSON(text []byte) (object, error) {
	rest, marked := bytes.CutPrefix(text, utf8Mark)
	doc, err := plainJSON(rest)
	if err == nil && marked {
		err = fmt.Errorf("it starts with a byte order mark, and %w", errUnknowable)
	}
	return doc, err
}

func plainJSON(text []byte) (object, error) {
	switch {
	case bytes.HasPrefix(text, utf8Mark):
		return nil, errors.New("it starts with a byte order mark")
	case bytes.HasPrefix(text, utf16LEMark), bytes.HasPrefix(text, utf16BEMark):
		return nil, errors.New("it is in UTF-16")
	}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		at := max(int(bad.Offset)-1, 0)
		return nil, fmt.Errorf("line %d %s", lineAt(text, at), blame(text, at))
	}
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	var doc object
	if err := dec.Decode(&doc); err != nil || doc == nil {
		return nil, errors.New("it is not a JSON object")
	}
	return doc, nil
}

func blame(text []byte, at int) string {
	before, after := bytes.TrimSpace(text[:min(at, len(text))]), text[min(at, len(text)):]
	switch {
	case bytes.HasPrefix(after, []byte("//")), bytes.HasPrefix(after, []byte("/*")):
		return "has a comment, which is not valid JSON"
	case bytes.HasSuffix(before, []byte(",")) && bytes.IndexAny(after, "]}") == 0:
		return "follows a trailing comma, which is not valid JSON"
	}
	return "is not valid JSON"
}

func lineAt(text []byte, at int) int { return 1 + bytes.Count(text[:min(at, len(text))], []byte("\n")) }

// blankComments keeps every line where it is.
func blankComments(text []byte) []byte {
	out := bytes.Clone(text)
	for i, quoted := 0, false; i < len(out); i++ {
		switch rest := out[i:]; {
		case quoted && rest[0] == '\\':
			i++
		case rest[0] == '"':
			quoted = !quoted
		case quoted:
		case bytes.HasPrefix(rest, []byte("//")):
			i += blankThrough(rest, "\n") - 1
		case bytes.HasPrefix(rest, []byte("/*")):
			i += blankThrough(rest, "*/") - 1
		}
	}
	return out
}

func blankThrough(comment []byte, end string) int {
	if i := bytes.Index(comment[2:], []byte(end)); i >= 0 {
		comment = comment[:2+i+len(end)]
	}
	for i, c := range comment {
		if c != '\n' {
			comment[i] = ' '
		}
	}
	return len(comment)
}

// maxBrackets keeps a TOML file from nesting deeply enough to exhaust the stack.
const maxBrackets = 50_000

// plainTOML takes a byte order mark.
func plainTOML(text []byte) (object, error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("it has more than %d brackets, and %w", maxBrackets, errUnknowable)
	}
	doc := object{}
	err := toml.Unmarshal(bytes.TrimPrefix(text, utf8Mark), &doc)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return nil, fmt.Errorf("line %d is not valid TOML", line)
	}
	if err != nil {
		return nil, errors.New("it is not valid TOML: a key or table is defined twice")
	}
	return doc, nil
}

// propertyList reads macOS managed preferences, in XML or binary form.
func propertyList(text []byte) (doc object, err error) {
	damaged := errors.New("it is not a property list of keys and values")
	defer func() {
		if recover() != nil { // the library lets a runtime error through on some damaged files
			doc, err = nil, damaged
		}
	}()
	if _, err := plist.Unmarshal(text, &doc); err != nil || doc == nil {
		return nil, damaged
	}
	return doc, nil
}

// at returns the value under a chain of keys, or nil.
func at(value any, keys ...string) any {
	for _, key := range keys {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}

func textAt(value any, keys ...string) string {
	s, _ := at(value, keys...).(string)
	return s
}

func listAt(value any, keys ...string) []any {
	list, _ := at(value, keys...).([]any)
	return list
}

func objectAt(value any, keys ...string) object {
	members, _ := at(value, keys...).(object)
	return members
}

// numberOf takes a number from JSON, TOML or a property list.
func numberOf(value any) (float64, bool) {
	switch n := value.(type) {
	case json.Number:
		f, err := n.Float64()
		return f, err == nil
	case int64:
		return float64(n), true
	case uint64:
		return float64(n), true
	case float64:
		return n, true
	}
	return 0, false
}
