package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// list reads statements and returns what they may put out.
func (r reader) list(statements []pipeline) (output []string) {
	r = r.deeper()
	var skipped []string // the directories in which a chain of && may have ended early
	for _, s := range statements {
		if s.guarded {
			skipped = r.union(skipped, r.dirs)
		}
		if output = r.union(output, r.pipeline(s)); !s.guarded && skipped != nil {
			r.dirs, skipped = r.union(r.dirs, skipped), nil
		}
	}
	return output
}

func (r reader) pipeline(p pipeline) (stream []string) {
	r = r.deeper()
	for i, s := range p.stages {
		for _, t := range s.targets {
			r.redirect(r.values(t))
		}
		switch {
		case s.command:
			if i > 0 && stream == nil {
				stream = unknown()
			}
			r.picking = r.picking || r.picks(s.terms)
			r.fedAll = i == 1 && p.stages[0].command && r.listsAll(p.stages[0].terms)
			stream = r.command(s.terms, stream, p.guarded)
		case s.keyword != "":
			stream = r.keyword(s)
		case s.assigned != nil:
			r.assign(s)
			stream = nil
		default:
			stream = r.expression(s.terms)
		}
	}
	return stream
}

func (r reader) keyword(s stage) []string {
	defines := s.keyword == "function" || s.keyword == "filter"
	if defines {
		r = r.forked()
	}
	var parameters []term
	for _, t := range s.terms {
		switch {
		case t.kind == block && defines:
			r.define(s.terms[0].text, parameters, t)
		case t.kind == block:
			r.block(t, edges.List{"while", "for", "foreach", "do"}.Has(s.keyword))
		case defines || s.keyword == "param":
			r.values(t)
			r.forget(t)
			parameters = append(parameters, t)
		default:
			r.values(t)
		}
	}
	return unknown()
}

// define reads a function where it stands, and keeps it to be read again wherever it is called.
func (r reader) define(name string, parameters []term, body term) {
	r.list(body.body)
	if r.functions == nil {
		r.functions = map[string]term{}
	}
	body.parts = parameters
	r.functions[strings.ToLower(name)] = body
}

func (r reader) invoke(name string) {
	f := r.functions[name]
	delete(r.functions, name) // a recursive call adds nothing
	fork := r.forked()
	for _, t := range f.parts {
		fork.forget(t)
	}
	fork.list(f.body)
	r.dirs, r.functions[name] = r.union(r.dirs, fork.dirs), f
}

// block reads statements that may not run. Those of a loop are read again with what they changed.
func (r reader) block(t term, loops bool) []string {
	fork := r.forked()
	output := fork.list(t.body)
	if r.join(fork) && loops {
		dirs := len(r.dirs)
		if output = r.union(output, r.block(t, false)); len(r.dirs) > dirs {
			r.dirs = r.union(r.dirs, unknown())
		}
	}
	return output
}

// forget makes every variable that a term names unknown.
func (r reader) forget(t term) {
	r.spend(1)
	if t.kind == variable {
		r.set(variableName(t.text), unknown())
	}
	for _, p := range t.body {
		for _, s := range p.stages {
			for _, inner := range s.terms {
				r.forget(inner)
			}
			if s.assigned != nil {
				r.forget(term{body: []pipeline{*s.assigned}})
			}
		}
	}
}

func (r reader) assign(s stage) {
	value := r.pipeline(*s.assigned)
	if value == nil {
		value = []string{""}
	}
	for _, t := range s.terms {
		switch name := variableName(t.text); {
		case t.kind == member && t.parts[0].kind == variable: // an element or a property
			name = variableName(t.parts[0].text)
			r.set(name, r.union(r.get(name), unknown()))
		case t.kind != variable:
			r.values(t)
		case s.assigns == "=":
			r.set(name, value)
		case s.assigns == "+=": // to a list or to a string
			r.set(name, r.union(r.union(r.get(name), value), r.product(r.get(name), "", value)))
		default:
			r.set(name, unknown())
		}
	}
}

