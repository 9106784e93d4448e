package word

import (
	"strconv"
	"strings"
)

// Unescape decodes the backslash escapes of $'...', printf and echo -e. An escape that only some of them know is
// decoded too.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		if b.WriteString(before); !found {
			return b.String()
		}
		decoded, width := escape(rest)
		b.WriteString(decoded)
		text = rest[width:]
	}
}

// DollarQuoted decodes $'...'. The result stops at the first NUL, since a program sees nothing after it.
func DollarQuoted(text string) string {
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			continue
		}
		decoded, width := escape(text[i+1:])
		if decoded == "" || strings.HasPrefix(text[i+1:], "c@") {
			return Unescape(text[:i])
		}
		i += width
	}
	return Unescape(text)
}

// escape decodes what follows a backslash and returns how much of it that took.
func escape(text string) (decoded string, width int) {
	if text == "" {
		return `\`, 0
	}
	if i := strings.IndexByte(`abefnrtvE\'"?`, text[0]); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v\x1b\\'\"?"[i : i+1], 1
	}
	start, most, base := 0, 3, 8
	switch text[0] {
	case '0':
		if len(text) > 1 && text[1] == '1' { // as echo reads it: \0155
			start = 1
		}
	case 'x':
		start, most, base = 1, 2, 16
	case 'u':
		start, most, base = 1, 4, 16
	case 'U':
		start, most, base = 1, 8, 16
	}
	for end := min(start+most, len(text)); end > start; end-- {
		n, err := strconv.ParseUint(text[start:end], base, 31)
		switch {
		case err != nil:
		case n < 0x80 || most > 3:
			return WithoutMarks(string(rune(n))), end
		default:
			return string([]byte{byte(n)}), end
		}
	}
	return `\`, 0
}

// DropBackslashes removes each backslash that stands before one of the given characters.
func DropBackslashes(text, before string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(before, text[i+1]) >= 0 {
			i++
		}
		out = append(out, text[i])
	}
	return string(out)
}

// WithoutMarks replaces each control byte that would pass for a mark with [Unknown], so that a command cannot forge
// one. It drops NUL, as shells do.
func WithoutMarks(text string) string {
	if Exact(text) && !strings.Contains(text, "\x00") {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == 0:
			return -1
		case IsMark(r):
			return rune(Unknown[0])
		}
		return r
	}, text)
}

// NameLength returns how many letters, digits and underscores text starts with.
func NameLength(text string) int {
	for i, c := range []byte(text) {
		if c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(text)
}
