package audit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A shape is what a client demands of a value. It returns nil if the value fits.
type shape func(value any) *misfit

// A misfit says where a value is wrong, and never what it is.
type misfit struct{ where, want string }

func (m *misfit) Error() string { return strings.TrimPrefix(m.where, ".") + " must be " + m.want }

func (m *misfit) within(step string) *misfit { return &misfit{step + m.where, m.want} }

var plainKey = regexp.MustCompile(`^[A-Za-z$_][A-Za-z_-]{0,39}$`)

// showKey hides a key that could be a secret.
func showKey(key string) string {
	if plainKey.MatchString(key) {
		return key
	}
	return "(a key)"
}

func fits(want string, test func(value any) bool) shape {
	return func(value any) *misfit {
		if test(value) {
			return nil
		}
		return &misfit{want: want}
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

var (
	anything    = fits("", func(any) bool { return true })
	aString     = fits("a string", is[string])
	aBoolean    = fits("true or false", is[bool])
	aList       = fits("a list", is[[]any])
	anObject    = fits("an object", is[object])
	aNumber     = number("a number", func(float64) bool { return true })
	positive    = number("a number above zero", func(n float64) bool { return n > 0 })
	manyStrings = listOf(aString)
)

func number(want string, test func(float64) bool) shape {
	return fits(want, func(value any) bool {
		n, ok := numberOf(value)
		return ok && test(n)
	})
}

func oneOf(words ...string) shape {
	return fits("one of "+strings.Join(words, ", "), func(value any) bool {
		word, _ := value.(string)
		return slices.Contains(words, word)
	})
}

// either blames a misfit on the first shape.
func either(first shape, others ...shape) shape {
	return func(value any) *misfit {
		if slices.ContainsFunc(others, func(s shape) bool { return s(value) == nil }) {
			return nil
		}
		return first(value)
	}
}

func nullable(s shape) shape {
	return either(s, fits("", func(value any) bool { return value == nil }))
}

func listOf(item shape) shape {
	return func(value any) *misfit {
		for i, v := range listAt(value) {
			if m := item(v); m != nil {
				return m.within("[" + strconv.Itoa(i) + "]")
			}
		}
		return aList(value)
	}
}

// fields gives the shapes of an object's keys. "*" stands for every other key.
type fields map[string]shape

func (f fields) shape(required ...string) shape {
	return func(value any) *misfit {
		members, ok := value.(object)
		if !ok {
			return anObject(value)
		}
		for _, key := range slices.Concat(required, slices.Sorted(maps.Keys(members))) {
			member, known := f[key]
			if !known {
				member = f["*"]
			}
			if member == nil {
				continue
			}
			if m := member(members[key]); m != nil {
				return m.within("." + showKey(key))
			}
		}
		return nil
	}
}

// with adds keys of one shape, given as a list of words.
func (f fields) with(s shape, keys string) fields {
	for key := range strings.FieldsSeq(keys) {
		f[key] = s
	}
	return f
}

// byType chooses an object's shape by its "type".
func byType(shapes fields) shape {
	kinds := fields{"type": oneOf(slices.Sorted(maps.Keys(shapes))...)}.shape("type")
	return func(value any) *misfit {
		if m := kinds(value); m != nil {
			return m
		}
		return shapes[textAt(value, "type")](value)
	}
}

// wholeNumber takes no fraction, not even ".0".
var wholeNumber = fits("a whole number", func(value any) bool {
	_, err := strconv.ParseUint(fmt.Sprint(value), 10, 64)
	return err == nil && !is[string](value) && !is[float64](value)
})
