package install

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A kind is a type of value, in words.
type kind string

const (
	aString kind = "a string"
	aNumber kind = "a number"
	aSwitch kind = "true or false"
	aTable  kind = "an object"
	aList   kind = "a list"
)

// kinds lists the keys of each kind, parted by spaces.
type kinds map[kind]string

func kindOf(value any) kind {
	switch value.(type) {
	case nil:
		return ""
	case string:
		return aString
	case bool:
		return aSwitch
	case map[string]any:
		return aTable
	case []any:
		return aList
	}
	return aNumber
}

func typeError(t table, prefix string, want kinds) error {
	for _, kind := range slices.Sorted(maps.Keys(want)) {
		for key := range strings.FieldsSeq(want[kind]) {
			if value, ok := t[key]; ok && kindOf(value) != kind {
				return fmt.Errorf("%s%s is not %s", prefix, key, kind)
			}
		}
	}
	return nil
}

// hooksTypeError checks the groups and handlers of every event, since a fault in a neighbour can take the
// gate's hook with it.
func hooksTypeError(hooks table) (err error) {
	for _, event := range slices.Sorted(maps.Keys(hooks)) {
		for i, group := range hooks.list(event) {
			at := fmt.Sprintf("hooks.%s[%d]", event, i)
			if asTable(group).list("hooks") == nil {
				return fmt.Errorf(`%s is not a group with a list of "hooks"`, at)
			}
			err = cmp.Or(err, typeError(asTable(group), at+".", kinds{aString: "matcher"}))
			for j, fields := range asTable(group).list("hooks") {
				err = cmp.Or(err, handlerTypeError(asTable(fields), fmt.Sprintf("%s.hooks[%d]", at, j)))
			}
		}
	}
	return err
}

func handlerTypeError(fields table, at string) error {
	if fields.text("type") == "" || fields["type"] == "command" && fields["command"] == nil {
		return fmt.Errorf(`%s lacks its "type" or its "command"`, at)
	}
	return typeError(fields, at+".", kinds{aString: "command statusMessage if onFailure", aNumber: "timeout", aSwitch: "async", aList: "args"})
}
