package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// cmdPayload returns what follows /c, /k or /r, and false if cmd reads standard input.
func (r reader) cmdPayload(args []string) (string, bool) {
	for i, arg := range args {
		at := r.switchAt(arg)
		if at < 0 {
			continue
		}
		words := slices.Clone(args[i+1:])
		if attached := arg[at+2:]; attached != "" {
			words = append([]string{attached}, words...)
		}
		for j := 1; j < len(words); j++ { // the caller's shell took these quotes away
			if strings.Contains(words[j], " ") && !strings.Contains(words[j], `"`) {
				words[j] = `"` + words[j] + `"`
			}
		}
		return strings.Join(words, " "), true
	}
	return "", false
}

func (r reader) switchAt(arg string) int {
	for i := 0; i+1 < len(arg) && arg[0] == '/'; i++ {
		if arg[i] == '/' && r.known().Cmd.CommandLetters.Has(arg[i+1:i+2]) {
			return i
		}
	}
	return -1
}

// A cmdCommand is the words between two of cmd's operators.
type cmdCommand struct {
	words   []string
	guarded bool // && follows
}

// splitCmd splits a line as cmd does. Nothing is an error: a quote that is not closed ends with its line.
func splitCmd(text string, operators bool) (list []cmdCommand) {
	var current cmdCommand
	var w []byte
	var started, quoted, redirected bool
	open := 0
	endWord := func() {
		if started && !redirected {
			current.words = append(current.words, string(w))
		}
		w, started, redirected = w[:0], false, redirected && !started
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted, started = !quoted, true
		case quoted && c != '\n', !operators && c != ' ' && c != '\t':
			w, started = append(w, c), true
		case c == '^' && i+1 < len(text):
			if i++; text[i] != '\n' && text[i] != '\r' {
				w, started = append(w, text[i]), true
			}
		case c == '>' || c == '<':
			started = started && strings.Trim(string(w), "0123456789") != ""
			if endWord(); strings.HasPrefix(text[i+1:], "&") {
				i++
			}
			redirected = true
		case c == '&' || c == '|' || c == '\n' || c == '(' && !started || c == ')' && open > 0:
			endWord()
			current.guarded = strings.HasPrefix(text[i:], "&&")
			if open += strings.Count(string(c), "(") - strings.Count(string(c), ")"); len(current.words) > 0 {
				list = append(list, current)
			}
			current, quoted, redirected = cmdCommand{}, false, false
		case strings.IndexByte(" \t\r,;", c) >= 0:
			endWord()
		default:
			w, started = append(w, c), true
		}
	}
	if endWord(); len(current.words) > 0 {
		list = append(list, current)
	}
	return list
}

// splitWords splits a command line as a program does.
func splitWords(line string) []string {
	var words []string
	for _, c := range splitCmd(line, false) {
		words = append(words, c.words...)
	}
	return words
}

// cmd reads text as commands of cmd, one level deeper.
func (r reader) cmd(text string) {
	r, ok := r.inPayload(text)
	if !ok {
		return
	}
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, `"`) && strings.Count(trimmed, `"`) > 1 {
		last := strings.LastIndexByte(trimmed, '"') // cmd drops the outer pair
		text = trimmed[1:last] + trimmed[last+1:]
	}
	var skipped []string // as in [reader.list]
	for list := splitCmd(text, true); len(list) > 0; list = list[1:] {
		c := list[0]
		if c.guarded {
			skipped = r.union(skipped, r.dirs)
		}
		if words := r.withoutConditions(c.words); len(words) > 2 && strings.EqualFold(words[0], "for") && len(list) > 1 {
			list = list[1:]
			r.cmdFor(words, list[0].words)
		} else if len(words) > 0 {
			r.cmdCommand(words, c.guarded)
		}
		if !c.guarded {
			r.dirs, skipped = r.union(r.dirs, skipped), nil
		}
	}
}

// withoutConditions drops what stands before the name of the command that may run.
func (r reader) withoutConditions(words []string) []string {
	for inIf := false; len(words) > 0; {
		words[0] = strings.TrimLeft(words[0], "@")
		n := 1
		switch first := strings.ToLower(words[0]); {
		case first == "if":
			inIf = true
		case inIf && (first == "not" || first == "/i"):
		case inIf && (first == "exist" || first == "defined" || first == "errorlevel"):
			n, inIf = 2, false
		case inIf && strings.Contains(first, "=="):
			inIf = false
		case inIf:
			n, inIf = 3, false
		case first != "" && !r.known().Cmd.Prefixes.Has(first) && first[0] != '/':
			return words
		}
		words = words[min(n, len(words)):]
	}
	return nil
}

// cmdFor gives the variable of a for loop its values.
func (r reader) cmdFor(head, set []string) {
	var values []string
	for _, w := range set {
		values = r.union(values, patterns(r.percents(w)))
	}
	i := slices.IndexFunc(head, func(w string) bool { return strings.EqualFold(w, "/r") })
	switch {
	case rawtext.HasSwitch(head, "/f"):
		values = unknown()
	case i >= 0 && i+3 < len(head) && !strings.HasPrefix(head[i+1], "/"):
		values = r.children(r.percents(head[i+1]), word.StarDot, true)
	case i >= 0:
		values = r.children(nil, word.StarDot, true)
	}
	r.set("for:"+strings.TrimLeft(head[len(head)-2], "%"), values)
}

// percents expands %NAME% and the variables of for loops.
func (r reader) percents(w string) []string {
	values := []string{""}
	for {
		before, rest, found := strings.Cut(w, "%")
		if values = r.product(values, "", []string{before}); !found {
			return values
		}
		name, after, closed := strings.Cut(rest, "%")
		letter := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(rest, "%"), "~f"), "~")
		expansion := []string{"%"}
		if looped, ok := r.variables["for:"+letter[:min(1, len(letter))]]; ok && letter != "" && (!closed || name == "" || nameLength(name) < len(name)) {
			expansion, rest = looped, letter[1:]
		} else if closed && name != "" {
			expansion, rest = r.get("env:"+strings.ToLower(name)), after
		} else if rest != "" {
			expansion = unknown()
		}
		values, w = r.product(values, "", expansion), rest
	}
}

func (r reader) cmdCommand(words []string, guarded bool) {
	r.spend(callSteps + len(words))
	written, args := words[0], words[1:]
	if name, switches, ok := strings.Cut(written, "/"); ok && nameLength(name) == len(name) { // as in rd/s/q
		written, args = name, append([]string{"/" + switches}, args...)
	} else if len(written) > 2 && strings.EqualFold(written[:2], "cd") && strings.ContainsAny(written[2:3], `\.`) {
		written, args = "cd", []string{written[2:]}
	}
	r.data = append(r.data, args...)
	for _, program := range r.percents(written) {
		name := rawtext.Program(program)
		r.noteCmdlet(name, args)
		switch cmd := &r.known().Cmd; {
		case cmd.DataCommands.Has(name):
		case cmd.DirectoryCommands.Has(name):
			if to := strings.Join(slices.DeleteFunc(slices.Clone(args), rawtext.IsSwitch), " "); to != "" {
				r.moveTo(r.percents(to), guarded)
			}
		case name == "popd":
			r.dirs = r.union(r.dirs, r.get("stack:"))
		case name == "set": // it takes effect from the next line only
			variable, value, _ := strings.Cut(strings.Join(args, " "), "=")
			variable = "env:" + strings.ToLower(variable)
			r.set(variable, r.union(r.get(variable), r.percents(value)))
		default:
			r.program(name, args, nil)
		}
	}
}
