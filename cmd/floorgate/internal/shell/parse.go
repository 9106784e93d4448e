package shell

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// carriageReturn stands in for CR while parsing. Shells take CR as part of a word, the parser as a space.
	carriageReturn = "\x19"

	maxFrames  = 2000 // of the Go stack while parsing
	maxRepairs = 16
)

var errTooDeep = errors.New("nested too deeply")

// source feeds the parser and stops it before it overflows the stack, which no recover could catch. The
// parser reads 1 KiB at a time, so its depth is checked that often.
type source struct {
	*analyzer
	rest    string
	started bool
}

func (s *source) Read(p []byte) (int, error) {
	var pc [1]uintptr
	if s.started && s.rest != "" && runtime.Callers(maxFrames, pc[:]) > 0 {
		return 0, errTooDeep
	}
	n, err := strings.NewReader(s.rest).Read(p)
	s.spendOn(s.rest[:n])
	s.rest, s.started = s.rest[n:], true
	return n, err
}

func (r reader) parser() *syntax.Parser {
	if r.zsh {
		return syntax.NewParser(syntax.Variant(syntax.LangZsh), syntax.KeepComments(true))
	}
	return syntax.NewParser(syntax.KeepComments(true))
}

// parse returns the statements of text. With a cause, they are those before the fault.
func (r reader) parse(text string) ([]*syntax.Stmt, Cause) {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r", carriageReturn), "\uFFFD")
	for range maxRepairs {
		file, err := r.parser().Parse(&source{analyzer: r.analyzer, rest: text}, "")
		if errors.Is(err, errTooDeep) {
			return nil, TooComplex
		}
		if repaired := r.repair(text, file); repaired != text {
			text = repaired
			continue
		}
		if err != nil {
			return file.Stmts, Unparseable
		}
		return file.Stmts, 0
	}
	return nil, TooComplex
}

// repair rewrites the first line continuation that the parser reads differently from a shell, so that the
// next parse does not hide the command after it.
func (r reader) repair(text string, file *syntax.File) string {
	if !strings.Contains(text, "\\\n") {
		return text
	}
	first, repaired := len(text), text
	r.walk(file, func(n syntax.Node) {
		switch n := n.(type) {
		case *syntax.Comment:
			// A backslash does not continue a comment.
			if at := int(n.Hash.Offset()); at < first && strings.HasSuffix(n.Text, "\\\n") {
				first, repaired = at, text[:at]+strings.Replace(text[at:], "\\\n", " \n", 1)
			}
		case *syntax.Redirect:
			if n.Hdoc == nil || quotedDelimiter(n.Word) {
				return
			}
			if at := int(n.Hdoc.Pos().Offset()); at < first {
				if rest, ok := r.joinDelimiter(text[at:], n); ok {
					first, repaired = at, text[:at]+rest
				}
			}
		}
	})
	return repaired
}

// joinDelimiter finds the line that ends an unquoted here-document and, if continuations split it, joins
// them as a shell does before it compares.
func (r reader) joinDelimiter(body string, doc *syntax.Redirect) (string, bool) {
	for start, i := 0, 0; i <= len(body); i++ {
		if i < len(body)-1 && body[i] == '\\' {
			i++
			continue
		}
		if i < len(body) && body[i] != '\n' {
			continue
		}
		r.spendOn(body[start:i])
		line := strings.ReplaceAll(body[start:i], "\\\n", "")
		if line == doc.Word.Lit() || doc.Op == syntax.DashHdoc && strings.TrimLeft(line, "\t") == doc.Word.Lit() {
			return body[:start] + line + body[i:], len(line) != i-start
		}
		start = i + 1
	}
	return "", false
}

func quotedDelimiter(w *syntax.Word) bool { return w.Lit() == "" || strings.Contains(w.Lit(), `\`) }

// walk visits every node below root. Chains of operators nest without bound in the tree, so it keeps its
// own stack and lets [syntax.Walk] go only one level down at a time.
func (r reader) walk(root syntax.Node, visit func(syntax.Node)) {
	for stack := []syntax.Node{root}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		r.spend(1)
		visit(top)
		syntax.Walk(top, func(n syntax.Node) bool {
			if n != nil && n != top {
				stack = append(stack, n)
			}
			return n == top
		})
	}
}
