package report

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"unicode"
)

// GitHub's runner obeys a line of output that begins with two colons, after any spaces. It also obeys the older
// form ##[name], anywhere in a line.
var olderCommand = regexp.MustCompile(`(?i)##\[((set|add|remove|save|stop|internal)-[a-z-]+|error|warning|notice|debug|group|endgroup|echo)[ \]]`)

// spellings holds how each format can write a character by its number.
var spellings = map[Format]string{
	Text: `\x%02x`, ColourText: `\x%02x`, Markdown: `\x%02x`,
	JSON: `\u%04x`, SARIF: `\u%04x`, InToto: `\u%04x`,
	JUnit: `&#%d;`, HTML: `&#%d;`,
}

// WithoutCommands spells out the first character of whatever a CI runner would take for a workflow command.
func WithoutCommands(text []byte, format Format) (safe []byte) {
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte("##[")) {
			line = olderCommand.ReplaceAllFunc(line, func(command []byte) []byte {
				return append(fmt.Appendf(nil, spellings[format], '#'), command[1:]...)
			})
		}
		if rest := bytes.TrimLeftFunc(line, unicode.IsSpace); bytes.HasPrefix(rest, []byte("::")) {
			safe = fmt.Appendf(append(safe, line[:len(line)-len(rest)]...), spellings[format], ':')
			line = rest[1:]
		}
		safe = append(safe, line...)
	}
	return safe
}

// A lineWriter passes whole lines through WithoutCommands.
type lineWriter struct {
	out     io.Writer
	format  Format
	pending []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, '\n') + 1
	if end > 0 {
		if _, err := w.out.Write(WithoutCommands(append(w.pending, p[:end]...), w.format)); err != nil {
			return 0, err
		}
		w.pending = w.pending[:0]
	}
	w.pending = append(w.pending, p[end:]...)
	return len(p), nil
}

// flush writes a last line that has no end.
func (w *lineWriter) flush() error {
	if len(w.pending) == 0 {
		return nil
	}
	_, err := w.out.Write(WithoutCommands(w.pending, w.format))
	return err
}
