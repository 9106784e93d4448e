package rawtext

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// IsSwitch reports whether a word is one or more of cmd's one-letter switches, such as /q, /s/q or /a:h.
// Git Bash doubles the slash.
func IsSwitch(w string) bool {
	if len(w) < 2 || w[0] != '/' {
		return false
	}
	for letter := range strings.SplitSeq(strings.TrimPrefix(w[1:], "/"), "/") {
		if len(letter) != 1 && !strings.HasPrefix(strings.ToLower(letter), "a:") {
			return false
		}
	}
	return true
}

// HasSwitch reports whether one of the words holds a switch such as /s.
func HasSwitch(words []string, name string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return IsSwitch(w) && strings.Contains(strings.ToLower(w)+"/", name+"/") })
}

// DecodeCommand reads the value of -EncodedCommand, which is base64 of UTF-16LE. What cannot be decoded is unknown.
func DecodeCommand(encoded string) string {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(encoded), ""), "="))
	if err != nil {
		return word.Unknown
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return WithoutMarks(string(utf16.Decode(units)))
}

// WithoutMarks keeps the bytes of text for PowerShell or cmd from being taken for marks.
func WithoutMarks(text string) string {
	if word.Exact(text) && !strings.Contains(text, "\x00") && utf8.ValidString(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r == 0 || word.IsMark(r) {
			return rune(word.Unknown[0])
		}
		return r
	}, text)
}
