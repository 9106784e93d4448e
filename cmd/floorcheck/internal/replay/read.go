// Package replay reads commands that were once run and asks a hook about each,
// to learn how often the hook would have been in the way. It runs none of them.
package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
)

const (
	// maxFileBytes is the size of the largest history or file of JSON Lines.
	maxFileBytes = 256 << 20
	// maxTranscriptBytes only ends a stream that never would.
	maxTranscriptBytes = 64 << 30
	// maxNotes bounds the remarks about single lines of one file.
	maxNotes = 100
)

// A Format is a way of saving commands.
type Format string

// The formats. Auto tells them apart by the file's name and content.
const (
	Auto       Format = "auto"
	JSONLines  Format = "jsonl"
	Transcript Format = "transcript"
	Bash       Format = "bash"
	Zsh        Format = "zsh"
)

// An Entry is one command.
type Entry struct {
	Line    int // where it starts in its file
	Command string
	Dir     string // where it ran, if the file says
	Project string // where its agent started, if the file says
	CallID  string // the agent's id of the call, which a resumed transcript repeats
}

// A History describes one file.
type History struct {
	Name   string
	Format Format
	Notes  []string // what could not be read as it stood
}

// Read parses a file of commands. The name guides Auto and labels errors.
//
// A transcript may be of any size, so its entries go to each as they are read. Those of other files go there only once
// the whole file has proved sound.
func Read(name string, r io.Reader, format Format, each func(Entry)) (*History, error) {
	h := &reader{History: History{Name: name, Format: format}, each: each}
	if err := h.read(textfile.NewReader(r)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, e := range h.held {
		each(e)
	}
	if h.lineNotes > maxNotes {
		h.Notes = append(h.Notes, fmt.Sprintf("%d more lines are like these", h.lineNotes-maxNotes))
	}
	return &History{h.Name, h.Format, h.Notes}, nil
}

// A reader is a history while it is read.
type reader struct {
	History
	each      func(Entry)
	held      []Entry
	lineNotes int
}

// read streams a file whose first line shows that it is JSON, and reads any other whole.
func (h *reader) read(r io.Reader) error {
	first, r, err := firstLine(r)
	if err != nil {
		return err
	}
	if h.Format == Auto && len(first) > maxLineBytes && first[0] == '{' { // such as a prompt with an image
		h.Format = Transcript
	}
	if _, err := parseObject(first); h.Format == Auto && err == nil {
		if h.Format, err = detect(h.Name, [][]byte{first}); err != nil {
			return err
		}
	}
	if first != nil && (h.Format == Transcript || h.Format == JSONLines) {
		return h.readJSON(r)
	}
	return h.readWhole(r)
}

func (h *reader) readWhole(r io.Reader) error {
	data, err := bounded.Stream(r, maxFileBytes)
	if err != nil {
		return bounded.WithoutPath(err)
	}
	lines, err := splitLines(data)
	if err != nil {
		return err
	}
	if h.Format == Auto {
		if h.Format, err = detect(h.Name, lines); err != nil {
			return err
		}
	}
	switch h.Format {
	case JSONLines, Transcript:
		return h.readJSON(bytes.NewReader(bytes.Join(lines, []byte("\n"))))
	case Bash:
		h.readBash(lines)
	case Zsh:
		h.readZsh(lines)
	default:
		return fmt.Errorf("unknown input format %q; use auto, jsonl, transcript, bash or zsh", h.Format)
	}
	return nil
}

func (h *reader) noteLine(number int, remark string) {
	if h.lineNotes++; h.lineNotes <= maxNotes {
		h.Notes = append(h.Notes, fmt.Sprintf("line %d %s", number, remark))
	}
}

// noteLines notes one remark about several lines, if there are any.
func (h *reader) noteLines(remark string, lines []string) {
	if len(lines) > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("%s (%d in all): %s", remark, len(lines), strings.Join(lines, ", ")))
	}
}

// add keeps a command unless it is blank. A hook's payload is JSON, which cannot carry stray bytes.
func (h *reader) add(e Entry) {
	if strings.TrimSpace(e.Command) == "" {
		return
	}
	if strings.ContainsRune(e.Command, utf8.RuneError) { // also true of invalid UTF-8
		e.Command = strings.ToValidUTF8(e.Command, "\uFFFD")
		h.noteLine(e.Line, "holds damaged text, whose stray bytes are replayed as U+FFFD")
	}
	if h.Format == Transcript {
		h.each(e)
	} else {
		h.held = append(h.held, e)
	}
}

var (
	jsonStart    = regexp.MustCompile(`^\s*(\{\s*"[^"]*"\s*:|\[\s*\{\s*"|[\[{]\s*$)`)
	remark       = regexp.MustCompile("^(#|//|```)")
	numberedLine = regexp.MustCompile(`^\s*\d+\*?\s\s\S`)
)

func detect(name string, lines [][]byte) (Format, error) {
	first := firstText(lines)
	name = strings.ToLower(filepath.Base(name))
	switch ext := filepath.Ext(name); {
	case ext == ".jsonl" || ext == ".ndjson" || ext == ".json" || jsonStart.Match(first):
		if isTranscript(first) {
			return Transcript, nil
		}
		return JSONLines, nil
	case bytes.HasPrefix(first, []byte("- cmd: ")):
		return "", errors.New("this is a fish history, and only bash and zsh commands can be replayed")
	case numberedLine.Match(first):
		return "", errors.New("this is the numbered output of the history command; give the history file itself")
	case strings.Contains(name, "zsh") || name == ".zhistory" || name == ".histfile" || looksLikeZsh(lines):
		return Zsh, nil
	}
	return Bash, nil
}

// firstText looks past remarks and code fences, so that JSON beneath one is not taken for commands.
func firstText(lines [][]byte) []byte {
	for _, line := range lines {
		if !isBlank(line) && !remark.Match(line) {
			return line
		}
	}
	return nil
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }
