package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// doubt records text that a shell may run and that cannot be read as it is. It returns the state after what
// can be made of it.
func (r reader) doubt(cause Cause, text string, s state) state {
	if r.prose && cause == Unparseable {
		return s
	}
	r.lose()
	candidate := r.isCandidate(text)
	if candidate || r.reach != Untraced {
		if !slices.ContainsFunc(r.result.Doubts[max(0, len(r.result.Doubts)-4):], func(d Doubt) bool { return d.Text == text }) {
			r.spend(len(text) / doubtedAStep)
		}
		r.result.Doubts = append(r.result.Doubts, Doubt{r.site(s), cause, text})
	}
	if cause != Unparseable || candidate { // a candidate is stopped as it is
		return s
	}
	return r.salvage(text, s)
}

// borrowed reads a tree that only the other shell's grammar gave. Both shells accept more than the parser knows.
func (r reader) borrowed(stmts []*syntax.Stmt, s state) outcome {
	o := r.list(stmts, s)
	// One grammar takes these for mere words or data, while the other shell runs something.
	differs := r.zsh && containsAny(r.source, "} always", "$=", "$~", "coproc {") || !r.zsh && strings.Contains(r.source, "<<")
	if differs && r.zsh {
		r.untraced(r.after(o))
	}
	// Mending loses values, which would turn a harmless delete into a question.
	if differs || !r.isCandidate(r.source) {
		r.suspecting().salvage(r.source, s)
	}
	return o
}

// salvage reads text with its faults taken out. Shells run much that the parser rejects, and a command may be
// spelled so that no scan sees it.
func (r reader) salvage(text string, s state) state {
	if text == r.mending || r.result.Work+len(text) > r.Budgets.StepsForRecovery {
		return s
	}
	r.mending, r.out, r.veiled = text, nil, r.veiled || !r.isCandidate(text)
	end := s
	for _, text := range r.readings(text) {
		for _, r.zsh = range []bool{false, true} {
			end = r.join(end, r.tentatively(r.Budgets.StepsForRecovery, s, func(r reader, s state) outcome { return r.list(r.mend(text), s) }))
		}
		r = r.suspecting() // the other readings are guesses
	}
	for _, k := range r.grown(s, end) {
		s = r.set(s, k, r.get(end, k)...)
	}
	return s
}

// readings returns text, and what a shell may take it for instead. A quote or brace that seems to close
// something may belong to a substitution, and bash ends or runs a here-document in ways of its own.
func (r reader) readings(text string) []string {
	all := []string{text}
	variants := []string{
		r.documentsClosed(text), strings.ReplaceAll(text, "\\\n", ""), strings.ReplaceAll(text, "$\\\n", "$"),
		strings.NewReplacer("'$(", "$(", "'`", "`").Replace(text), strings.NewReplacer(" <(", " <(", "<(", "$(").Replace(text),
	}
	if containsAny(text, "((", "$[") {
		variants = append(variants, documentsAsLines(text))
	}
	for _, variant := range variants {
		if !slices.Contains(all, variant) {
			all = append(all, variant)
		}
	}
	return all
}

func documentsAsLines(text string) string {
	return strings.NewReplacer("<<<", "<<<", "<<", "<<<").Replace(text)
}

// documentsClosed gives a line of its own to each delimiter that a parenthesis follows.
func (r reader) documentsClosed(text string) string {
	var names []string
	for _, rest := range strings.SplitN(text, "<<", r.Limits.FaultCauses+2)[1:] {
		if rest = strings.TrimLeft(rest, `- '"\`); nameLength(rest) > 0 {
			line := "\n" + rest[:nameLength(rest)]
			names = append(names, line+")", line+"\n)")
		}
	}
	return strings.NewReplacer(names...).Replace(text)
}
