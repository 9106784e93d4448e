package check

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// startedTrial is for a gate that is started by a command. It runs where it lies, since a script may need the files
// beside it. The result is about the gate's bytes only if the command names a file that holds them.
func (h Hooks) startedTrial(scratch *probe.Scratch, gate *verify.Gate) Trial {
	t := h.trial(scratch, probe.Shell(absolutePaths(h.Start)), verify.Input{Role: "hook", Name: h.Start})
	t.Edges, t.start, t.gateFile = gate.Edges, h.Start, h.Gate
	if t.namesGate() {
		t.Hook.Name = h.Gate.Name
	}
	return t
}

// namesGate reports whether a word of the command that starts the gate is a file with the gate's bytes.
func (t Trial) namesGate() bool {
	return slices.ContainsFunc(shellWord.FindAllString(t.start, -1), t.gateFile.isNamedBy)
}

func (f File) isNamedBy(word string) bool {
	path, info := fileNamedBy(word)
	if info == nil || info.Size() != int64(len(f.Bytes)) {
		return false
	}
	contents, err := os.ReadFile(path)
	return err == nil && bytes.Equal(contents, f.Bytes)
}

// interpreter matches what may stand before a script: nothing, or a known interpreter with options that take no value.
var interpreter = regexp.MustCompile(`^(([^=;&|# ]*/)?(python[\d.]*|node|bun|ruby|perl|php|lua|(ba|da|z)?sh|(uv|deno) run)( -[ABEISsu]+)*)?$`)

// onlyStarts reports whether a command starts the gate and adds nothing, such as a wrapper, a variable or a flag, to
// which the verdicts might be due.
func onlyStarts(command string, gate File) bool {
	words := shellWord.FindAllString(command, -1)
	i := slices.IndexFunc(words, gate.isNamedBy)
	return i >= 0 && !strings.Contains(strings.TrimSpace(command), "\n") && interpreter.MatchString(unquoted(strings.Join(words[:i], " "))) &&
		(i == len(words)-1 || slices.Equal(words[i+1:], []string{"hook"}))
}

// tieToGate says in a finished result what the run shows about the gate's own bytes.
func (t Trial) tieToGate(r verify.Result) verify.Result {
	switch {
	case t.start == "":
	case t.Hook.Name != t.gateFile.Name:
		r.Summary += fmt.Sprintf(" The command does not name %s, so this is about the command alone.", t.gateFile.Name)
	case !t.namesGate():
		return verify.Unfinished(r.Kind, r.Subject, "The gate changed while it was tested.", r.Findings)
	}
	return r
}

func errNoStart(gate File) error {
	return fmt.Errorf("a script does not say how it is started; add --hook, as in --hook %s", probe.Quote("python3 "+probe.Quote(gate.Name)))
}
