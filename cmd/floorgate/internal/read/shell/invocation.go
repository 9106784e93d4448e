package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// shell reads a call of a shell, whose script is in -c, in a file or on standard input.
func (r reader) shell(name string, args []string, s state) state {
	r.zsh = name == "zsh"
	letters, operands := r.shellOptions(args, r.zsh)
	var options []key
	if r.Shells.Posix.Has(name) {
		options = append(options, posixShell)
	}
	if strings.Contains(letters, "e") {
		options = append(options, key{setting, "errexit"})
	}
	given := args[:len(args)-len(operands)]
	for _, k := range r.keys(setNamed(state{}, true, given...), setting) {
		if k.name != "errexit" { // it might follow +o, and only its absence is safe to assume
			options = append(options, k)
		}
	}
	r.startUp(given, s)
	var texts []string
	switch {
	case strings.Contains(letters, "n") && !strings.Contains(letters, "i"):
		return s // only the syntax is checked
	case strings.Contains(letters, "c"):
		if len(operands) == 0 {
			return s
		}
		r.noteData(operands[1:]...)
		return r.childShell(operands[0], operands[1:], s, append(options, withoutFile)...)
	case len(operands) == 0 || strings.Contains(letters, "s"):
		texts, operands = r.get(s, stdin), append([]string{word.Unknown}, operands...)
	default:
		texts, _ = r.script(operands[0], s)
		r, texts = r.guessingFile(operands[0], texts)
		s = r.runOperandFromDisk(name, operands, s, options)
	}
	r.noteData(operands...)
	return r.after(r.forEach(texts, s, func(r reader, text string) outcome {
		if text == "" {
			r.emit(word.Unknown)
			r.otherProgram(name, operands, s)
			return either(s)
		}
		return r.restore(either(r.childShell(text, operands, s.with(stdin, word.Unknown), options...)), s, stdin)
	}))
}

// startUp reads the files that a new shell may read first, where the command wrote them.
func (r reader) startUp(options []string, s state) {
	if !r.hasFiles() {
		return
	}
	names := slices.Concat(options, r.valuesOf(s, r.Shells.StartupFileVariables))
	for _, dir := range r.valuesOf(s, r.Shells.StartupFolderVariables) {
		for _, name := range r.Shells.StartupFiles {
			names = append(names, dir+"/"+name)
		}
	}
	for _, name := range names {
		for _, text := range r.written(name, s) {
			// The file is emptied for the child, so that a shell which it starts does not read it again.
			r.conditionally().childShell(text, nil, r.store(s, r.paths(s, name), "", false))
		}
	}
}

func (r reader) valuesOf(s state, variables []string) (values []string) {
	for _, name := range variables {
		values = append(values, r.get(s, key{variable, name})...)
	}
	return values
}

// shellOptions returns those of the options c, e, i, n and s that a shell's arguments turn on, and the operands.
func (r reader) shellOptions(args []string, zsh bool) (letters string, operands []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if r.Shells.SingleDashOptions.Has(arg) {
			arg = "-" + arg
		}
		switch {
		case arg == "--" || arg == "-":
			return letters, args[i+1:]
		case r.Shells.CommandOptions.Has(arg):
			letters = strings.ReplaceAll(letters, "c", "") + "c"
		case r.Shells.ValuedOptions.Has(arg):
			i++
		case strings.HasPrefix(arg, "--"), zsh && len(arg) > 2 && (arg[:2] == "-o" || arg[:2] == "+o"): // zsh takes the name in the same word
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			turnsOn := arg[0] == '-' || strings.Contains(arg, "c")
			for _, letter := range [...]string{"c", "e", "i", "n", "s"} {
				if strings.Contains(arg, letter) {
					if letters = strings.ReplaceAll(letters, letter, ""); turnsOn {
						letters += letter
					}
				}
			}
			i += strings.Count(arg, "o") + strings.Count(arg, "O")
		default:
			return letters, args[i:]
		}
	}
	return letters, nil
}

// runFile reads a file that the command wrote and now runs as a program.
func (r reader) runFile(text string, argv []string, s state) state {
	first, _, _ := strings.Cut(text, "\n")
	r.zsh = false
	if strings.HasPrefix(first, "#!") {
		for field := range strings.FieldsSeq(first) {
			name := word.Program(field)
			if r.isInterpreter(name) {
				r.libraryDeletes(name, text, nil, s)
				return r.inline(name, text, s)
			}
			r.zsh = r.zsh || name == "zsh"
		}
	}
	return r.childShell(text, asFound(argv), s)
}
