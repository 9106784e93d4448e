package candidate

import (
	"path"
	"strings"
	"unicode"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// inBash returns the shape that text looks like once quotes and escapes are removed, or the empty
// string. It does not parse, errs towards a match, and takes time in proportion to the text.
func inBash(e *edges.Edges, text string) edges.Shape { return inBashExcept(e, text, "") }

func inBashExcept(e *edges.Edges, text string, except edges.Shape) edges.Shape {
	if HasForkBomb(e, text) {
		return edges.ForkBomb
	}
	text = word.Literal(text)
	shape := scan(e, text, except)
	for level := 0; level < e.Delete.Reading.Limits.EscapeLevels && shape == "" && strings.Contains(text, `\`); level++ {
		decoded := word.Unescape(text)
		if decoded == text {
			break
		}
		text, shape = decoded, scan(e, decoded, except)
	}
	return shape
}

// HasForkBomb reports whether text holds the well-known fork bomb, however it is spaced or quoted.
func HasForkBomb(e *edges.Edges, text string) bool {
	literal := e.Intrinsic.ForkBomb.Literal
	for _, c := range literal {
		if !strings.ContainsRune(text, c) {
			return false
		}
	}
	return strings.Contains(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\\' || r == '\'' || r == '"' {
			return -1
		}
		return r
	}, text), literal)
}

// A bashCommand is what has been seen so far of one would-be command.
type bashCommand struct {
	*edges.Edges
	finder    bool     // find was named, earlier in this pipeline
	recursing []string // the recursive options of the deleter that was named last
	dd        bool
	writer    bool // tee
	redirect  bool // the next word is the target of a redirect
	verbs     edges.List
	other     otherCommand

	chmod, recursive, open, root bool
}

func scan(e *edges.Edges, text string, except edges.Shape) edges.Shape {
	s := bashCommand{Edges: e}
	for start, quoted, i := 0, false, 0; i <= len(text); i++ {
		c := byte(' ')
		if i < len(text) {
			c = text[i]
		}
		switch c {
		case '\'', '"', 0:
			quoted = true
		case '\\':
			if quoted = true; strings.HasPrefix(text[i+1:], "\n") {
				i++
			}
		case ' ', '\t', '\r', '\n', ';', '&', '|', '(', ')', '<', '>', '`', '{', '}', '[', ']', ',', '$', '!':
			w := text[start:i]
			if quoted {
				w = unquote(w)
			}
			if shape := s.word(w); shape != "" && shape != except {
				return shape
			}
			if start, quoted = i+1, false; c != ' ' {
				s.operator(text, i)
			}
		}
	}
	return ""
}

// unquote drops quotes, backslashes, the newlines that they escaped, and NUL.
func unquote(w string) string {
	const dropped = "'\"\\\n\x00"
	if w = strings.Trim(w, dropped); !strings.ContainsAny(w, dropped) {
		return w
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(dropped, r) {
			return -1
		}
		return r
	}, w)
}

// operator ends the command at a separator. One that is escaped or alone in quotes ends nothing.
func (s *bashCommand) operator(text string, i int) {
	switch c := text[i]; {
	case c == '>':
		s.redirect = true
	case !strings.ContainsRune(";&|\n", rune(c)) || s.redirect:
	case i > 0 && text[i-1] == '\\', i > 0 && i+1 < len(text) && text[i-1] == text[i+1] && strings.ContainsRune(`'"`, rune(text[i-1])):
	case c == '&' && strings.HasPrefix(text[i:], "&>"):
	default:
		*s = bashCommand{Edges: s.Edges, finder: s.finder && c == '|'}
	}
}

// word takes the next word and returns the shape that it completes.
func (s *bashCommand) word(w string) edges.Shape {
	if w == "" {
		return ""
	}
	redirect := s.redirect
	s.redirect = false
	switch {
	case getopt.Spells(w, s.recursing...), s.finder && s.Delete.Find.DeleteActions.Has(w):
		return edges.RecursiveDelete
	case s.dd && s.opensDisk(w):
		return edges.DiskCopy
	case (redirect || s.writer) && s.IsDisk(path.Clean(w)):
		return edges.DiskRedirect
	case s.verbs != nil && s.verbs.Match(strings.ToLower(w)):
		return edges.MakeFilesystem
	case s.other.completedBy(s.Edges, w):
		return s.other.shape
	case s.chmod:
		s.recursive = s.recursive || getopt.Spells(w, s.Intrinsic.Chmod.RecursiveOptions...)
		s.open = s.open || edges.WorldWritable(w)
		if s.root = s.root || path.Clean(strings.TrimRight(w, "*")) == "/"; s.recursive && s.open && s.root {
			return edges.OpenRoot
		}
	}
	for i := len(w) - 1; i >= 0; i-- {
		switch w[i] {
		case '/', '=', ':', '#', '@', '+', '%', '^':
			return s.program(strings.TrimPrefix(w[i+1:], "-")) // as in ${name:-default}
		}
	}
	return s.program(w)
}

func (s *bashCommand) opensDisk(operand string) bool {
	key, value, _ := strings.Cut(operand, "=")
	return s.Intrinsic.DD.Operands.Has(key) && s.IsDisk(path.Clean(value))
}

func (s *bashCommand) program(name string) edges.Shape {
	if !s.MayName(name) {
		return ""
	}
	name = strings.ToLower(name)
	if s.otherProgram(name) {
		return edges.RecursiveDelete
	}
	switch in, deleter := &s.Intrinsic, s.Delete.Deleter(name); {
	case deleter != nil && (s.finder || len(deleter.RecursiveOptions) == 0):
		return edges.RecursiveDelete
	case deleter != nil:
		s.recursing = deleter.RecursiveOptions
	case s.Delete.Find.Programs.Has(name):
		s.finder = true
	case in.DD.Programs.Has(name):
		s.dd = true
	case in.Redirect.Programs.Has(name):
		s.writer = true
	case in.Chmod.Programs.Has(name):
		s.chmod = true
	case in.Mkfs.Programs.Match(name):
		return edges.MakeFilesystem
	case in.Mkfs.Verbs[name] != nil:
		s.verbs = in.Mkfs.Verbs[name]
	}
	return ""
}
