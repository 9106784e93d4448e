package quote

import (
	"strconv"
	"strings"
)

// Printable escapes every character that a terminal would act on or hide, except the tab. It leaves nothing out.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) || r == '\t' {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
