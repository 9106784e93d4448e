// Package rawtext splits text into would-be commands without parsing it, for rules that must also match
// what no parser would take for a command.
package rawtext

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Statements yields the [Words] between separators. The slice is reused.
func Statements(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var words []string
		for w := range Words(text) {
			if w != "" {
				words = append(words, w)
			} else if len(words) > 0 {
				if !yield(words) {
					return
				}
				words = words[:0]
			}
		}
	}
}

// Words yields words in lower case, without quotes or the escapes of PowerShell and cmd, and the empty
// string at the end of each statement. It takes time in proportion to the text.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		w := make([]byte, 0, 64)
		endWord := func(end int) bool {
			ended := text[max(0, end-len(w)):end] // most words stand as they are written, and need no copy
			if ended != string(w) {
				ended = string(w)
			}
			w = w[:0]
			return ended == "" || yield(ended)
		}
		for i, r := range text {
			switch {
			case r >= 'a' && r <= 'z' || r >= '-' && r <= ':':
				w = append(w, byte(r))
			case r == '\n' && !continued(text[:i]), r == ';', r == '&', r == '|':
				if !endWord(i) || !yield("") {
					return
				}
			case r == '"' || r == '\'' || r == '`' || r == '^' || r >= '‘' && r <= '„':
			case r == '\\' && (strings.HasPrefix(text[i+1:], `"`) || strings.HasPrefix(text[i+1:], "'")):
			case r == ' ' || unicode.IsSpace(r) || strings.ContainsRune("(){}[]<>,=", r):
				if !endWord(i) {
					return
				}
			case r >= '–' && r <= '―':
				w = append(w, '-')
			default:
				w = utf8.AppendRune(w, unicode.ToLower(r))
			}
		}
		if endWord(len(text)) {
			yield("")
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
	w = strings.ToLower(w[max(strings.LastIndexByte(w, '/'), strings.LastIndexByte(w, '\\'))+1:])
	return strings.TrimSuffix(strings.TrimSuffix(w, ".exe"), ".com")
}
