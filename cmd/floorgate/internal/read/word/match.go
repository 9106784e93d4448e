package word

import (
	"strings"
	"unicode/utf8"
)

// Match reports whether the glob w matches all of text. A star matches slashes and dots like any other
// character. It takes at most len(w)*len(text) steps.
func Match(w, text string) bool {
	p, t, starP, starT := 0, 0, -1, 0
	for t < len(text) {
		if p < len(w) && isStar(w[p]) {
			p++
			starP, starT = p, t
			continue
		}
		if wide, size, ok := matchOne(w[p:], text[t:]); ok {
			p, t = p+wide, t+size
			continue
		}
		if starP < 0 {
			return false
		}
		starT++
		p, t = starP, starT
	}
	return strings.Trim(w[p:], Star+StarDot) == ""
}

// maxName is more than the bytes of a file name on any system.
const maxName = 1024

// MatchName reports whether one component of a glob can match a file name on any system: case is
// ignored, and a leading dot must be matched on purpose. Texts far longer than any name are taken to match.
func MatchName(w, name string) bool {
	if len(w) > maxName || len(name) > maxName {
		return true
	}
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(w, ".") && !strings.Contains(w, StarDot) {
		return false
	}
	return Match(w, name) || Match(strings.ToLower(w), strings.ToLower(name))
}

func isStar(c byte) bool { return c == Star[0] || c == StarDot[0] }

// matchOne matches the first element of w against the first character of text and returns the width of each.
func matchOne(w, text string) (wide, size int, ok bool) {
	if w == "" {
		return 0, 0, false
	}
	r, size := utf8.DecodeRuneInString(text)
	switch w[:1] {
	case One:
		return 1, size, true
	case Class:
		if wide, ok := matchClass(w, r); wide > 0 {
			return wide, size, ok
		}
		return 1, 1, r == '['
	}
	return 1, 1, w[0] == text[0]
}

// matchClass matches a bracket expression and returns its width, or 0 if it is not closed. A named class
// such as [:alpha:] is taken to match, which errs towards reaching more.
func matchClass(w string, r rune) (wide int, ok bool) {
	i, named, mayName := 1, false, true
	negated := i < len(w) && (w[i] == '!' || w[i] == '^')
	if negated {
		i++
	}
	for first := i; i < len(w); {
		if w[i] == ']' && i > first {
			return i + 1, named || ok != negated
		}
		if mayName && strings.HasPrefix(w[i:], Class+":") {
			if end := strings.Index(w[i:], ":]"); end > 0 {
				i, named = i+end+2, true
				continue
			}
			mayName = false
		}
		low, size := utf8.DecodeRuneInString(w[i:])
		high := low
		if i += size; i+1 < len(w) && w[i] == '-' && w[i+1] != ']' {
			high, size = utf8.DecodeRuneInString(w[i+1:])
			i += 1 + size
		}
		ok = ok || low <= r && r <= high
	}
	return 0, false
}
