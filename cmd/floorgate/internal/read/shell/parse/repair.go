package parse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// repair rewrites the first thing that the parser reads differently from a shell, so that the next parse does
// not hide a command.
func (p Parser) repair(text string, file *syntax.File) string {
	if !containsAny(text, "\\\n", "<<", "`", "let ", "coproc") {
		return text
	}
	var first edit
	walk(file, func(n syntax.Node) {
		e, ok := p.misread(text, n)
		if p.Spend(len(e.text) / ScannedPerStep); ok && (first.to == 0 || e.from < first.from) {
			first = e
		}
	})
	return first.apply(text)
}

// An edit replaces a range of the source.
type edit struct {
	from, to int
	text     string
}

func (e edit) apply(text string) string { return text[:e.from] + e.text + text[e.to:] }

func (p Parser) misread(text string, n syntax.Node) (edit, bool) {
	switch n := n.(type) {
	case *syntax.Comment: // a backslash does not continue a comment
		if at := int(n.Hash.Offset()); strings.HasSuffix(n.Text, "\\\n") {
			i := strings.Index(text[at:], "\\\n")
			return edit{at + i, at + i + 1, " "}, i >= 0
		}
	case *syntax.Redirect:
		if from, to := int(n.Word.Pos().Offset()), int(n.Word.End().Offset()); (n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc) && len(n.Word.Parts) > 1 && to <= len(text) {
			// A quote anywhere in a delimiter counts, but the parser looks only at its end.
			if name := strings.NewReplacer(`"`, "", "'", "").Replace(text[from:to]); word.NameLength(name) == len(name) {
				return edit{from, to, "'" + name + "'"}, true
			}
		}
		if n.Hdoc != nil && !QuotedDelimiter(n.Word) {
			if e, ok := splitDollar(text, n.Hdoc.Parts); ok {
				return e, true
			}
			if e, ok := p.joinDelimiter(text, n); ok {
				return e, true
			}
			return nestedTabs(text, n)
		}
	case *syntax.CoprocClause: // the parser takes arguments with an equals sign for assignments
		if call, ok := n.Stmt.Cmd.(*syntax.CallExpr); ok && len(call.Assigns) > 0 {
			return edit{int(n.Coproc.Offset()), int(n.Coproc.Offset()) + 1, `\c`}, true
		}
	case *syntax.LetClause: // the parser does not let a backslash protect an operator
		if from, to := int(n.Pos().Offset()), int(n.End().Offset()); to <= len(text) && strings.Contains(text[from:to], `\`) {
			return edit{from, from + 1, `\l`}, true
		}
	case *syntax.DblQuoted:
		if e, ok := splitDollar(text, n.Parts); ok && !p.Zsh { // first, as it changes what the backquotes are in
			return e, true
		}
		for _, part := range n.Parts {
			if c, ok := part.(*syntax.CmdSubst); ok && c.Backquotes {
				if e, ok := p.backquoted(text, int(c.Left.Offset()), `"`); ok {
					return e, true
				}
			}
		}
	case *syntax.CmdSubst:
		if n.Backquotes {
			return p.backquoted(text, int(n.Left.Offset()), "")
		}
		if !p.Zsh {
			return closedDocument(text, n)
		}
	}
	return edit{}, false
}

// backquoted spells out backquotes that hold an escaped backslash, an empty pair or a here-document. A shell finds their end first, takes
// off one level of backslashes, and only then parses, as eval would. Besides the usual characters, a backslash protects those in also.
func (p Parser) backquoted(text string, from int, also string) (edit, bool) {
	if from >= len(text) || text[from] != '`' {
		return edit{}, false
	}
	for i := from + 1; i < len(text); i++ {
		switch inside := text[from+1 : i]; text[i] {
		case '\\':
			i++
		case '`':
			p.Spend(2 * len(inside) / ScannedPerStep)
			misleads := containsAny(inside, `\\`, "\\`\\`", "<<")
			return edit{from, i + 1, "$(eval" + quote.Args([]string{word.DropBackslashes(inside, "$`\\"+also)}) + ")"}, misleads
		}
	}
	p.spendReading(text[from:])
	return edit{}, false
}

// nestedTabs takes the leading tabs out of a document that holds another, whose end they may hide.
func nestedTabs(text string, doc *syntax.Redirect) (edit, bool) {
	from := min(int(doc.Hdoc.Pos().Offset()), len(text))
	to := max(from, min(int(doc.Hdoc.End().Offset()), len(text)))
	if body := text[from:to]; doc.Op == syntax.DashHdoc && strings.Contains(body, "<<") && strings.Contains(body, "\n\t") {
		return edit{from, to, WithoutLeadingTabs(body)}, true
	}
	return edit{}, false
}

// WithoutLeadingTabs strips each line as <<- does.
func WithoutLeadingTabs(text string) string {
	var stripped strings.Builder
	for line := range strings.Lines(text) {
		stripped.WriteString(strings.TrimLeft(line, "\t"))
	}
	return stripped.String()
}

// splitDollar finds a continuation after a dollar sign, which does not keep a shell from expanding what follows.
func splitDollar(text string, parts []syntax.WordPart) (edit, bool) {
	for _, part := range parts {
		if _, ok := part.(*syntax.Lit); ok {
			from := min(int(part.Pos().Offset()), len(text))
			if i := strings.Index(text[from:max(from, min(int(part.End().Offset())+2, len(text)))], "$\\\n"); i >= 0 {
				return edit{from + i + 1, from + i + 3, ""}, true
			}
		}
	}
	return edit{}, false
}

// closedDocument finds a delimiter with the closing parenthesis on its line, where bash ends a here-document.
func closedDocument(text string, c *syntax.CmdSubst) (edit, bool) {
	for _, st := range c.Stmts {
		for _, doc := range st.Redirs {
			if doc.Hdoc == nil {
				continue
			}
			from, to := int(doc.Word.End().Offset()), min(int(doc.Hdoc.End().Offset()), len(text))
			line := "\n" + strings.Trim(text[doc.Word.Pos().Offset():from], `'"\`) + ")"
			if i := strings.Index(text[from:max(from, to)], line); i >= 0 {
				return edit{from + i + len(line) - 1, from + i + len(line), "\n)"}, true
			}
		}
	}
	return edit{}, false
}

// joinDelimiter finds the line that ends an unquoted here-document and, if continuations split it, joins
// them as a shell does before it compares.
func (p Parser) joinDelimiter(text string, doc *syntax.Redirect) (edit, bool) {
	start := int(doc.Hdoc.Pos().Offset())
	for strings.HasSuffix(text[:start], "\n\\\n") { // the parser skips these
		start -= 2
	}
	for i := start; i <= len(text); i++ {
		if i < len(text)-1 && text[i] == '\\' {
			i++
			continue
		}
		if i < len(text) && text[i] != '\n' {
			continue
		}
		p.spendReading(text[start:i])
		line := strings.ReplaceAll(text[start:i], "\\\n", "")
		if line == doc.Word.Lit() || doc.Op == syntax.DashHdoc && strings.TrimLeft(line, "\t") == doc.Word.Lit() {
			return edit{start, i, line}, len(line) != i-start
		}
		start = i + 1
	}
	return edit{}, false
}

// QuotedDelimiter reports whether the delimiter of a here-document keeps its body from being expanded.
func QuotedDelimiter(w *syntax.Word) bool { return w.Lit() == "" || strings.Contains(w.Lit(), `\`) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
