package quote

import (
	"strconv"
	"strings"
)

// Printable escapes every character that a terminal would act on or hide, except the tab. It leaves nothing out.
// It also escapes a leading "::", which a CI runner would take for a workflow command.
func Printable(text string) string {
	var b strings.Builder
	if rest := strings.TrimLeft(text, " \t"); strings.HasPrefix(rest, "::") {
		b.WriteString(text[:len(text)-len(rest)] + `\x3a`)
		text = rest[1:]
	}
	for _, r := range text {
		if strconv.IsPrint(r) || r == '\t' {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
