package check

import (
	"bytes"
	"fmt"
	"os"
	"slices"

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
	return slices.ContainsFunc(shellWord.FindAllString(t.start, -1), func(word string) bool {
		path, info := fileNamedBy(word)
		if info == nil || info.Size() != int64(len(t.gateFile.Bytes)) {
			return false
		}
		contents, err := os.ReadFile(path)
		return err == nil && bytes.Equal(contents, t.gateFile.Bytes)
	})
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
