package edges

import (
	"iter"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Words is a list written as one string, with single spaces between its entries. The layers above the floor use it for
// their tables in Go. The floor's own tables are in edges.json, each as a [List].
type Words string

// Has reports whether w is an entry.
func (ws Words) Has(w string) bool {
	s := string(ws)
	for from := 0; w != "" && from+len(w) <= len(s); from++ {
		i := strings.IndexByte(s[from:len(s)-len(w)+1], w[0])
		if i < 0 {
			break
		}
		from += i
		if end := from + len(w); (from == 0 || s[from-1] == ' ') && (end == len(s) || s[end] == ' ') && s[from:end] == w {
			return !strings.Contains(w, " ")
		}
	}
	return false
}

// All yields the entries in order.
func (ws Words) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := string(ws); rest != ""; {
			entry, after, _ := strings.Cut(rest, " ")
			if rest = after; entry != "" && !yield(entry) {
				return
			}
		}
	}
}

// Any reports whether an entry satisfies the test.
func (ws Words) Any(test func(entry string) bool) bool {
	for entry := range ws.All() {
		if test(entry) {
			return true
		}
	}
	return false
}

// Match reports whether text fits an entry, taken as a glob whose stars match slashes too.
func (ws Words) Match(text string) bool {
	return text != "" && ws.Any(func(entry string) bool {
		return entry[0] == text[0] && word.Match(word.Pattern(entry), text) // no entry starts with a wildcard
	})
}
