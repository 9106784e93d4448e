package shell

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

func language(program string) string { return strings.TrimRight(program, "0123456789.") }

func (r reader) isInterpreter(program string) bool { return r.Interpreters.Has(language(program)) }

// interpreter reads a call of Python, Node or their kind. The code is in an option, on standard input or
// in a file that the command wrote. Other arguments are those of any other program.
func (r reader) interpreter(name string, args []string, s state) state {
	r.mention(args...)
	r.emit(word.Unknown)
	var code, rest []string
	for i, arg := range args {
		switch option, attached, _ := strings.Cut(arg, "="); {
		case i > 0 && introducesCode(args[i-1]), strings.HasSuffix(name, "awk"):
			code = append(code, arg)
		case strings.HasPrefix(option, "--") && introducesCode(option):
			code = append(code, attached)
		case len(arg) > 2 && introducesCode(arg[:2]):
			code = append(code, arg[2:])
		default:
			code, rest = append(code, r.written(arg, s)...), append(rest, arg)
		}
	}
	for _, text := range append(code, r.get(s, stdin)...) {
		s = r.inline(name, text, s)
	}
	r.otherProgram(name, rest, s.with(stdin, word.Unknown))
	return s
}

func introducesCode(arg string) bool {
	return arg == "--eval" || arg == "--print" || arg == "eval" ||
		len(arg) > 1 && len(arg) < 7 && arg[0] == '-' && arg[1] != '-' && strings.ContainsAny(arg[len(arg)-1:], "ceEpr")
}

// inline reads the commands that code hands to a shell. It knows only strings, comments and the names of
// such calls. A call with anything but literals for its command runs text that cannot be followed.
func (r reader) inline(program, text string, s state) state {
	r.spendReading(text)
	r.zsh, r.out = false, nil
	c := code{analyzer: r.analyzer, text: text, language: language(program)}
	child := s.with(stdin, word.Unknown)
	if strings.Contains(text, "chdir") || strings.Contains(text, "cwd") {
		child = r.add(child, directory, word.Unknown)
	}
	for c.text != "" {
		before := c.last
		var command []string
		switch t := c.next(); {
		case t.runs:
			command = []string{t.text}
		case t.isName && strings.HasSuffix(program, "awk") && c.pipes(t.text, before):
			r.lose()
		case t.isName && r.ShellCalls.Has(t.text) && !strings.HasSuffix(before, "/."):
			if command = c.arguments(); command == nil && (strings.HasSuffix(before, ".") || c.continuesCall()) {
				r.lose()
			}
		}
		switch {
		case len(command) == 0:
		case len(command) == 1 || strings.ContainsAny(command[0], " \t\n"):
			s = r.keepFiles(s, r.perhaps().childShell(command[0], nil, child))
		default:
			s = r.keepFiles(s, r.perhaps().childShell(quote.Args(command), nil, child))
		}
	}
	return s
}
