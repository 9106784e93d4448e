package replay

import (
	"bytes"
	"regexp"
	"unicode/utf8"
)

// zshStamp starts an entry under EXTENDED_HISTORY: the start time and the seconds taken.
var zshStamp = regexp.MustCompile(`^: *\d+:-?\d+;`)

// zshMeta marks a byte that zsh has changed because it uses that value as a token.
const zshMeta = 0x83

func looksLikeZsh(lines [][]byte) bool {
	for _, line := range lines {
		if zshStamp.Match(line) || !utf8.Valid(line) && utf8.Valid(restoreZshBytes(line)) {
			return true
		}
	}
	return false
}

// readZsh reads both of zsh's formats, which one file may mix.
func (h *reader) readZsh(lines [][]byte) {
	for i := 0; i < len(lines); i++ {
		start := i
		var command []byte
		line := stripZshPrefix(lines[i])
		for bytes.HasSuffix(line, []byte(`\`)) && i+1 < len(lines) {
			command = append(append(command, line[:len(line)-1]...), '\n')
			i++
			line = lines[i]
		}
		// zsh adds a space to a command that ends in a backslash, to tell it from a continued line.
		if bytes.HasSuffix(bytes.TrimRight(line, " "), []byte(`\`)) {
			line = bytes.TrimSuffix(line, []byte(" "))
		}
		h.add(Entry{Line: start + 1, Command: string(restoreZshBytes(append(command, line...)))})
	}
}

func stripZshPrefix(line []byte) []byte {
	if stamp := zshStamp.Find(line); stamp != nil {
		return line[len(stamp):]
	}
	if bytes.HasPrefix(line, []byte(`\:`)) {
		return line[1:]
	}
	return line
}

// restoreZshBytes restores the bytes that zsh changed. Text that some other program
// has already restored stays as it is.
func restoreZshBytes(text []byte) []byte {
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b == zshMeta && i+1 < len(text) {
			i++
			b = text[i] ^ 0x20
		}
		plain = append(plain, b)
	}
	if utf8.Valid(text) && !utf8.Valid(plain) {
		return text
	}
	return plain
}
