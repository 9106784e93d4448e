package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell/parse"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

type function struct {
	decl    *syntax.FuncDecl
	source  string
	called  bool
	summary summary
}

// A frame is one call of a function, a sourced file, or a subshell within either.
type frame struct {
	outer    *frame
	function *function
	args     []string
	returned state
	locals   []string
	// To tell a fork bomb from other recursion: the reader's counts at entry, and the calls of the
	// function from within itself that no condition guards.
	maybe      int
	forks      int32
	runaways   []uint32
	concurrent bool
}

func (r reader) define(decl *syntax.FuncDecl, s state) outcome {
	id := slices.IndexFunc(r.functions, func(f *function) bool { return f.decl == decl })
	if r.spend(len(r.functions) / bindingsPerStep); id < 0 {
		id, r.functions = len(r.functions), append(r.functions, &function{decl: decl, source: r.source})
		r.process.functions = append(r.process.functions, r.functions[id])
	}
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	if len(names) == 0 { // zsh runs an anonymous function at once
		o := ended(s)
		r.expand(s, func(x *expansion) {
			args := x.fields(decl.Args)
			o = r.merge(o, r.invoke(r.functions[id], args, x.s))
		})
		return o
	}
	for _, name := range names {
		s = s.with(key{definition, name.Value}, strconv.Itoa(id))
		if f := r.functions[id]; r.Shells.HandlerFunctions.Match(name.Value) {
			called := f.called
			s = r.join(s, r.after(r.conditionally().invoke(f, []string{spread}, s)))
			f.called = called // so that it is read at the end as well
		}
	}
	return succeeded(s)
}

// printFunctions takes the text of functions as data, since another shell may be given it.
func (r reader) printFunctions(names []string, s state) {
	if r.emit(word.Unknown); !r.zsh || r.depth == 0 { // bash has read them already
		return
	}
	for _, name := range names {
		for _, id := range r.get(s, key{definition, name}) {
			if i, err := strconv.Atoi(id); err == nil {
				f := r.functions[i]
				to := min(int(f.decl.End().Offset()), len(f.source))
				r.noteData(f.source[min(int(f.decl.Pos().Offset()), to):to])
			}
		}
	}
}

// readUncalled reads the functions that nothing was seen to call, since the shell calls some by itself.
func (r reader) readUncalled(s state) {
	for i := 0; i < len(r.process.functions) && !r.scripts.reading; i++ { // a function may define another
		if f := r.process.functions[i]; !f.called {
			f.called = true
			r.conditionally().invoke(f, []string{spread}, s)
		}
	}
}

func (r reader) invoke(f *function, args []string, s state) outcome {
	f.called = f.called || r.runs != effect.IfDataRuns
	entries := 0
	for fr := r.frame; fr != nil; fr = fr.outer {
		if fr.function != f {
			continue
		}
		if entries++; entries == 1 {
			r.reenter(fr, args, s)
			if slices.Equal(fr.args, args) && len(r.grown(fr.returned, s)) == 0 {
				return either(s) // nothing new to learn
			}
		}
	}
	if entries > r.Limits.Recursion {
		return either(r.forget(s))
	}
	params := []string{listOf(args...)}
	if entries == r.Limits.Recursion && len(args) > 0 {
		params = append(params, unknownList...) // this reading stands for all deeper ones
	}
	if r.zsh && len(f.decl.Body.Redirs) > 0 { // zsh expands these with the caller's parameters
		params = r.union(params, r.get(s, positional))
	}
	fr := &frame{outer: r.frame, function: f, args: args, returned: s.unreachable(), maybe: r.maybe, forks: r.forks}
	caller, traps := r, len(r.process.traps)
	r.frame, r.loop, r.endless, r.source = fr, nil, false, f.source
	o := r.inFunction(f, caller, s.with(positional, params...))
	o = r.restore(r.merge(o, either(fr.returned)), s, positional)
	o = o.each(func(end state) state { return r.dropLocals(fr, end, s) })
	if r.zsh {
		return caller.returning(r.process.traps[traps:], o)
	}
	return o
}

