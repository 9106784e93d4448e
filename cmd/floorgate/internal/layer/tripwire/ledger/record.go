package ledger

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
)

// The first and last lines of an entry that [Dir.Add] wrote. Version 1 has no last line and no [Measures].
const (
	versionPrefix = "<!-- floorgate ledger "
	versionOne    = versionPrefix + "1 -->"
	versionLine   = versionPrefix + "2 -->"
	endLine       = "<!-- end of the entry -->"
)

const countsFormat = "%d files, %d folders, %d links, %d bytes"

// Measures are what the second look found when an entry was written. The hook compares its own with them.
type Measures struct {
	enumerate.Tally
	WorkDigest string   // empty unless git picks what to delete
	Unwatched  []string // the paths in the work trees that the digest leaves out
}

// A Record is what goes into a new entry.
type Record struct {
	Time             time.Time
	Asked, Confirmed string // the user's own words
	Command, Folder  string
	Manifest         string
	Targets          []string // paths that only the enumeration could work out
	Accepted         []Accepted
	Measures         Measures
}

// DefaultID returns an id for the record: its time and a short digest.
func (r Record) DefaultID() string {
	digest := sha256.Sum256(fmt.Append(nil, r.Command, r.Folder, r.Time.UnixNano()))
	return fmt.Sprintf("%s-%x", r.Time.UTC().Format("20060102-150405"), digest[:3])
}

// Accepted is a hard stop that the user has agreed to. For a link, To is where it leads.
type Accepted struct{ Path, To string }

// markdown puts free text in indented blocks and fields in code spans, so that neither is ever read as a
// field or as markup.
func (r Record) markdown(id string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n# Deletion %s\n\n- Written: %s\n", versionLine, id, r.Time.UTC().Format(time.RFC3339))
	fmt.Fprintf(&b, "- Command: %s\n- Folder: %s\n", codeSpan(r.Command), codeSpan(r.Folder))
	m := r.Measures
	fmt.Fprintf(&b, "- Counted: "+countsFormat+"\n", m.Files, m.Folders, m.Links, m.Bytes)
	if m.WorkDigest != "" {
		fmt.Fprintf(&b, "- Work tree: %s\n", codeSpan(m.WorkDigest))
	}
	for _, p := range m.Unwatched {
		fmt.Fprintf(&b, "- Unwatched: %s\n", codeSpan(p))
	}
	for _, target := range r.Targets {
		fmt.Fprintf(&b, "- Target: %s\n", codeSpan(target))
	}
	for _, a := range r.Accepted {
		if fmt.Fprintf(&b, "- Accepted: %s", codeSpan(a.Path)); a.To != "" {
			fmt.Fprintf(&b, " -> %s", codeSpan(a.To))
		}
		b.WriteString("\n")
	}
	for _, section := range [][2]string{{"The user asked", r.Asked}, {"Manifest", r.Manifest}, {"The user confirmed", r.Confirmed}} {
		fmt.Fprintf(&b, "\n## %s\n\n", section[0])
		for line := range strings.Lines(withUnixLineEnds(section[1])) {
			fmt.Fprintf(&b, "    %s\n", strings.Map(replaceControl, strings.TrimSuffix(line, "\n")))
		}
	}
	return b.String() + "\n" + endLine + "\n"
}

func replaceControl(r rune) rune {
	if r != '\t' && (r < ' ' || r >= 0x7f && r < 0xa0) {
		return '\uFFFD'
	}
	return r
}

// codeSpan writes text in backticks: as it is if it is one plain line, else as a quoted Go string.
func codeSpan(text string) string {
	quoted := strconv.Quote(text)
	if text == "" || text[0] == '"' || strings.Contains(text, "`") || strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(quoted) != `"`+text+`"` {
		text = strings.ReplaceAll(quoted, "`", `\x60`)
	}
	return "`" + text + "`"
}

// readCodeSpans returns the texts that [codeSpan] wrote on a line.
func readCodeSpans(line string) (texts []string) {
	parts := strings.Split(line, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		text := parts[i]
		if unquoted, err := strconv.Unquote(text); err == nil && text[0] == '"' {
			text = unquoted
		}
		texts = append(texts, text)
	}
	return texts
}
