package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell/parse"
)

// parser returns the parser for the shell that is being imitated.
func (r reader) parser() parse.Parser {
	return parse.Parser{Reading: r.Reading, Zsh: r.zsh, Spend: r.spend}
}

// parse returns the statements of text. With a cause, they are those before the fault.
func (r reader) parse(text string) ([]*syntax.Stmt, effect.Cause) {
	stmts, cause := r.parser().Statements(text)
	// The shells differ on a dollar sign before a line break, so it proves nothing if the other grammar accepts the text.
	if cause == effect.Unparseable && strings.Contains(text, "$\\\n") {
		r.unreadable(cause, text, state{})
	}
	return stmts, cause
}

// unreadable records text that a shell may run and that cannot be read as it is. It returns the state after the
// parts that can be recovered.
func (r reader) unreadable(cause effect.Cause, text string, s state) state {
	if r.prose && cause == effect.Unparseable || r.scripts.reading {
		return s
	}
	r.noteUnknownCode()
	candidate := r.isCandidate(text)
	if candidate || r.runs != effect.IfDataRuns {
		if !slices.ContainsFunc(r.result.LostTrack[max(0, len(r.result.LostTrack)-4):], func(l effect.LostTrack) bool { return l.Text == text }) {
			r.spend(len(text) / unreadPerStep)
		}
		r.result.LostTrack = append(r.result.LostTrack, effect.LostTrack{Site: r.site(s), Cause: cause, Text: text})
	}
	if cause != effect.Unparseable || candidate { // the floor refuses a candidate here without any recovery
		return s
	}
	return r.readMended(text, s)
}

// readOtherTree reads, as this shell, a tree that only the other shell's grammar accepted. Both shells accept
// more than the parser knows.
func (r reader) readOtherTree(stmts []*syntax.Stmt, s state) outcome {
	o := r.list(stmts, s)
	// One grammar takes these for mere words or data, while the other shell runs something.
	differs := r.zsh && containsAny(r.source, "} always", "$=", "$~", "coproc {") || !r.zsh && strings.Contains(r.source, "<<")
	if differs && r.zsh {
		r.runUnknownCode(r.after(o))
	}
	// Mending loses values, which would turn a harmless delete into a question.
	if differs || !r.isCandidate(r.source) {
		r.ifDataRuns().readMended(r.source, s)
	}
	return o
}

// readMended reads text with its faults taken out. Shells run much that the parser rejects, and a command may be
// spelled so that no scan sees it.
func (r reader) readMended(text string, s state) state {
	if text == r.mending || r.result.Work+len(text) > r.Budgets.StepsForRecovery {
		return s
	}
	r.mending, r.out, r.disguised = text, nil, r.disguised || !r.isCandidate(text)
	end := s
	for _, text := range r.parser().Variants(text) {
		for _, r.zsh = range []bool{false, true} {
			end = r.join(end, r.tentatively(r.Budgets.StepsForRecovery, s, func(r reader, s state) outcome { return r.list(r.parser().Mend(text), s) }))
		}
		r = r.ifDataRuns() // the other readings are guesses
	}
	for _, k := range r.grown(s, end) {
		s = r.set(s, k, r.get(end, k)...)
	}
	return s
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
