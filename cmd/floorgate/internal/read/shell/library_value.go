package shell

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// This file works out the expressions with which inline code names a path. A value is a word or a list of words, and
// whatever is not followed here is unknown.

// wholeExpression is [codeWalk.expression], but unknown if an operator follows that is not understood.
func (w *codeWalk) wholeExpression() string {
	value := w.expression()
	if next := w.textAt(w.at); strings.Contains(",)]};\n\r", next) || !w.code.isPython() && edges.Words("or if unless do").Has(next) {
		return value
	}
	return word.Unknown
}

// expression reads operands that are concatenated, or joined as paths by a slash.
func (w *codeWalk) expression() string {
	if w.depth++; w.depth > w.r.Limits.Nesting {
		panic(exhausted{})
	}
	defer func() { w.depth-- }()
	for value := w.operand(); ; {
		switch w.r.spendOn(value); {
		case w.take("+"), w.code.isPerl() && w.take("."):
			value += w.operand()
		case w.take("/"):
			value = word.Join(value, w.operand())
		default:
			return value
		}
	}
}

func (w *codeWalk) take(text string) bool {
	if w.textAt(w.at) != text {
		return false
	}
	w.at++
	return true
}

// arguments reads the arguments of a call. Perl and Ruby need no parentheses around them.
func (w *codeWalk) arguments() []string {
	if w.textAt(w.at) == "(" {
		return w.bracketed()
	}
	if w.code.isPython() || w.code.isJavaScript() || strings.Contains(",)]};\n", w.textAt(w.at)) {
		return nil
	}
	args := []string{w.wholeExpression()}
	for w.take(",") {
		args = append(args, w.wholeExpression())
	}
	return args
}

// bracketed reads the values between the bracket that comes next and its partner.
func (w *codeWalk) bracketed() (values []string) {
	end := w.closing(w.at)
	if end == w.at {
		w.at++
		return unknownValue
	}
	for w.at++; w.at < end; w.at++ {
		for w.take("\n") {
		}
		if w.code.isPython() && w.textAt(w.at+1) == "=" {
			w.at += 2 // a keyword
		}
		if w.at < end {
			values = append(values, w.wholeExpression())
		}
		for w.at < end && w.textAt(w.at) != "," {
			w.at = w.closing(w.at) + 1
		}
	}
	w.at = end + 1
	return values
}

// operand reads a literal or a name, and the calls and members that follow it.
func (w *codeWalk) operand() string {
	value, owner := w.literal()
	for first := owner == ""; first || w.takeMemberMark(); first = false {
		if w.at >= len(w.tokens) || !w.tokens[w.at].isName {
			return word.Unknown
		}
		m := member{owner: owner, receiver: value, name: w.textAt(w.at)}
		if w.at++; edges.Words("( [").Has(w.textAt(w.at)) || m.name == "ENV" && w.textAt(w.at) == "{" {
			m.args, m.called = w.keysOrArguments(), true
		}
		if value, owner = w.member(m), m.name; (m.name == "require" || m.name == "__import__") && len(m.args) == 1 {
			owner = strings.TrimPrefix(m.args[0], "node:")
		}
	}
	return value
}

func (w *codeWalk) keysOrArguments() []string {
	if w.textAt(w.at) == "{" && w.textAt(w.at+2) == "}" { // Perl needs no quotes around a key
		w.at += 3
		return []string{w.tokens[w.at-2].text}
	}
	return w.bracketed()
}

func (w *codeWalk) takeMemberMark() bool {
	if w.textAt(w.at) == ":" && w.textAt(w.at+1) == ":" || w.textAt(w.at) == "-" && w.textAt(w.at+1) == ">" {
		w.at += 2
		return true
	}
	return !w.code.isPerl() && w.take(".")
}

// literal reads a string, a list or a group. Before a name it reads only a sigil, and the kind is empty.
func (w *codeWalk) literal() (value, kind string) {
	switch w.textAt(w.at) {
	case `"`:
		w.at++
		return w.text(w.tokens[w.at-1]), "string"
	case "[":
		return listOf(w.bracketed()...), "list"
	case "(":
		values := w.bracketed()
		if len(values) == 1 {
			return values[0], "group"
		}
		return listOf(values...), "list"
	}
	w.take("$")
	return word.Unknown, ""
}

