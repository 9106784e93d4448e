package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// inert escapes all that a terminal would act on or hide. Unlike word.Show, it leaves nothing out.
func inert(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// printable is inert for lines of settings, whose tabs are worth keeping.
func printable(text string) string {
	parts := strings.Split(text, "\t")
	for i, part := range parts {
		parts[i] = inert(part)
	}
	return strings.Join(parts, "\t")
}

func printLine(out io.Writer, format string, args ...any) {
	fmt.Fprintln(out, printable(fmt.Sprintf(format, args...)))
}
