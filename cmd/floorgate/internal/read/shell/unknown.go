package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// mention records words that were used as data.
func (r reader) mention(words ...string) {
	if len(words) > 0 && r.reach != Argument {
		for _, w := range words {
			r.spend(len(w) / scannedAStep)
		}
		r.result.Data = append(r.result.Data, words)
	}
}

// lose records that something runs text which could not be followed.
func (r reader) lose() { r.result.Lost = r.result.Lost || r.reach == Here || r.reach == Remote }

// untraced is [reader.lose] for text that may be any of the data so far. It reads each piece once as a
// command, and returns s with whatever that might change as unknown.
func (r reader) untraced(s state) state {
	if r.lose(); r.reach == Argument {
		return s
	}
	for _, out := range r.diverted {
		if out.text.Len() > out.told {
			out.told = out.text.Len()
			r.mention(out.String())
		}
	}
	fresh := r.result.Data[r.suspected:]
	r.suspected = len(r.result.Data)
	for _, words := range fresh {
		for _, text := range words {
			s = r.suspect(text, s)
		}
	}
	return s
}

// suspecting returns the reader for text that may be what could not be followed.
func (r reader) suspecting() reader {
	if r.out, r.tested = nil, true; r.reach == Here {
		r.reach = Untraced
	}
	return r
}

// suspect reads data as a command that this shell may run.
func (r reader) suspect(text string, s state) state {
	trimmed := strings.TrimSpace(text)
	if len(text) > r.Limits.DataBytes || r.result.Work > r.Budgets.StepsForData || !r.mayAct(trimmed, s) {
		return s
	}
	r.spend(1 + len(r.result.Payloads)/bindingsAStep)
	if slices.ContainsFunc(r.result.Payloads, func(p Payload) bool { return p.Reach == Here && strings.TrimSpace(p.Text) == trimmed }) ||
		r.result.Lost && r.isCandidate(text) {
		return s // it is judged already
	}
	r.veiled = true
	end := s
	for _, r.zsh = range slices.Compact([]bool{r.zsh, false}) { // a program that zsh starts may be bash
		end = r.join(end, r.suspecting().tentatively(r.Budgets.StepsForData, s, func(r reader, s state) outcome { return r.payload(text, s) }))
	}
	for _, k := range r.grown(s, end) {
		if k == directory || k.kind == variable {
			s = r.set(s, k, r.union(r.get(s, k), unknownValue)...)
		}
	}
	return r.keepFiles(s, end)
}

// mayAct reports whether text is more than a word that does nothing by itself.
func (r reader) mayAct(text string, s state) bool {
	return strings.ContainsAny(text, " \t\n>$=") || edges.List{"cd", "popd", "pushd", "shift"}.Has(text) || r.get(s, key{definition, text})[0] != ""
}

// stored reads values that the shell may run later without being told to: those of a few variables, and a
// substitution in a subscript, which runs wherever the value is taken as a number or a name.
func (r reader) stored(s state, name string, values ...string) state {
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
			r.lose()
			r.mention(value)
		}
		for _, text := range texts {
			s = r.suspect(text, s)
		}
	}
	return s
}

// dropPayloadsFromData leaves out the text that only passed as data on its way to a shell, since it has
// been judged there.
func (a *analyzer) dropPayloadsFromData() {
	if !a.result.Lost {
		return
	}
	judged := map[string]bool{}
	for _, p := range a.result.Payloads {
		if p.Reach != Untraced {
			judged[strings.TrimSpace(p.Text)] = p.Reach == Here && word.Known(p.Text)
		}
	}
	isJudged := func(text string) bool { return judged[strings.TrimSpace(text)] }
	for i, words := range a.result.Data {
		if isJudged(strings.Join(words, " ")) {
			words = nil
		}
		a.result.Data[i] = slices.DeleteFunc(slices.Clone(words), isJudged)
	}
}
