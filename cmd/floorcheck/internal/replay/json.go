package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An object keeps its keys as written; a struct would match them in any letter case.
type object map[string]value

// A value is a part of the line that is being read, and lasts only as long. A json.RawMessage would copy megabytes at
// each level of an object.
type value []byte

func (v *value) UnmarshalJSON(data []byte) error {
	*v = data
	return nil
}

func parseObject(line []byte) (object, error) {
	if !utf8.Valid(line) {
		return nil, errors.New("not UTF-8; save the file as UTF-8")
	}
	var o object
	err := json.Unmarshal(line, &o)
	var syntaxErr *json.SyntaxError
	if errors.As(err, &syntaxErr) {
		return nil, fmt.Errorf("not one whole JSON object: %w; each line must hold one", err)
	}
	if err != nil || o == nil {
		return nil, errors.New("not a JSON object; each line must hold one (jq -c '.[]' converts an array)")
	}
	return o, nil
}

// text returns the string under key, and whether there is one.
func (o object) text(key string) (string, bool) {
	var s *string
	if json.Unmarshal(o[key], &s) != nil || s == nil {
		return "", false
	}
	return *s, true
}

func (h *reader) readJSON(r io.Reader) error {
	if h.Format == Transcript {
		return h.readTranscript(r)
	}
	return eachLine(r, maxFileBytes, func(number int, line []byte, err error) error {
		if number > maxLines {
			return errManyLines
		}
		e, errEntry := parseEntry(line)
		if err := cmp.Or(err, errEntry); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		e.Line = number
		h.add(e)
		return nil
	})
}

func parseEntry(line []byte) (Entry, error) {
	o, err := parseObject(line)
	if err != nil {
		return Entry{}, err
	}
	command, ok := o.text("command")
	if !ok {
		return Entry{}, errors.New(`no string under "command"`)
	}
	dir, ok := o.text("cwd")
	if !ok && o["cwd"] != nil && string(o["cwd"]) != "null" {
		return Entry{}, errors.New(`"cwd" is not a string`)
	}
	e := Entry{Command: command, Dir: dir}
	if project, _ := o.text("project"); project != "" && strings.HasPrefix(dir+"/", strings.TrimSuffix(project, "/")+"/") {
		e.Project = project
	}
	return e, nil
}

func isTranscript(first []byte) bool {
	o, err := parseObject(first)
	return err == nil && o["type"] != nil && o["command"] == nil
}

// readTranscript reads the shell calls of a Claude Code transcript. The client
// appends while it runs and may be killed, so a torn line is noted and skipped.
func (h *reader) readTranscript(r io.Reader) error {
	project, records := "", 0
	var skipped []string
	err := eachLine(r, maxTranscriptBytes, func(number int, line []byte, err error) error {
		// Most of a transcript is the output of tools, which is not worth decoding.
		if err == nil && project != "" && !bytes.Contains(line, []byte(`"tool_use"`)) && line[0] == '{' && json.Valid(line) {
			return nil
		}
		record, errRecord := parseObject(line)
		if err := cmp.Or(err, errRecord); err != nil {
			h.noteLine(number, "is skipped: "+err.Error())
			return nil //nolint:nilerr // it is noted, and costs only its line
		}
		records++
		dir, _ := record.text("cwd")
		project = cmp.Or(project, dir)
		calls, others := shellCalls(record)
		if others {
			skipped = append(skipped, strconv.Itoa(number))
		}
		for _, e := range calls {
			e.Line, e.Dir, e.Project = number, dir, project
			h.add(e)
		}
		return nil
	})
	switch {
	case records == 0 && (err != nil || len(h.Notes) > 0):
		return cmp.Or(err, errors.New("no line holds a JSON object, so this is no transcript"))
	case err != nil:
		h.Notes = append(h.Notes, "the rest of the file is skipped: "+err.Error())
	}
	h.noteLines("a call of PowerShell, or a shell call without a command, is skipped on these lines", skipped)
	return nil
}

// shellCalls also reports whether it skipped a call that runs a command.
func shellCalls(record object) (calls []Entry, skipped bool) {
	var message object
	var blocks []object
	if json.Unmarshal(record["message"], &message) != nil || json.Unmarshal(message["content"], &blocks) != nil {
		return nil, false // a record of another kind, or a message of plain text
	}
	for _, block := range blocks {
		kind, _ := block.text("type")
		tool, _ := block.text("name")
		if kind != "tool_use" || !slices.Contains([]string{"Bash", "Monitor", "PowerShell"}, tool) {
			continue
		}
		var input object
		_ = json.Unmarshal(block["input"], &input) // an input of another type has no command
		command, ok := input.text("command")
		id, _ := block.text("id")
		if ok && tool != "PowerShell" {
			calls = append(calls, Entry{Command: command, CallID: id})
		} else {
			skipped = true
		}
	}
	return calls, skipped
}
