// Package quote makes text safe to put into a POSIX shell command, or to print on a terminal.
package quote

import "strings"

// Word makes text one word.
func Word(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Args makes each text one word, with a space before it.
func Args(texts []string) string {
	var b strings.Builder
	for _, text := range texts {
		b.WriteString(" " + Word(text))
	}
	return b.String()
}
