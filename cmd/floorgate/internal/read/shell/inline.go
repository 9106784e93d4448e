package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

func language(program string) string { return strings.TrimRight(program, "0123456789.") }

func (r reader) isInterpreter(program string) bool {
	in, name := &r.InlineCode, language(program)
	return in.Python.Has(name) || in.JavaScript.Has(name) || in.Ruby.Has(name) || in.Awk.Has(name) || in.Others.Has(name)
}

// interpreter reads a call of Python, Node or their kind. The code is in an option, on standard input or
// in a file that the command wrote. Other arguments are those of any other program.
func (r reader) interpreter(name string, args []string, s state) state {
	r.noteData(args...)
	r.emit(word.Unknown)
	var code, rest []string
	for i, arg := range args {
		switch option, attached, _ := strings.Cut(arg, "="); {
		case i > 0 && r.introducesCode(args[i-1]), r.InlineCode.Awk.Has(name):
			code = append(code, arg)
		case strings.HasPrefix(option, "--") && r.introducesCode(option):
			code = append(code, attached)
		case len(arg) > 2 && r.introducesCode(arg[:2]):
			code = append(code, arg[2:])
		default:
			code, rest = append(code, r.written(arg, s)...), append(rest, arg)
		}
	}
	for _, text := range append(code, r.get(s, stdin)...) {
		r.libraryDeletes(name, text, r.codeArguments(args), s)
		s = r.inline(name, text, s)
	}
	r.otherProgram(name, rest, s.with(stdin, word.Unknown))
	return s
}

// codeArguments returns the words that follow the code in an option, or the dash that stands for code on standard input.
func (r reader) codeArguments(args []string) []string {
	for i, arg := range slices.Backward(args) {
		if arg == "-" || i > 0 && r.introducesCode(args[i-1]) {
			return args[i+1:]
		}
	}
	return nil
}

func (r reader) introducesCode(arg string) bool {
	isCluster := len(arg) > 1 && len(arg) <= r.Limits.CodeOptionBytes && arg[0] == '-' && arg[1] != '-'
	return r.InlineCode.CodeOptions.Has(arg) || isCluster && r.InlineCode.CodeOptionLetters.Has(arg[len(arg)-1:])
}

// inline reads the commands that code hands to a shell. It knows only strings, comments and the names of
// such calls. A call with anything but literals for its command runs text that cannot be followed.
func (r reader) inline(program, text string, s state) state {
	r.spendReading(text)
	r.zsh, r.out = false, nil
	c := code{analyzer: r.analyzer, text: text, language: language(program)}
	child := s.with(stdin, word.Unknown)
	if containsAny(text, r.InlineCode.DirectoryWords...) {
		child = r.add(child, directory, word.Unknown)
	}
	for c.text != "" {
		before := c.last
		var command []string
		switch t := c.next(); {
		case t.runs:
			command = []string{t.text}
		case t.isName && r.InlineCode.Awk.Has(program) && c.pipes(t.text, before):
			r.noteUnknownCode()
		case t.isName && r.InlineCode.ShellCalls.Has(t.text) && !strings.HasSuffix(before, "/."):
			if command = c.arguments(); command == nil && (strings.HasSuffix(before, ".") || c.continuesCall()) {
				r.noteUnknownCode()
			}
		}
		switch {
		case len(command) == 0:
		case len(command) == 1 || strings.ContainsAny(command[0], " \t\n"):
			s = r.keepFiles(s, r.conditionally().childShell(command[0], nil, child))
		default:
			s = r.keepFiles(s, r.conditionally().childShell(quote.Args(command), nil, child))
		}
	}
	return s
}
