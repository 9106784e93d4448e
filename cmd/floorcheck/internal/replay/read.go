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

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
)

// MaxFileBytes is the size of the largest file that Read accepts.
const MaxFileBytes = 256 << 20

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

// A History is the content of one file.
type History struct {
	Name    string
	Format  Format
	Entries []Entry
	Notes   []string // what could not be read as it stood
}

// Read parses a file of commands. The name guides Auto and labels errors.
func Read(name string, r io.Reader, format Format) (*History, error) {
	h := &History{Name: name, Format: format}
	if err := h.read(r); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return h, nil
}

func (h *History) read(r io.Reader) error {
	data, err := textfile.Read(r, MaxFileBytes)
	if err != nil {
		return err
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
	case JSONLines:
		return h.readJSONLines(lines)
	case Transcript:
		return h.readTranscript(lines)
	case Bash:
		h.readBash(lines)
	case Zsh:
		h.readZsh(lines)
	default:
		return fmt.Errorf("unknown input format %q; use auto, jsonl, transcript, bash or zsh", h.Format)
	}
	return nil
}

// noteLines notes one remark about several lines, if there are any.
func (h *History) noteLines(remark string, lines []string) {
	if len(lines) > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("%s (%d in all): %s", remark, len(lines), strings.Join(lines, ", ")))
	}
}

// add keeps a command unless it is blank. A hook's payload is JSON, which cannot carry stray bytes.
func (h *History) add(e Entry) {
	if strings.TrimSpace(e.Command) == "" {
		return
	}
	if strings.ContainsRune(e.Command, utf8.RuneError) { // also true of invalid UTF-8
		e.Command = strings.ToValidUTF8(e.Command, "\uFFFD")
		h.Notes = append(h.Notes, fmt.Sprintf("line %d holds damaged text, whose stray bytes are replayed as U+FFFD", e.Line))
	}
	h.Entries = append(h.Entries, e)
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
