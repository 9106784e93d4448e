package install

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A shape says why a value is not what an agent expects at a place in its settings. It never quotes the value.
type shape func(value any, at string) error

func where(want string, holds func(any) bool) shape {
	return func(value any, at string) error {
		if !holds(value) {
			return fmt.Errorf("%s is not %s", strings.TrimPrefix(at, "."), want)
		}
		return nil
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func anything(any, string) error         { return nil }
func aString(value any, at string) error { return where("a string", is[string])(value, at) }
func aSwitch(value any, at string) error { return where("true or false", is[bool])(value, at) }

func oneOf(words string) shape {
	return where("one of: "+words, func(value any) bool {
		word, _ := value.(string)
		return slices.Contains(strings.Fields(words), word)
	})
}

func aPositiveNumber(value any, at string) error {
	n, _ := number(value)
	return where("a number above 0", func(any) bool { return n > 0 })(value, at)
}

func wholeFrom(least float64) shape {
	return where(fmt.Sprintf("a whole number of %g or more", least), func(value any) bool {
		n, ok := number(value)
		return ok && n >= least && n == math.Trunc(n)
	})
}

func orNull(s shape) shape {
	return func(value any, at string) error {
		if value == nil {
			return nil
		}
		return s(value, at)
	}
}

func listOf(item shape) shape {
	return func(value any, at string) error {
		items, _ := value.([]any)
		for i, value := range items {
			if err := item(value, fmt.Sprintf("%s[%d]", at, i)); err != nil {
				return err
			}
		}
		return where("a list", is[[]any])(value, at)
	}
}

// members gives the shapes of an object's values. A key may list several names, parted by spaces. A name that
// ends in ! must be present, and * stands for every name.
type members map[string]shape

func (m members) check(value any, at string) error {
	t := asTable(value)
	if t == nil {
		return where("an object", is[map[string]any])(value, at)
	}
	for _, key := range slices.Sorted(maps.Keys(m)) {
		names := strings.Fields(key)
		if key == "*" {
			names = slices.Sorted(maps.Keys(t))
		}
		for _, name := range names {
			name, required := strings.CutSuffix(name, "!")
			if member, present := t[name]; present || required {
				if err := m[key](member, at+"."+name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// byType picks the members of an object by its "type".
func byType(types map[string]members) shape {
	return func(value any, at string) error {
		if m, ok := types[asTable(value).text("type")]; ok {
			return m.check(value, at)
		}
		return members{"type!": oneOf(strings.Join(slices.Sorted(maps.Keys(types)), " "))}.check(value, at)
	}
}
