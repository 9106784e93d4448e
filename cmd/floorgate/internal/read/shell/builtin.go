package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// inputBuiltin reports whether a builtin stores input in variables, and its options whose value is not a name.
func inputBuiltin(name string) (valued []string, ok bool) {
	switch name {
	case "read":
		return []string{"-d", "-i", "-n", "-N", "-p", "-t", "-u"}, true
	case "mapfile", "readarray":
		return []string{"-c", "-C", "-d", "-n", "-O", "-s", "-u"}, true
	case "vared":
		return []string{"-p", "-r"}, true
	}
	return nil, name == "getopts" || name == "zparseopts"
}

// variableBuiltin reads the builtins that change variables or options, and reports whether name is one.
func (r reader) variableBuiltin(name string, args []string, s state) (state, bool) {
	switch name {
	case "export", "declare", "typeset", "local", "readonly":
		return r.declare(name, args, s), true
	case "unset", "unfunction", "unalias":
		return r.unsetNames(name, args, s), true
	case "set":
		return r.setOptions(args, s), true
	case "shopt", "setopt", "unsetopt":
		_, names := getopt.Spec{}.Split(args)
		return setNamed(s, name != "unsetopt" && !slices.Contains(args, "-u"), names...), true
	case "shift":
		return r.expand(s, func(x *expansion) { x.shift(args) }), true
	case "hash":
		options, names := getopt.Spec{Valued: []string{"-p"}}.Split(args)
		if program, ok := getopt.Find(options, "-p"); ok && len(names) > 0 {
			s = r.add(s, key{alias, names[0]}, quote.Args([]string{program}))
		}
		for _, arg := range names {
			if name, path, ok := cutAssignment(arg); ok && getopt.Has(options, "-d") { // both forms are those of zsh
				s = s.with(key{setting, "~" + name}, path)
			} else if ok {
				s = r.add(s, key{alias, name}, quote.Args([]string{path}))
			}
		}
		return s, true
	case "let":
		return r.forget(r.expand(s, func(x *expansion) { x.subscript(strings.Join(args, " ")) })), true
	case "printf", "print", "wait", "test", "[":
		return r.namedResult(name, args, s)
	}
	valued, ok := inputBuiltin(name)
	if !ok {
		return s, false
	}
	options, names := getopt.Spec{Valued: valued}.Split(args)
	s = r.readStoredCode(s, "", r.get(s, stdin)...)
	if callback, ok := getopt.Find(options, "-C"); ok {
		s = r.after(r.conditionally().payload(callback+" "+spread, s))
	}
	for _, name := range append(slices.Clip(names), "REPLY", "OPTARG", "MAPFILE") {
		name, _, _ = strings.Cut(word.Literal(name), "?") // zsh takes a prompt after the name
		s = r.assign(s, name, append(r.foundInput(s), word.Unknown)...)
	}
	return s, true
}

// namedResult reads the forms of some builtins that take the name of a variable.
func (r reader) namedResult(builtin string, args []string, s state) (state, bool) {
	options, operands := getopt.Spec{Valued: []string{"-v"}}.Split(args)
	name, ok := getopt.Find(options, "-v")
	switch {
	case builtin == "wait" && getopt.Has(options, "-p"):
		return r.forget(s), true
	case builtin == "print" && getopt.Has(options, "-P"): // the arguments are expanded as a prompt
		r.noteData(operands...)
		r.runUnknownCode(s)
		return s, false
	case !ok:
		return s, false
	case builtin == "printf" && r.zsh && args[0] != "-v": // zsh takes no name in the same word
		return s, false
	case builtin == "printf" && r.possibly(s, posixShell): // dash lacks the option
		return r.join(s, r.assign(s, name, r.printf(operands))), true
	case builtin == "printf":
		return r.assign(s, name, r.printf(operands)), true
	case builtin == "print":
		return r.assign(s, name, word.Unknown), true
	}
	return r.expand(s, func(x *expansion) { x.subscript(name) }), true
}

func (r reader) unsetNames(builtin string, args []string, s state) state {
	options, names := getopt.Spec{}.Split(args)
	for _, name := range names {
		switch {
		case builtin == "unalias": // an alias is only ever one possibility among others
		case getopt.Has(options, "-m"): // zsh takes patterns
			s = r.assign(s, word.Unknown, unset)
		case builtin == "unfunction" || getopt.Has(options, "-f"):
			s = s.with(key{definition, name}, "")
		default:
			s = r.add(r.assign(s, name, unset), key{definition, name}, "")
		}
	}
	return s
}

// setOptions is the set builtin.
func (r reader) setOptions(args []string, s state) state {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--" || arg == "-":
			return s.with(positional, listOf(args[i+1:]...))
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+"):
			if !word.Known(arg) {
				s = setNamed(s, false, "errexit")
			}
			return s.with(positional, listOf(args[i:]...))
		case strings.Contains(arg, "A"): // zsh assigns an array
			return r.forget(s)
		}
		for _, letter := range arg[1:] {
			name := map[rune]string{'e': "errexit", 'a': "allexport", 'P': "physical"}[letter]
			if letter == 'o' && i+1 < len(args) {
				i++
				name = args[i]
			}
			s = setNamed(s, arg[0] == '-', name)
		}
	}
	return s
}

// setNamed turns options on or off, by the name that either shell gives them.
func setNamed(s state, enable bool, names ...string) state {
	for _, name := range names {
		name, negated := strings.CutPrefix(strings.ReplaceAll(strings.ToLower(name), "_", ""), "no")
		switch name {
		case "globdots":
			name = "dotglob"
		case "--emulate", "ksharrays": // one setting stands for all the ways in which zsh can be like sh
			name = "shwordsplit"
		case "chaselinks", "chasedots":
			name = "physical"
		case "errexit", "allexport", "physical", "dotglob", "lastpipe", "shwordsplit", "cdablevars":
		default:
			continue
		}
		if s = s.with(key{setting, name}, ""); enable != negated {
			s = s.with(key{setting, name}, on)
		}
	}
	return s
}

func (x *expansion) shift(args []string) {
	items, n := x.pickList(positional), 1
	if len(args) > 0 {
		var err error
		if n, err = strconv.Atoi(args[0]); err != nil {
			items, n = append([]string{spread}, items...), 0
		}
	}
	if n > len(items) && !slices.ContainsFunc(items, isLoose) {
		return // the shell refuses
	}
	if n > 0 && len(items) > 1 && items[0] == spread && x.choose("shift", "", on) == on { // it may be no word at all
		items = items[1:]
	}
	for ; n > 0 && len(items) > 0 && !isLoose(items[0]); n-- {
		items = items[1:]
	}
	x.s = x.s.with(positional, listOf(items...))
}

// isLoose reports whether a word may stand for any number of words.
func isLoose(w string) bool { return word.IsGlob(w) || word.IsFound(w) || strings.Contains(w, spread) }