// reenter notes a call of a function from within itself. Two such calls that no condition guards, or one
// in an endless loop, multiply the processes at every level if they run concurrently.
func (r reader) reenter(fr *frame, args []string, s state) {
	guarded := r.maybe > fr.maybe || !fr.returned.dead
	if guarded && len(args) > 0 && !slices.Equal(args, fr.args) || slices.Contains(fr.runaways, r.at) {
		return
	}
	fr.runaways = append(fr.runaways, r.at)
	if fr.concurrent = fr.concurrent || r.forks > fr.forks; fr.concurrent && (len(fr.runaways) > 1 || r.endless) {
		r.result.ForkBombs = append(r.result.ForkBombs, effect.ForkBomb{Site: r.site(s)})
	}
}

func (fr *frame) localKey(name string) key {
	for ; fr != nil; fr = fr.outer {
		name += "'"
	}
	return key{local, name}
}

// dropLocals gives the local names their values from before the call.
func (r reader) dropLocals(fr *frame, end, before state) state {
	for _, name := range fr.locals {
		k := fr.localKey(name)
		for _, restored := range []key{{variable, name}, {exported, name}, {attribute, name}} {
			if r.surely(end, k) {
				end = end.with(restored, r.get(before, restored)...)
			} else {
				end = r.add(end, restored, r.get(before, restored)...)
			}
		}
		end = end.with(k, "")
	}
	return end
}

// leaveFunction is the return builtin. Outside a function zsh ends there, while bash complains and goes on.
func (r reader) leaveFunction(s state) outcome {
	switch {
	case r.frame != nil:
		r.frame.returned = r.join(r.frame.returned, s)
	case r.zsh:
		r.process.exit(r, s)
	default:
		return either(s)
	}
	return ended(s)
}

// sourceFile is source and the dot builtin.
func (r reader) sourceFile(args []string, s state) outcome {
	_, operands := getopt.Spec{}.Split(args)
	if len(operands) == 0 {
		return either(s)
	}
	return r.inFile(operands[0], s, func(s state) outcome { return r.readSourced(operands, s) })
}

func (r reader) readSourced(operands []string, s state) outcome {
	r.frame = &frame{outer: r.frame, returned: s.unreachable()}
	texts, s := r.script(operands[0], s)
	o := r.forEach(texts, s, func(r reader, text string) outcome {
		switch {
		case text == "":
			return r.sourceFromDisk(operands, s)
		case len(operands) > 1:
			return r.restore(r.payload(text, s.with(positional, listOf(operands[1:]...))), s, positional)
		}
		return r.payload(text, s)
	})
	return r.merge(o, either(r.frame.returned))
}

// defineAlias is the alias builtin. The text is read where it is defined, since a later command may use it.
func (r reader) defineAlias(args []string, s state) outcome {
	if slices.Contains(args, "-g") {
		s = s.with(globalAliases, on)
	}
	for _, arg := range args {
		if name, text, ok := cutAssignment(word.Literal(arg)); ok {
			texts := []string{cmp.Or(text, " ")}
			if strings.Contains(text, "<<") { // bash may take the lines of a here-document in it for commands
				texts = append(texts, parse.DocumentsAsLines(text))
			}
			for _, text := range texts {
				r.subshell(s, func(r reader, s state) outcome { return r.conditionally().payload(text, s) })
			}
			s = r.add(s, key{alias, name}, texts...) // whether it applies depends on the shell and the line
		}
	}
	return either(s)
}

// expandGlobalAliases reads a command as zsh would with its arguments replaced by their aliases.
func (r reader) expandGlobalAliases(argv []string, s state) {
	text, replaced := "", false
	for _, arg := range argv {
		values := r.get(s, key{alias, arg})
		if value := values[len(values)-1]; value != "" {
			text, replaced = text+" "+value, true
		} else {
			text += quote.Args([]string{arg})
		}
		r.spendOn(text)
	}
	if replaced {
		r.subshell(s.with(globalAliases, ""), func(r reader, s state) outcome { return r.conditionally().payload(text, s) })
	}
}
