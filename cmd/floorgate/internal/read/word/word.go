// Package word defines how a partly known shell word is written as a string.
//
// A word is its text after quote removal, with marks for what the text alone does not fix. For example, "$x"/*.o with
// an unknown x is Unknown + "/" + Star + ".o". Marks are control bytes, so they survive concatenation, variables, pipes
// and a second parse as ordinary characters do. Never print a word without [Show].
package word

import (
	"fmt"
	"path"
	"strings"
	"unicode"
)

// The marks.
const (
	Unknown    = "\x10" // any text at all
	Fresh      = "\x11" // digits or letters that name nothing in particular, as from $$ or mktemp
	Star       = "\x12" // an unquoted *
	One        = "\x13" // an unquoted ?
	Class      = "\x14" // the unquoted [ of a bracket expression
	StarDot    = "\x15" // a Star that matches a leading dot too
	Below      = "\x16" // after a path: anything inside it, as find yields
	BelowLinks = "\x17" // Below, following every link on the way
	Physical   = "\x18" // as a component: the path so far, with its links resolved

	// LastMark ends the reserved range. The bytes after Physical are private to the shell package.
	LastMark = '\x1a'
)

const globs = Star + One + Class + StarDot

// IsMark reports whether the character is reserved for marks.
func IsMark(r rune) bool { return r >= rune(Unknown[0]) && r <= LastMark }

// Known reports whether w has no unknown part. It may still be a glob.
func Known(w string) bool { return !strings.Contains(w, Unknown) }

// Exact reports whether w stands for its own text and nothing else.
func Exact(w string) bool { return !holdsMark(w, Unknown[0], LastMark) }

// IsGlob reports whether w holds an active glob character.
func IsGlob(w string) bool { return holdsMark(w, Star[0], StarDot[0]) }

// IsFound reports whether w stands for whatever a search such as find yields below some path.
func IsFound(w string) bool { return holdsMark(w, Below[0], BelowLinks[0]) }

// holdsMark reports whether w holds one of the marks from first to last.
func holdsMark(w string, first, last byte) bool {
	for i := range len(w) {
		if w[i]-first <= last-first { // a byte below first wraps around
			return true
		}
	}
	return false
}

// Pattern makes the glob characters in text active.
func Pattern(text string) string {
	if !strings.ContainsAny(text, "*?[") {
		return text
	}
	b := []byte(text)
	lastBracket := strings.LastIndexByte(text, ']')
	for i, c := range b {
		switch {
		case c == '*':
			b[i] = Star[0]
		case c == '?':
			b[i] = One[0]
		case c == '[' && i < lastBracket:
			b[i] = Class[0]
		}
	}
	return string(b)
}

// Literal undoes [Pattern]: it gives what a program receives when a glob matches nothing.
func Literal(w string) string {
	if !IsGlob(w) {
		return w
	}
	b := []byte(w)
	for i, c := range b {
		if at := strings.IndexByte(globs, c); at >= 0 {
			b[i] = "*?[*"[at]
		}
	}
	return string(b)
}

// Join returns the path that w names from the directory dir. It cleans nothing, since a link may lie
// before a "..".
func Join(dir, w string) string {
	if strings.HasPrefix(w, "/") || strings.HasPrefix(w, Unknown) {
		return w
	}
	return strings.TrimSuffix(dir, "/") + "/" + w
}

// Program returns the name under which a command word is looked up in the tables: its last component,
// in lower case because macOS finds it either way.
func Program(w string) string { return strings.ToLower(path.Base(w)) }

// showLimit is the most bytes of one word that reach a message.
const showLimit = 300

// unspecified stands in a message for text that is not known.
const unspecified = "…"

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Show renders a word as inert text of bounded length. An ellipsis stands for each part that is not known.
func Show(w string) string {
	if w = Literal(w); isPlainASCII(w[:min(len(w), showLimit+2)]) {
		if len(w) > showLimit+1 {
			return w[:showLimit+1] + "..."
		}
		return w
	}
	var b strings.Builder
	fresh := false // digits after that mark only tell temporary names apart
	for _, r := range strings.ReplaceAll(w, "/"+Physical, "") {
		if fresh && r >= '0' && r <= '9' {
			continue
		}
		fresh = string(r) == Fresh
		switch s := string(r); {
		case b.Len() > showLimit:
			return b.String() + "..."
		case IsMark(r) && !IsFound(s):
			if !strings.HasSuffix(b.String(), unspecified) {
				b.WriteString(unspecified)
			}
		case IsFound(s) && strings.HasSuffix(b.String(), "/"):
			b.WriteString("**")
		case IsFound(s):
			b.WriteString("/**")
		case unicode.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
	}
	return b.String()
}
