// Package rawtext splits text into would-be commands without parsing it, for rules that must also match
// what no parser would take for a command.
package rawtext

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Statements yields the words between separators, in lower case and without quotes or the escapes of
// PowerShell and cmd. The slice is reused. It takes time in proportion to the text.
func Statements(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var words []string
		var w []byte
		endWord := func() {
			if len(w) > 0 {
				words, w = append(words, string(w)), w[:0]
			}
		}
		for i, r := range text {
			switch {
			case r == '\n' && continued(text[:i]):
				endWord()
			case r == '\n' || r == ';' || r == '&' || r == '|':
				if endWord(); len(words) > 0 && !yield(words) {
					return
				}
				words = words[:0]
			case r == '"' || r == '\'' || r == '`' || r == '^' || r >= '‘' && r <= '„':
			case r == '\\' && (strings.HasPrefix(text[i+1:], `"`) || strings.HasPrefix(text[i+1:], "'")):
			case unicode.IsSpace(r) || strings.ContainsRune("(){}[]<>,=", r):
				endWord()
			case r >= '–' && r <= '―':
				w = append(w, '-')
			default:
				w = utf8.AppendRune(w, unicode.ToLower(r))
			}
		}
		if endWord(); len(words) > 0 {
			yield(words)
		}
	}
}

func continued(line string) bool {
	line = strings.TrimSuffix(line, "\r")
	return strings.HasSuffix(line, ` \`) || strings.HasSuffix(line, " `") || strings.HasSuffix(line, " ^")
}

// Program returns the name of the program that a word would start: its last component in lower case,
// without the suffix that Windows adds.
func Program(w string) string {
	w = strings.ToLower(w[strings.LastIndexAny(w, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(w, ".exe"), ".com")
}