// expression knows lists, casts and the joining of strings. Any other operator gives an unknown value.
func (r reader) expression(terms []term) (values []string) {
	var item []string
	pending, known := "", true
	for _, t := range terms {
		switch {
		case t.kind == brackets:
			r.values(t)
		case t.kind == operator && t.text == ",":
			values, item, pending = r.union(values, item), nil, ","
		case t.kind == operator:
			pending, known = t.text, known && t.text == "+" && values == nil
		case pending == "+":
			item = r.product(item, "", r.values(t))
		default:
			item = r.union(item, r.values(t))
		}
	}
	if !known {
		return unknown()
	}
	return r.union(values, item)
}

// values returns what a term may stand for. The items of a list count as alternatives.
func (r reader) values(t term) []string {
	r = r.deeper()
	switch t.kind {
	case literal:
		r.data = append(r.data, t.text)
		return []string{t.text}
	case variable:
		return r.get(variableName(t.text))
	case compound:
		values := []string{""}
		for _, part := range t.parts {
			values = r.product(values, "", r.values(part))
		}
		return values
	case group:
		if values := r.list(t.body); values != nil {
			return values
		}
		return []string{""}
	case block:
		r.block(t, false)
	case table, brackets:
		r.forked().list(t.body)
	case member:
		return r.member(t)
	}
	return unknown()
}

// member knows the properties that give an item's path, and the methods that run text, give a path or delete a folder.
func (r reader) member(t term) []string {
	object, class, name := r.values(t.parts[0]), typeName(t.parts[0]), strings.ToLower(t.text)
	var arguments [][]string
	if len(t.parts) > 1 {
		r.withItem(object, func() []string {
			arguments = r.methodArguments(t.parts[1])
			return nil
		})
	}
	r.dotNetDelete(class, name, object, arguments)
	if paths, ok := r.dotNetPath(class, name, arguments); ok {
		return paths
	}
	switch {
	case r.known().PathProperties.Has(name):
		return object
	case name == "gettemppath":
		return r.get("env:temp")
	case class == "environment+specialfolder":
		return []string{name}
	case name == "invokescript" || name == "create" && strings.HasSuffix(strings.ToLower(t.parts[0].text), "scriptblock"):
		for _, text := range slices.Concat(arguments...) {
			r.forked().payload(text)
		}
	}
	return unknown()
}

// withItem reads something while $_ has the given values.
func (r reader) withItem(items []string, read func() []string) []string {
	outer := r.get("_")
	if items != nil {
		r.set("_", items)
	}
	defer r.set("_", outer)
	return read()
}

func variableName(written string) string {
	name := strings.ToLower(written)
	for _, scope := range [...]string{"global:", "script:", "local:", "private:", "using:", "variable:"} {
		name = strings.TrimPrefix(name, scope)
	}
	if name == "psitem" {
		return "_"
	}
	return name
}

// set assigns to a variable. PowerShell refuses that for some, such as $home, and then goes on with the old value.
func (r reader) set(name string, values []string) {
	if !r.known().ReadOnlyVariables.Has(name) {
		r.force(name, values)
	}
}

func (r reader) force(name string, values []string) {
	if r.variables == nil {
		r.variables = map[string][]string{}
	}
	r.variables[name] = values
}

func (r reader) get(name string) []string {
	if values, ok := r.variables[name]; ok {
		return values
	}
	switch name {
	case "pwd", "env:cd":
		return r.dirs
	case "home", "env:home":
		return []string{r.home}
	case "true", "false":
		return []string{name}
	case "null":
		return []string{""}
	case "env:tmpdir":
		if r.TempDir != "" {
			return []string{r.TempDir}
		}
	}
	if name, ok := strings.CutPrefix(name, "env:"); ok {
		return []string{winpath.Variable(r.known(), name, r.home)}
	}
	return []string{word.Unknown}
}
