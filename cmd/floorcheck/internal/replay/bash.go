package replay

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// bashStamp is the line that bash puts before an entry when HISTTIMEFORMAT is set.
var bashStamp = regexp.MustCompile(`^#\d{9,11}\s*$`)

const (
	// maxEntryLines is how far an unfinished command is followed in search of its end.
	maxEntryLines = 500
	// searchBytes bounds the parsing spent on searches that find no end, for a whole file.
	searchBytes = 64 << 20
)

// readBash reads a bash history. Bash does not mark the lines that continue a
// command, and a shell without timestamps may append to a file that has them,
// so the syntax says where an entry ends. No entry crosses a timestamp.
func (h *History) readBash(lines [][]byte) {
	budget := searchBytes
	for i := 0; i < len(lines); {
		if bashStamp.Match(lines[i]) {
			i++
			continue
		}
		n := entryLines(lines[i:], &budget)
		h.add(Entry{Line: i + 1, Command: string(bytes.Join(lines[i:i+n], []byte("\n")))})
		i += n
	}
	if budget <= 0 {
		h.Notes = append(h.Notes, "too many unfinished commands; the later lines are replayed one by one")
	}
}

// entryLines counts the lines of the command that starts lines. One that never
// ends was abandoned at the prompt, and is a single line.
func entryLines(lines [][]byte, budget *int) int {
	var text strings.Builder
	spent := 0
	for n, line := range lines[:min(len(lines), maxEntryLines)] {
		if bashStamp.Match(line) || spent >= *budget {
			break
		}
		text.Write(line)
		text.WriteByte('\n')
		spent += text.Len()
		file, err := parse(text.String())
		if err == nil && !hasOpenDocument(file) {
			return n + 1
		}
		if err != nil && !syntax.IsIncomplete(err) {
			spent -= len(lines[0]) + 1 // every line is parsed once anyway
			break
		}
	}
	*budget -= spent
	return 1
}

// hasOpenDocument reports whether a here-document still waits for its delimiter.
func hasOpenDocument(file *syntax.File) (open bool) {
	syntax.Walk(file, func(n syntax.Node) bool {
		if doc, ok := n.(*syntax.Redirect); ok && (doc.Op == syntax.Hdoc || doc.Op == syntax.DashHdoc) {
			open = open || !doc.ClosePos.IsValid()
		}
		return !open
	})
	return open
}

var errTooComplex = errors.New("too large or too deeply nested to parse")

// parse keeps the cost of one command small.
func parse(command string) (*syntax.File, error) {
	if len(command) > 64<<10 || strings.Count(command, "(")+strings.Count(command, "{") > 2000 {
		return nil, errTooComplex
	}
	return syntax.NewParser().Parse(strings.NewReader(strings.ToValidUTF8(command, "?")), "")
}
