package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// wrapperNamed also finds the GNU tools that macOS installs with a g before their names.
func (r reader) wrapperNamed(name string) (edges.Wrapper, bool) {
	w, ok := r.Wrapper(name)
	if !ok && strings.HasPrefix(name, "g") {
		w, ok = r.Wrapper(name[1:])
	}
	return w, ok
}

// wrapper reads a program that runs the command in its arguments.
func (r reader) wrapper(name string, w edges.Wrapper, args []string, s state) outcome {
	r = r.deeper()
	options, argv := wrapperOptions(w, args)
	var scripts []string
	start := s
	for _, o := range options {
		switch {
		case o.Is(w.Query...):
			r.emit(word.Unknown)
			return either(s)
		case o.Is(w.Script...):
			scripts = append(scripts, o.Value)
		case o.Is(w.Chdir...):
			s = s.with(directory, r.get(r.within(start, o.Value), directory)...) // the last one counts
		case o.Is(w.Login...):
			s = r.add(s, key{variable, "HOME"}, r.Shells.HomeOfRoot).with(directory, r.Shells.HomeOfRoot)
		case name == "env":
			s = r.clearVariables(o, s)
		default:
			r.guess(o.Value, s)
		}
	}
	if w.Traits.Has(edges.TraitShell) { // another user's or machine's shell may not get the variables
		for _, k := range r.keys(s, exported) {
			if k.name != "HOME" {
				s = r.add(s, k, "")
			}
		}
	}
	for ; len(argv) > 0 && (isAssignment(argv[0]) || name == "env" && r.setsForEnv(argv[0])) && !w.Traits.Has(edges.TraitBuiltin); argv = argv[1:] {
		name, value, _ := cutAssignment(argv[0])
		r.noteData(value)
		s = r.readStoredCode(s, name, value).with(key{variable, name}, value).with(key{exported, name}, on)
	}
	if w.Traits.Has(edges.TraitRemote) && r.runs == effect.Here {
		r.runs = effect.Remotely
	}
	if name == "repeat" {
		return either(r.repeat(s, func(s state) state { return r.after(r.call(argv, s)) }))
	}
	if len(scripts) > 0 {
		if len(w.Login) > 0 { // su sets the home even without a login
			s = r.add(s, key{variable, "HOME"}, r.Shells.HomeOfRoot)
		}
		return either(r.someShell(strings.Join(scripts, "\n")+quote.Args(argv), s))
	}
	if w.Traits.Has(edges.TraitFeeds) {
		return r.feed(w, options, argv, s)
	}
	return r.wrapped(w, argv, s)
}

// wrapperOptions reads the options before, between and after the wrapper's own operands.
func wrapperOptions(w edges.Wrapper, args []string) (options []getopt.Option, argv []string) {
	spec := getopt.Spec{Valued: slices.Concat(w.Valued, w.Chdir, w.Script, w.Replace)}
	for operands := w.Operands; ; args = args[1:] {
		var more []getopt.Option
		more, args = spec.Split(args)
		switch options = append(options, more...); {
		case len(args) == 0:
			return options, nil
		case args[0] == "-":
			options = append(options, getopt.Option{Name: "-"})
		case operands == 0:
			return options, args
		default:
			operands--
		}
	}
}

func isAssignment(arg string) bool {
	n := word.NameLength(arg)
	return n > 0 && strings.HasPrefix(arg[n:], "=")
}

// setsForEnv reports whether env takes a word as a setting, whose name may be anything. To zsh, =name is a path.
func (r reader) setsForEnv(arg string) bool {
	if r.zsh && len(arg) > 1 {
		arg = arg[1:]
	}
	return strings.Contains(arg, "=")
}

// clearVariables reads the options with which env takes variables from its child.
func (r reader) clearVariables(o getopt.Option, s state) state {
	switch {
	case o.Is(r.Options.Get().EnvUnset...):
		return r.assign(s, o.Value, unset)
	case o.Is(r.Options.Get().EnvClear...):
		return r.assign(r.forget(s), "HOME", unset)
	}
	return s
}

func (r reader) wrapped(w edges.Wrapper, argv []string, s state) outcome {
	switch {
	case len(argv) == 0 && w.Traits.Has(edges.TraitShell):
		return either(r.shell("sh", nil, s))
	case len(argv) == 0:
		return either(s)
	case w.Traits.Has(edges.TraitJoins):
		return either(r.someShell(strings.Join(argv, " "), s))
	case !w.Traits.Has(edges.TraitBuiltin):
		if w.Traits.Has(edges.TraitShell) {
			r.guess(argv[0], s) // with some options it gives the words to a shell
		}
		return either(r.program(argv, s))
	case len(r.get(s, key{definition, argv[0]})[0]) > 0: // some of these skip a function, and some call it
		return r.merge(r.conditionally().call(argv, s), r.conditionally().builtin(argv, s))
	}
	return r.builtin(argv, s)
}

// feed reads xargs and its kind, which make arguments of their input.
func (r reader) feed(w edges.Wrapper, options []getopt.Option, argv []string, s state) outcome {
	known := r.Options.Get()
	inputs, placeholder := r.get(s, stdin), ""
	if i := slices.IndexFunc(argv, known.XargsInlineInput.Has); i >= 0 {
		inputs, argv = []string{strings.Join(argv[i+1:], "\n")}, argv[:i]
	}
	for _, o := range options {
		switch {
		case o.Is(known.XargsFile...):
			inputs = r.contents(o.Value, s)
		case o.Is(w.Replace...):
			placeholder = o.Value
		case o.Is(known.XargsBraces...):
			placeholder = "{}"
		}
	}
	if len(argv) == 0 && !w.Traits.Has(edges.TraitJoins) {
		argv = []string{"echo"}
	}
	if placeholder == "" && w.Traits.Has(edges.TraitJoins) && strings.Contains(strings.Join(argv, " "), "{}") {
		placeholder = "{}"
	}
	for _, input := range inputs {
		inputs = r.union(inputs, r.alternatives(input))
	}
	child := s.with(stdin, word.Unknown)
	return r.forEach(inputs, s, func(r reader, input string) outcome {
		items := inputItems(known, input, options, placeholder != "")
		if placeholder == "" {
			return r.wrapped(w, slices.Concat(argv, items), child)
		}
		return r.forEach(items, s, func(r reader, item string) outcome {
			return r.wrapped(w, r.substituted(argv, placeholder, item), child)
		})
	})
}

// inputItems splits the input of xargs. NUL separators were dropped on the way, so with -0 there may be
// more items than it seems.
func inputItems(known *edges.Options, input string, options []getopt.Option, byLine bool) []string {
	separators := defaultSeparators
	if byLine || getopt.Has(options, known.XargsNull...) {
		separators = "\n"
	}
	if delimiter, ok := getopt.Find(options, known.XargsDelimiter...); ok {
		separators = word.Unescape(delimiter) + "\n"
	} else if !getopt.Has(options, known.XargsNull...) {
		input = strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(input)
	} else if word.Exact(input) {
		input += "\n" + word.Unknown
	}
	return strings.FieldsFunc(input, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

func (r reader) substituted(argv []string, placeholder, item string) []string {
	replaced := make([]string, len(argv))
	for i, arg := range argv {
		r.spend(1 + (len(arg)+strings.Count(arg, placeholder)*len(item))/copiedPerStep)
		replaced[i] = strings.ReplaceAll(arg, placeholder, item)
	}
	return replaced
}
