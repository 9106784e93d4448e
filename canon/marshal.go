package canon

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Marshal returns the canonical form of a value made of the types that [Parse]
// returns. It refuses any other type: a float64 cannot say whether it was
// written 1 or 1.0, and the two have different forms.
func Marshal(value any) ([]byte, error) {
	var w writer
	if w.value(value, 0); w.err != nil {
		return nil, w.err
	}
	return w.out, nil
}

// A writer stops at its first error.
type writer struct {
	out []byte
	err error
}

func (w *writer) value(value any, depth int) {
	switch v := value.(type) {
	case nil:
		w.out = append(w.out, "null"...)
	case bool:
		w.out = strconv.AppendBool(w.out, v)
	case string:
		w.string(v)
	case json.Number:
		w.number(v)
	case []any:
		w.list("[]", len(v), depth, func(i int) { w.value(v[i], depth+1) })
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v)) // UTF-8 sorts by code point, as Python does
		w.list("{}", len(keys), depth, func(i int) {
			w.string(keys[i])
			w.out = append(w.out, ':')
			w.value(v[keys[i]], depth+1)
		})
	default:
		w.err = fmt.Errorf("a %T has no canonical form", value)
	}
}

func (w *writer) list(brackets string, length, depth int, item func(int)) {
	if depth == MaxDepth {
		w.err = fmt.Errorf("nested more than %d deep", MaxDepth)
	}
	w.out = append(w.out, brackets[0])
	for i := 0; i < length && w.err == nil; i++ {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		item(i)
	}
	w.out = append(w.out, brackets[1])
}

func (w *writer) number(n json.Number) {
	p := parser{text: []byte(n)}
	spelled, err := p.number()
	if err != nil || p.pos < len(n) {
		w.err = fmt.Errorf("invalid number %.40q", string(n))
	}
	w.out = append(w.out, spelled...)
}

func (w *writer) string(s string) {
	if !utf8.ValidString(s) {
		w.err = errors.New("a string is not valid UTF-8")
	}
	w.out = append(w.out, '"')
	for _, r := range s {
		switch i := strings.IndexRune(shortEscaped, r); {
		case i >= 0:
			w.out = append(w.out, '\\', shortLetters[i])
		case ' ' <= r && r <= '~':
			w.out = append(w.out, byte(r))
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				w.out = fmt.Appendf(w.out, `\u%04x`, unit)
			}
		}
	}
	w.out = append(w.out, '"')
}

// formatFloat is Python's repr: the shortest digits that read back as f, with
// an exponent only outside [1e-4, 1e16), and never looking like an integer.
func formatFloat(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	plain := strconv.FormatFloat(f, 'f', -1, 64)
	if strings.Contains(plain, ".") {
		return plain
	}
	return plain + ".0"
}