func (w *codeWalk) text(t token) string {
	value := func(expression string) string { return w.valueOf(w.code.tokens(expression)) }
	switch {
	case !t.interpolates:
		return t.text
	case !w.code.isPerl():
		return w.code.interpolated(t.text, value)
	}
	parts := strings.Split(t.text, "$")
	for i, part := range parts[1:] {
		end := word.NameLength(part)
		if startsWithAny(part[end:], "{[") {
			end = strings.IndexAny(part, "}]") + 1
		}
		parts[i+1] = value(strings.TrimPrefix(part[:end], "{")) + part[end:]
	}
	return strings.Join(parts, "")
}

// A member is one name in a chain such as os.path.join(a, b), with the name and the value before it.
type member struct {
	owner, receiver, name string
	args                  []string
	called                bool
}

// subject returns the path that a function is given, or that a method belongs to.
func (m member) subject() string { return cmp.Or(append(slices.Clip(m.args), m.receiver)...) }

// The names under which the languages offer each function.
const (
	environments edges.Words = "environ env ENV"
	pathMakers   edges.Words = "Path PosixPath Pathname catdir catfile"
	pathKeepers  edges.Words = "str fspath abspath realpath normpath normalize absolute resolve to_s toString"
)

func (w *codeWalk) member(m member) string {
	if value, ok := w.variables[m.name]; ok && m.owner == "" && !m.called {
		return value
	}
	switch {
	case environments.Has(m.owner) && !m.called:
		return w.environment(m.name)
	case len(m.args) > 0 && (environments.Has(m.name) || m.name == "getenv" || environments.Has(m.owner) && edges.Words("get fetch").Has(m.name)):
		return w.environment(m.args[0])
	case m.name == "argv" || m.name == "ARGV":
		return w.argument(m.name == "ARGV")
	case m.name == "home" && edges.Words("Path Dir").Has(m.owner), m.name == "homedir" && m.called:
		return w.environment("HOME")
	case edges.Words("getcwd cwd pwd").Has(m.name) && (m.called || m.owner == "Dir"):
		return w.oneOf(w.r.get(w.s, directory))
	case m.name == "expanduser" || m.name == "expand_path":
		return w.withHome(m.subject())
	case m.name == "expandvars":
		return os.Expand(m.subject(), w.environment)
	case m.name == "glob" && !w.code.isPython(), m.name == "Dir" && m.called:
		return word.Pattern(w.withHome(m.subject()))
	case m.name == "dirname" || m.name == "parent":
		return dirname(m.subject())
	}
	return w.joined(m)
}

// joined returns the value of a function that puts a path together.
func (w *codeWalk) joined(m member) string {
	switch ofModule := edges.Words("path posix File").Has(m.owner) || m.owner == ""; {
	case pathMakers.Has(m.name) && m.called, m.name == "new" && m.owner == "Pathname", m.name == "join" && ofModule && w.code.isPython():
		return joinPaths(m.args)
	case m.name == "join" && ofModule:
		return strings.Join(m.args, "/")
	case m.name == "joinpath", m.name == "join" && w.code.isRuby() && m.owner != "list":
		return joinPaths(append([]string{m.receiver}, m.args...))
	case pathKeepers.Has(m.name) && len(m.args) > 1:
		return joinPaths(m.args)
	case pathKeepers.Has(m.name):
		return m.subject()
	}
	return word.Unknown
}

// joinPaths starts again at each part that is absolute.
func joinPaths(parts []string) string {
	joined := "."
	for i, part := range parts {
		if joined = word.Join(joined, part); i == 0 {
			joined = part
		}
	}
	return joined
}

// argument returns the argument whose index was just read. Perl and Ruby count from the first, the others from the program.
func (w *codeWalk) argument(fromFirst bool) string {
	i, err := strconv.Atoi(w.textAt(w.at - 2))
	if !fromFirst {
		i--
	}
	if err != nil || w.textAt(w.at-3) != "[" || i < 0 || i >= len(w.args) {
		return word.Unknown
	}
	return w.args[i]
}

func (w *codeWalk) environment(name string) string {
	if !w.r.surely(w.s, key{exported, name}) {
		return word.Unknown
	}
	return w.oneOf(w.r.get(w.s, key{variable, name}))
}

// oneOf returns one of the known values that the shell may hold. Like the elements of a loop, each gets a round.
func (w *codeWalk) oneOf(values []string) string {
	values = slices.DeleteFunc(slices.Clone(values), func(v string) bool { return !word.Known(v) || strings.HasPrefix(v, listMark) })
	if len(values) == 0 {
		return word.Unknown
	}
	w.longest = max(w.longest, len(values))
	return values[w.round%len(values)]
}

func (w *codeWalk) withHome(p string) string {
	if p == "~" || strings.HasPrefix(p, "~/") {
		return w.environment("HOME") + p[1:]
	}
	return p
}
