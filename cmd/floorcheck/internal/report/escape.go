package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// OneLine spells out, as in a Go string, everything that is not visible text:
// line ends, terminal escapes, direction overrides, invisible characters and
// bytes that are not UTF-8.
func OneLine(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			b.WriteString(text[:size])
		} else {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}
	return b.String()
}

// lines is OneLine for text whose line ends are worth keeping.
func lines(text string) []string {
	split := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i, line := range split {
		split[i] = OneLine(line)
	}
	return split
}

// maxShownBytes is how much of one field a reader is shown. JSON holds all of it.
const maxShownBytes = 4000

// clip keeps both ends of a long text, since padding hides a command at either.
func clip(text string) string {
	if len(text) <= maxShownBytes {
		return text
	}
	head, tail := maxShownBytes*3/4, len(text)-maxShownBytes/4
	for n := 1; n < utf8.UTFMax && !utf8.RuneStart(text[head]); n++ {
		head--
	}
	for n := 1; n < utf8.UTFMax && !utf8.RuneStart(text[tail]); n++ {
		tail++
	}
	return fmt.Sprintf("%s[... %d bytes left out ...]%s", text[:head], tail-head, text[tail:])
}
