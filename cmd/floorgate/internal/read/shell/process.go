package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A process is one shell or subshell, with what is left to read when it ends.
type process struct {
	exits     gathering
	traps     []trap
	writes    []write // to variables, since the first trap was set
	functions []*function
}

func (p *process) exit(r reader, s state) { r.gather(&p.exits, s) }

// newProcess reads body as a process of its own and returns the state in which it ends.
func (r reader) newProcess(s state, body func(reader, state) outcome) state {
	r.spend(callSteps)
	r.process, r.loop = &process{exits: gathering{last: s.unreachable()}}, nil
	if r.frame != nil {
		r.frame = &frame{outer: r.frame, returned: s.unreachable()} // a return ends only the subshell
	}
	end := r.after(body(r, s))
	if r.frame != nil {
		end = r.join(end, r.frame.returned)
	}
	end = r.join(end, r.gathered(&r.process.exits))
	for i := 0; ; i++ { // a trap may set another, and so may a function that nothing called
		if i == len(r.process.traps) {
			if r.readUncalled(end); i == len(r.process.traps) {
				break
			}
		}
		t, handler := r.process.traps[i], r.conditionally()
		handler.depth = t.depth
		handler.payload(t.text, r.whenTrapped(t, end))
	}
	return end
}

// subshell reads body in a copy of the shell. Only the files that it writes outlast it.
func (r reader) subshell(s state, body func(reader, state) outcome) state {
	return r.keepFiles(s, r.newProcess(s, body))
}

// keepFiles returns s with the files and links of a child that ended in the given state.
func (a *analyzer) keepFiles(s, child state) state {
	keys, _ := a.changed(s, child)
	for _, k := range keys {
		if k.kind == file || k.kind == madeFolder || k == linkCount || k == jobEnters {
			s = s.with(k, a.get(child, k)...)
		}
	}
	return s
}

// childShell reads text in a new shell with the given positional parameters, $0 first.
func (r reader) childShell(text string, params []string, s state, options ...key) state {
	if r.skimming && !word.Known(text) && strings.Trim(text, word.Unknown+"\n") == "" { // there is nothing to read
		r.emit(word.Unknown)
		r.noteData(params...)
		return r.runUnknownCode(s)
	}
	child := s
	for _, k := range r.keys(s, variable) {
		if !r.surely(s, key{exported, k.name}) || k.name == "IFS" {
			child = child.with(k, r.initial(k)...)
		}
	}
	for _, k := range slices.Concat(r.keys(s, definition), r.keys(s, alias)) {
		child = r.add(child, k, "") // it may or may not have been exported
	}
	child = child.with(key{setting, "errexit"}, "").with(posixShell, "").with(key{variable, "PWD"}, r.get(s, directory)...)
	if r.zsh { // it may work the folder out for itself
		child = r.add(child, key{variable, "PWD"}, r.get(r.within(s, "."), directory)...)
	}
	for _, k := range options {
		child = child.with(k, on)
	}
	if len(params) > 0 {
		child, params = r.namedAs(params[0], child, options), params[1:]
	}
	child = child.with(positional, listOf(params...))
	r.tested, r.frame = false, nil
	return r.keepFiles(s, r.newProcess(child, func(r reader, s state) outcome { return r.payload(text, s) }))
}

// payload reads text as commands of the current shell, one level deeper.
func (r reader) payload(text string, s state) outcome {
	if r.depth++; r.depth > r.Edges.ReparseDepth {
		r.unreadable(effect.TooDeep, text, s)
		return either(r.forget(s))
	}
	r.payloads = append(r.payloads, payload{r.site(s), text})
	r.source = text
	stmts, cause := r.parse(text)
	o := r.list(stmts, s)
	if cause != 0 {
		// The text may be fine for the shell that really gets it.
		other := r
		other.zsh = !r.zsh
		if stmts, fault := other.parse(text); fault == 0 {
			if other.zsh {
				r.noteUnknownCode() // bash may run as a substitution what the grammar of zsh takes for a glob
			}
			o = r.merge(o, r.merge(other.list(stmts, s), r.readOtherTree(stmts, s)))
		} else {
			o = either(r.forget(r.join(r.after(o), r.unreadable(cause, text, s))))
		}
	}
	if !word.Known(text) {
		o = either(r.forget(r.runUnknownCode(r.after(o))))
	}
	return o
}

// someShell reads text for a shell that a program picks, which need not be zsh because its caller is.
func (r reader) someShell(text string, s state) state {
	after := r.childShell(text, nil, s)
	if r.zsh {
		r.zsh, r.out = false, nil
		after = r.join(after, r.childShell(text, nil, s))
	}
	return after
}
