package parse

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Variants returns text, and what a shell may take it for instead. A quote or brace that seems to close
// something may belong to a substitution, and bash ends or runs a here-document in ways of its own.
func (p Parser) Variants(text string) []string {
	all := []string{text}
	variants := []string{
		p.documentsClosed(text), strings.ReplaceAll(text, "\\\n", ""), strings.ReplaceAll(text, "$\\\n", "$"),
		strings.NewReplacer("'$(", "$(", "'`", "`").Replace(text), strings.NewReplacer(" <(", " <(", "<(", "$(").Replace(text),
	}
	if containsAny(text, "((", "$[") {
		variants = append(variants, DocumentsAsLines(text))
	}
	for _, variant := range variants {
		if !slices.Contains(all, variant) {
			all = append(all, variant)
		}
	}
	return all
}

// DocumentsAsLines makes the bodies of here-documents into commands.
func DocumentsAsLines(text string) string {
	return strings.NewReplacer("<<<", "<<<", "<<", "<<<").Replace(text)
}

// documentsClosed gives a line of its own to each delimiter that a parenthesis follows.
func (p Parser) documentsClosed(text string) string {
	var names []string
	for _, rest := range strings.SplitN(text, "<<", p.Limits.FaultCauses+2)[1:] {
		if rest = strings.TrimLeft(rest, `- '"\`); word.NameLength(rest) > 0 {
			line := "\n" + rest[:word.NameLength(rest)]
			names = append(names, line+")", line+"\n)")
		}
	}
	return strings.NewReplacer(names...).Replace(text)
}
