package replay

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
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
// command, so the syntax says where an entry ends. That is certain only for an entry
// that fills the space between two timestamps. Elsewhere the first line may have been
// abandoned at the prompt, so each guess is noted, and an open quote joins nothing:
// any later apostrophe would close it.
func (h *reader) readBash(lines [][]byte) {
	budget := searchBytes
	var joined, apart []string
	for i := 0; i < len(lines); {
		if bashStamp.Match(lines[i]) {
			i++
			continue
		}
		n, quoted := entryLines(lines[i:], &budget)
		switch {
		case n == 1 || betweenStamps(lines, i, i+n):
		case quoted:
			n, apart = 1, append(apart, strconv.Itoa(i+1))
		default:
			joined = append(joined, fmt.Sprintf("%d-%d", i+1, i+n))
		}
		h.add(Entry{Line: i + 1, Command: string(bytes.Join(lines[i:i+n], []byte("\n")))})
		i += n
	}
	h.noteLines("without timestamps, each of these ranges of lines was taken for one command", joined)
	h.noteLines("without timestamps, each of these lines, which leave a quote open, was replayed apart from the next", apart)
	if budget <= 0 {
		h.Notes = append(h.Notes, "too many unfinished commands; the later lines are replayed one by one")
	}
}

func betweenStamps(lines [][]byte, start, end int) bool {
	return start > 0 && bashStamp.Match(lines[start-1]) && (end == len(lines) || bashStamp.Match(lines[end]))
}

// entryLines counts the lines of the command that starts lines, and reports whether
// a quote spans them. One that never ends was abandoned at the prompt, and is a single line.
func entryLines(lines [][]byte, budget *int) (count int, quoted bool) {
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
			if quoted {
				*budget -= spent // the caller may read these lines again
			}
			return n + 1, quoted
		}
		if err != nil && !syntax.IsIncomplete(err) {
			spent -= len(lines[0]) + 1 // every line is parsed once anyway
			break
		}
		quoted = quoted || err != nil && strings.Contains(err.Error(), "without closing quote")
	}
	*budget -= spent
	return 1, false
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
