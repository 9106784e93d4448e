// Package schema describes the values that an agent accepts in its settings, which are JSON, TOML or a property
// list, decoded into maps and lists. Rules are functions and not variables, so that the hook builds none when it starts.
package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Rule is what an agent demands of a value. It returns nil if the value will do.
type Rule func(value any) *Mismatch

// A Mismatch says where a value is wrong. It never quotes the value, which may be a secret.
type Mismatch struct{ Where, Want string }

func (m *Mismatch) Error() string { return strings.TrimPrefix(m.Where, ".") + " must be " + m.Want }

// Within puts a step, such as ".hooks" or "[0]", before the place of the mismatch.
func (m *Mismatch) Within(step string) *Mismatch { return &Mismatch{step + m.Where, m.Want} }

// ShowKey hides a key that could be a secret.
func ShowKey(key string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	if key != "" && len(key) <= 40 && strings.Trim(key[:1], letters+"$") == "" && strings.Trim(key[1:], letters+"-") == "" {
		return key
	}
	return "(a key)"
}

// Demand returns a mismatch unless a condition holds.
func Demand(holds bool, want string) *Mismatch {
	if holds {
		return nil
	}
	return &Mismatch{Want: want}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

// NumberOf takes a number from JSON, TOML or a property list.
func NumberOf(value any) (float64, bool) {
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

// Anything accepts every value.
func Anything(any) *Mismatch { return nil }

// Forbidden is for a key that may not be there.
func Forbidden(any) *Mismatch { return &Mismatch{Want: "left out, since there is no such key"} }

// String accepts a string.
func String(value any) *Mismatch { return Demand(is[string](value), "a string") }

// Strings accepts a list of strings.
func Strings(value any) *Mismatch { return ListOf(String)(value) }

// Boolean accepts true and false.
func Boolean(value any) *Mismatch { return Demand(is[bool](value), "true or false") }

// List accepts any list.
func List(value any) *Mismatch { return Demand(is[[]any](value), "a list") }

// Object accepts any object.
func Object(value any) *Mismatch { return Demand(is[map[string]any](value), "an object") }

// Number accepts any number.
func Number(value any) *Mismatch {
	_, ok := NumberOf(value)
	return Demand(ok, "a number")
}

// Positive accepts a number above zero.
func Positive(value any) *Mismatch {
	n, _ := NumberOf(value)
	return Demand(n > 0, "a number above zero")
}

// Count accepts a whole number above zero as JavaScript sees one, so 1.0 will do.
func Count(value any) *Mismatch {
	n, _ := NumberOf(value)
	return Demand(n >= 1 && n == float64(int64(n)), "a whole number above zero")
}

// Digits accepts a number without a sign or a fraction, not even ".0".
func Digits(value any) *Mismatch {
	_, err := strconv.ParseUint(fmt.Sprint(value), 10, 64)
	return Demand(err == nil && !is[string](value) && !is[float64](value), "a whole number")
}

// OneOf accepts these strings.
func OneOf(words ...string) Rule {
	return func(value any) *Mismatch {
		word, _ := value.(string)
		return Demand(slices.Contains(words, word), "one of "+strings.Join(words, ", "))
	}
}

// Either accepts what one of two rules does, and reports the mismatch of the first.
func Either(first, second Rule) Rule {
	return func(value any) *Mismatch {
		if second(value) == nil {
			return nil
		}
		return first(value)
	}
}

// OrNull accepts null as well.
func OrNull(rule Rule) Rule {
	return Either(rule, func(value any) *Mismatch { return Demand(value == nil, "null") })
}

// ListOf accepts a list whose items all keep to a rule.
func ListOf(item Rule) Rule {
	return func(value any) *Mismatch {
		items, _ := value.([]any)
		for i, v := range items {
			if m := item(v); m != nil {
				return m.Within("[" + strconv.Itoa(i) + "]")
			}
		}
		return List(value)
	}
}

// Fields gives a rule for each key of an object. "*" stands for every other key.
type Fields map[string]Rule

// With adds one rule for several keys, which are separated by spaces.
func (f Fields) With(rule Rule, keys string) Fields {
	for key := range strings.FieldsSeq(keys) {
		f[key] = rule
	}
	return f
}

// Rule accepts an object with these fields. The required ones are checked even if they are absent.
func (f Fields) Rule(required ...string) Rule {
	return func(value any) *Mismatch {
		members, ok := value.(map[string]any)
		if !ok {
			return Object(value)
		}
		for _, key := range slices.Concat(required, slices.Sorted(maps.Keys(members))) {
			rule, known := f[key]
			if !known {
				rule = f["*"]
			}
			if rule == nil {
				continue
			}
			if m := rule(members[key]); m != nil {
				return m.Within("." + ShowKey(key))
			}
		}
		return nil
	}
}

// ByType chooses the rule for an object by its "type".
func ByType(rules Fields) Rule {
	knownType := Fields{"type": OneOf(slices.Sorted(maps.Keys(rules))...)}.Rule("type")
	return func(value any) *Mismatch {
		if m := knownType(value); m != nil {
			return m
		}
		return rules[value.(map[string]any)["type"].(string)](value)
	}
}
