// Package rawjson reads JSON in place, by exact key.
//
// The hook reads three small documents and exits. Decoding them by reflection costs a fresh process more
// than judging the command does, and matches keys in any case. So encoding/json only checks the syntax and
// decodes rare escapes here, and a [Value] finds its parts in text that is known to be valid.
package rawjson

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Value is the text of one valid JSON value. The zero Value is absent, and has no parts.
type Value struct{ raw string }

const space = " \t\r\n"

// Parse checks that data is one JSON value.
func Parse(data []byte) (Value, error) {
	if !json.Valid(data) {
		return Value{}, json.Unmarshal(data, new(json.RawMessage))
	}
	return Trusted(string(data)), nil
}

// Trusted takes text that a test has found valid, such as an embedded file.
func Trusted(text string) Value { return Value{strings.Trim(text, space)} }

// Raw returns the value as it was written.
func (v Value) Raw() string { return v.raw }

// Exists reports whether the value is present.
func (v Value) Exists() bool { return v.raw != "" }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return strings.HasPrefix(v.raw, "{") }

// IsText reports whether the value is a string.
func (v Value) IsText() bool { return strings.HasPrefix(v.raw, `"`) }

// Text returns a string's contents, and the empty string for any other value.
func (v Value) Text() string {
	switch {
	case !v.IsText():
		return ""
	case strings.IndexByte(v.raw, '\\') < 0:
		return v.raw[1 : len(v.raw)-1]
	}
	if text, err := strconv.Unquote(v.raw); err == nil { // Go lacks only an escaped slash and surrogates
		return text
	}
	return decode(v.raw)
}

func decode(raw string) (text string) {
	_ = json.Unmarshal([]byte(raw), &text) // it is a valid string
	return text
}

// Texts returns the strings in an array.
func (v Value) Texts() (texts []string) {
	for item := range v.parts('[') {
		if item.IsText() {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

// A Member is one key of an object with its value.
type Member struct {
	Key string
	Value
}

// An Object is the members of one, in order. For the few keys that are asked, searching beats hashing.
type Object []Member

// Object returns the members of an object, and none of any other value.
func (v Value) Object() Object { return v.Cursor().AppendMembers(make(Object, 0, 8)) }

// Get returns the last member with exactly this key, which is the one that JavaScript would see.
func (o Object) Get(key string) Value {
	for i := len(o) - 1; i >= 0; i-- {
		if k := o[i].Key; len(k) == len(key) && (k == "" || k[0] == key[0]) && k == key { // most differ at once
			return o[i].Value
		}
	}
	return Value{}
}

// parts yields what an array or object holds, keys and values alike.
func (v Value) parts(opener byte) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if c := v.Cursor(); c.enter(opener) {
			for c.more() {
				if !yield(c.Next()) {
					return
				}
			}
		}
	}
}

// AppendSorted appends the value without spaces and with its keys in order. Strings and numbers stay as
// they were written.
func (v Value) AppendSorted(out []byte) []byte {
	if !v.IsObject() && !strings.HasPrefix(v.raw, "[") {
		return append(out, v.raw...)
	}
	var entries [][]Value // each an item, or a key and its value
	if parts := slices.Collect(v.parts(v.raw[0])); v.IsObject() {
		entries = slices.SortedStableFunc(slices.Chunk(parts, 2), func(a, b []Value) int { return strings.Compare(a[0].Text(), b[0].Text()) })
	} else {
		entries = slices.Collect(slices.Chunk(parts, 1))
	}
	out = append(out, v.raw[0])
	for i, entry := range entries {
		if i > 0 {
			out = append(out, ',')
		}
		if out = entry[0].AppendSorted(out); len(entry) > 1 {
			out = entry[1].AppendSorted(append(out, ':'))
		}
	}
	return append(out, v.raw[len(v.raw)-1])
}
