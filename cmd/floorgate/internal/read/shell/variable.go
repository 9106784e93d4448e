package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// The attributes of a variable.
const (
	readOnly  = "read-only"
	altered   = "altered"   // the shell changes what is assigned: to a number, or to one case
	reference = "reference" // it names another variable
)

func cutAssignment(arg string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(arg, "=")
	return name, value, ok && name != ""
}

// assign sets a variable. A name that is not plain may be any variable.
func (r reader) assign(s state, name string, values ...string) state {
	s = r.readStoredCode(s, name, values...)
	if base, _, indexed := strings.Cut(word.Literal(name), "["); indexed {
		s = r.expand(s, func(x *expansion) { x.subscript(name) })
		name, values = base, unknownValue
	}
	k := key{variable, name}
	switch attributes := r.get(s, key{attribute, name}); {
	case !word.Exact(name) || slices.Contains(attributes, reference):
		return r.add(r.forget(s), key{variable, "HOME"}, word.Unknown)
	case slices.Contains(attributes, altered):
		s = r.expand(s, func(x *expansion) { x.subscript(x.choose(k, values...)) })
		values = unknownValue
	case slices.Contains(attributes, readOnly):
		values = r.union(r.get(s, k), values)
	case name == "PS4": // expanded before every traced command
		s = r.expand(s, func(x *expansion) { x.prompt(x.choose(k, values...)) })
	case r.possibly(s, key{setting, "allexport"}):
		s = s.with(key{exported, name}, on)
	}
	return r.set(s, k, values...)
}

func (x *expansion) assignment(a *syntax.Assign) {
	if name, ok := a.Index.(*syntax.Word); ok && x.Shells.CommandArrays.Has(a.Name.Value) {
		x.s = x.after(x.defineAlias([]string{x.text(name) + "=" + x.text(a.Value)}, x.s))
		return
	}
	value := x.assigned(a)
	x.spendOn(value)
	x.s = x.assign(x.s, a.Name.Value, value)
}

// assigned returns the value that a variable has after an assignment.
func (x *expansion) assigned(a *syntax.Assign) string {
	k := key{variable, a.Name.Value}
	var items []string
	switch {
	case a.Index != nil:
		x.evaluate(a.Index)
		return listOf(slices.Concat([]string{spread}, x.pickList(k), []string{x.text(a.Value)})...)
	case a.Append && x.possibly(x.s, posixShell) && x.choose(posixShell, "", on) == on:
		x.text(a.Value)
		return x.pick(k) // to dash this is a command that is not found
	case a.Array == nil && a.Append:
		return x.scalar(x.pick(k)) + x.text(a.Value)
	case a.Array == nil:
		return x.text(a.Value)
	case a.Append:
		items = x.pickList(k)
	}
	for _, e := range a.Array.Elems {
		if e.Index != nil {
			x.evaluate(e.Index)
			items = append(items, spread, x.text(e.Value))
		} else {
			items = append(items, x.fields([]*syntax.Word{e.Value})...)
		}
	}
	x.noteData(items...)
	return listOf(items...)
}

// declaration reads export, local and their kind, whose assignments are not split into words.
func (r reader) declaration(c *syntax.DeclClause, s state) outcome {
	return either(r.expand(r.forgetIdle(c.Args, s), func(x *expansion) {
		var args []string
		for _, a := range c.Args {
			switch {
			case a.Name == nil:
				args = append(args, x.fields([]*syntax.Word{a.Value})...)
			case a.Naked:
				args = append(args, a.Name.Value)
			default:
				args = append(args, a.Name.Value+"="+x.assigned(a))
			}
		}
		for _, a := range c.Assigns { // some outlast the builtin
			before := x.s
			x.assignment(a)
			x.s = x.join(before, x.s)
		}
		declared := r.declare(c.Variant.Value, args, x.s)
		if c.Variant.Value == "local" && r.frame == nil { // bash refuses it outside a function
			declared = r.join(declared, x.s)
		}
		x.s = declared
	}))
}

func (r reader) declare(builtin string, args []string, s state) state {
	r.spendSplitting(args)
	options, operands := getopt.Spec{}.Split(args)
	if getopt.Has(options, "-f", "-p") {
		r.printFunctions(operands, s)
		return s
	}
	r.spendSearching(options, operands)
	global := builtin == "export" || getopt.Has(options, "-g") || builtin == "readonly" && !r.zsh ||
		r.zsh && builtin != "local" && getopt.Has(options, "-x")
	isLocal := r.frame != nil && !global
	before := s
	for _, operand := range operands {
		s = r.readStoredCode(s, "", operand)
		name, value, hasValue := cutAssignment(operand)
		if isLocal {
			if !hasValue && !r.possibly(s, r.frame.localKey(name)) {
				s = s.with(key{variable, name}, unset)
			}
			r.frame.locals = r.union(r.frame.locals, []string{name})
			s = s.with(r.frame.localKey(name), on)
		}
		switch {
		case builtin == "export" && getopt.Has(options, "-n"):
			s = s.with(key{exported, name}, "")
		case builtin == "nameref" || getopt.Has(options, "-n"):
			s = r.set(s.with(key{attribute, name}, reference), key{variable, name}, word.Unknown)
			continue
		case builtin == "export" || getopt.Has(options, "-x"):
			s = s.with(key{exported, name}, on)
		}
		if getopt.Has(options, "-i", "-l", "-u", "-A") {
			s = s.with(key{attribute, name}, altered)
		}
		if strings.HasPrefix(value, "(") { // a quoted array is expanded here
			s, value = r.expand(s, func(x *expansion) { x.reexpand(value) }), word.Unknown
		}
		switch {
		case r.zsh && strings.HasPrefix(value, "~"): // zsh expands it even after a quoted name
			s = r.assign(s, name, value, word.Unknown)
		case hasValue || !word.Exact(name):
			s = r.assign(s, name, value)
		}
		if builtin == "readonly" || getopt.Has(options, "-r") {
			s = r.add(s, key{attribute, name}, readOnly)
		}
	}
	if (builtin == "declare" || builtin == "typeset") && r.possibly(s, posixShell) { // dash has neither
		return r.join(before, s)
	}
	return s
}
