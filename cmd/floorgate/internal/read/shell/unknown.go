package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// noteData records words that were used as data.
func (r reader) noteData(words ...string) {
	if len(words) > 0 && !r.scripts.reading && r.runs != effect.IfArgumentRuns {
		for _, w := range words {
			r.spend(len(w) / scannedPerStep)
		}
		r.data = append(r.data, words)
	}
}

// noteUnknownCode records that the command runs code which it does not spell out.
func (r reader) noteUnknownCode() {
	r.ranUnknownCode = r.ranUnknownCode || r.runs == effect.Here || r.runs == effect.Remotely
}

// runUnknownCode is called where unknown code runs. That code may be any earlier string of the command, so
// each is read once as a command. It returns s, with whatever those strings might change made unknown.
func (r reader) runUnknownCode(s state) state {
	if r.noteUnknownCode(); r.runs == effect.IfArgumentRuns {
		return s
	}
	for _, out := range r.diverted {
		if out.text.Len() > out.noted {
			out.noted = out.text.Len()
			r.noteData(out.String())
		}
	}
	fresh := r.data[r.dataRead:]
	r.dataRead = len(r.data)
	for _, words := range fresh {
		for _, text := range words {
			s = r.readDataAsCommand(text, s)
		}
	}
	return s
}

// ifDataRuns returns the reader for a string that unknown code may run.
func (r reader) ifDataRuns() reader {
	if r.out, r.tested = nil, true; r.runs == effect.Here {
		r.runs = effect.IfDataRuns
	}
	return r
}

// readDataAsCommand reads data as a command that this shell may run.
func (r reader) readDataAsCommand(text string, s state) state {
	trimmed := strings.TrimSpace(text)
	if len(text) > r.Limits.DataBytes || r.result.Work > r.Budgets.StepsForData || !r.mayAct(trimmed, s) {
		return s
	}
	r.spend(1 + len(r.payloads)/bindingsPerStep)
	if slices.ContainsFunc(r.payloads, func(p payload) bool { return p.Runs == effect.Here && strings.TrimSpace(p.Text) == trimmed }) ||
		r.ranUnknownCode && r.isCandidate(text) {
		return s // the floor sees it already
	}
	r.disguised = true
	end := s
	for _, r.zsh = range slices.Compact([]bool{r.zsh, false}) { // a program that zsh starts may be bash
		end = r.join(end, r.ifDataRuns().tentatively(r.Budgets.StepsForData, s, func(r reader, s state) outcome { return r.payload(text, s) }))
	}
	for _, k := range r.grown(s, end) {
		if k == directory || k.kind == variable {
			s = r.set(s, k, r.union(r.get(s, k), unknownValue)...)
		}
	}
	return r.keepFiles(s, end)
}

// mayAct reports whether text could have an effect as a command. Most single words cannot.
func (r reader) mayAct(text string, s state) bool {
	return strings.ContainsAny(text, " \t\n>$=") || edges.List{"cd", "popd", "pushd", "shift"}.Has(text) || r.get(s, key{definition, text})[0] != ""
}

// readStoredCode reads values that the shell may run later without being told to: those of a few variables, and a
// substitution in a subscript, which runs wherever the value is taken as a number or a name.
func (r reader) readStoredCode(s state, name string, values ...string) state {
	for _, value := range values {
		var texts []string
		switch _, subscript, _ := strings.Cut(word.Literal(value), "["); {
		case strings.HasPrefix(name, "BASH_FUNC_"):
			texts = []string{"f" + value}
		case r.Shells.CodeVariables.Has(name):
			texts = elements(value)
		case strings.Contains(subscript, "$(") || strings.Contains(subscript, "`"):
			texts = []string{": " + subscript}
		}
		if len(texts) > 0 && r.isCandidate(value) {
			r.noteUnknownCode()
			r.noteData(value)
		}
		for _, text := range texts {
			s = r.readDataAsCommand(text, s)
		}
	}
	return s
}

// shapeInData returns a shape that the data looks like. It leaves out text that was only on its way to a shell, since
// that has been read as a command.
func (a *analyzer) shapeInData() edges.Shape {
	read := map[string]bool{}
	for _, p := range a.payloads {
		if p.Runs != effect.IfDataRuns {
			read[strings.TrimSpace(p.Text)] = p.Runs == effect.Here && word.Known(p.Text)
		}
	}
	wasRead := func(text string) bool { return read[strings.TrimSpace(text)] }
	for _, words := range a.data {
		if wasRead(strings.Join(words, " ")) {
			continue
		}
		if shape := a.Scanner.Bash(strings.Join(slices.DeleteFunc(slices.Clone(words), wasRead), " ")); shape != "" {
			return shape
		}
	}
	return ""
}
