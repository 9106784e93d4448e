package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Entry is what a file of the ledger says.
type Entry struct {
	ID      string
	Written time.Time // the file's modification time, whatever its text says
	Command string    // for display: the first line labelled Command. [Entry.Names] does the matching
	Folder  string    // empty if it names none
	Targets []string
	// Measures is nil for a hand-written entry, and for one of version 1.
	Measures *Measures
	// Files is the number of files that such an entry states, or -1 if it states none.
	Files int

	// Of an entry that [Dir.Add] wrote: each accepted path, and where it leads. It is nil for any other.
	accepted map[string]string
	// Of a hand-written entry: its whole text, and the lines of it that can list a link.
	text, listing string
}

// Parse reads an entry that [Dir.Add] or a person wrote.
func Parse(data []byte) (Entry, error) {
	text, err := decode(data)
	if err != nil {
		return Entry{}, err
	}
	switch first, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); {
	case strings.TrimSpace(first) == versionLine:
		return parseRecord(text, strings.Contains(text, "\n"+endLine))
	case strings.TrimSpace(first) == versionOne:
		_, confirmed, _ := strings.Cut(text, "\n## The user confirmed\n")
		return parseRecord(text, strings.TrimSpace(confirmed) != "" && strings.HasSuffix(confirmed, "\n"))
	case strings.HasPrefix(first, versionPrefix):
		return Entry{}, errors.New("the entry has a format that this version of floorgate does not know")
	case len(data) > MaxHandWrittenBytes:
		return Entry{}, fmt.Errorf("the entry is hand-written and larger than %d KiB", MaxHandWrittenBytes>>10)
	}
	return parseHandWritten(text), nil
}

// decode reads UTF-16 if a byte order mark says so, since Windows PowerShell writes that. Other bytes stay as they are.
func decode(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || strings.Contains(text, "\x00") {
		return "", errors.New("the entry is not text: save it as UTF-8")
	}
	return withUnixLineEnds(strings.TrimLeft(text, "\uFEFF")), nil // some tools add a second mark
}

func withUnixLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func parseRecord(text string, whole bool) (Entry, error) {
	if !whole {
		return Entry{}, errors.New("the entry is cut short: write a new one")
	}
	e, m, counted := Entry{accepted: map[string]string{}, Files: -1}, Measures{}, false
	for line := range strings.Lines(text) {
		label, rest, _ := strings.Cut(line, ": ")
		values := append(readCodeSpans(rest), "", "")
		switch label {
		case "- Command":
			e.Command = values[0]
		case "- Folder":
			e.Folder = values[0]
		case "- Target":
			e.Targets = append(e.Targets, values[0])
		case "- Accepted":
			e.accepted[values[0]] = values[1]
		case "- Counted":
			if _, err := fmt.Sscanf(rest, countsFormat, &m.Files, &m.Folders, &m.Links, &m.Bytes); err != nil {
				return Entry{}, errors.New("the entry's counts cannot be read: write a new one")
			}
			counted = true
		case "- Work tree":
			m.WorkDigest = values[0]
		case "- Unwatched":
			m.Unwatched = append(m.Unwatched, values[0])
		}
	}
	if counted {
		e.Measures = &m
	} else {
		_, manifest, _ := strings.Cut(text, "\n## Manifest\n")
		_, reachable, _ := strings.Cut(manifest, "\n    Reachable: ")
		e.Files = statedFiles(firstLine(reachable))
	}
	return e, nil
}

// Names reports whether the entry names exactly this command. Being part of a longer one is not enough.
func (e Entry) Names(command string) bool {
	if command == "" {
		return false
	}
	if e.accepted != nil {
		return e.Command == command
	}
	command = withUnixLineEnds(command)
	return occursWhere(e.text, command, func(before, after string) bool {
		return inBackticks(before, after) || standsAlone(before, after)
	})
}

// Lists reports whether the entry lists a path, written in any of the given ways. If the entry says where the
// path leads, that must be one of the destinations. A line that repeats the command does not count.
func (e Entry) Lists(command string, spellings, destinations []string) bool {
	if e.accepted != nil {
		return slices.ContainsFunc(spellings, func(p string) bool {
			to, ok := e.accepted[p]
			return ok && (to == "" || slices.Contains(destinations, to))
		})
	}
	return slices.ContainsFunc(spellings, func(p string) bool {
		return occursWhere(e.listing, p, func(before, after string) bool {
			line := lastLine(before) + p + firstLine(after)
			return wholePath(before, after) && !strings.Contains(line, firstLine(command)) && leadsTo(firstLine(after), destinations)
		})
	})
}
