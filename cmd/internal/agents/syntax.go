package agents

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"howett.net/plist"

	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

type object = map[string]any

// A syntax parses a file as one agent does. Its errors quote nothing from the file.
type syntax func(text []byte) (object, error)

const byteOrderMark = "\uFEFF"

// jsonWith returns the syntax of JSON with some liberties.
func jsonWith(liberties jsonfile.Syntax) syntax {
	return func(text []byte) (object, error) {
		doc, err := jsonfile.Parse(text, liberties)
		if err != nil {
			return nil, err
		}
		return objectAt(doc.Value(doc.Root())), nil
	}
}

func plainJSON(text []byte) (object, error) { return jsonWith(jsonfile.Syntax{})(text) }

// maxBrackets keeps a TOML file from nesting deeply enough to exhaust the stack.
const maxBrackets = 50_000

var errTooNested = errors.New("it has too many brackets")

// TooNested reports whether a TOML file is not safe to parse.
func TooNested(text []byte) bool {
	return bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets
}

// plainTOML takes a byte order mark.
func plainTOML(text []byte) (object, error) {
	if TooNested(text) {
		return nil, fmt.Errorf("%w, more than %d", errTooNested, maxBrackets)
	}
	doc := object{}
	err := toml.Unmarshal(bytes.TrimPrefix(text, []byte(byteOrderMark)), &doc)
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

// holds reports whether a list has a string in it.
func holds(list any, text string) bool {
	for _, item := range listAt(list) {
		if item == text {
			return true
		}
	}
	return false
}

// textValues turns an "env" object into variables.
func textValues(value any) map[string]string {
	env := map[string]string{}
	for name, v := range objectAt(value) {
		env[name] = fmt.Sprint(v)
	}
	return env
}
