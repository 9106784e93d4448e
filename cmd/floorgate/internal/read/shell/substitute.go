package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell/parse"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// substitute writes a parameter, or a command, process or arithmetic substitution.
func (x *expansion) substitute(b *builder, part syntax.WordPart, quoted bool) {
	outer := x.reader
	x.reader = outer.deeper()
	switch part := part.(type) {
	case *syntax.ParamExp:
		x.parameter(b, part, quoted)
	case *syntax.CmdSubst:
		x.result(b, x.commandOutput(part), quoted, true)
	case *syntax.ProcSubst:
		x.write(b, x.processFile(part))
	case *syntax.ArithmExp:
		x.evaluate(part)
		x.write(b, word.Fresh)
	default:
		x.write(b, word.Unknown)
	}
	x.reader = outer
}

// result writes the result of a substitution. Unquoted, bash splits and globs it, and zsh at most splits it.
func (x *expansion) result(b *builder, text string, quoted, zshSplits bool) {
	switch {
	case quoted || b.plain:
		x.write(b, text)
	case x.zsh && !zshSplits && !x.possibly(x.s, key{setting, "shwordsplit"}):
		x.flush(b, []byte(text))
	case b.whole:
		x.write(b, x.glob(text))
	case x.zsh && !x.possibly(x.s, key{setting, "shwordsplit"}): // with that it may be emulating sh
		x.split(b, text)
	default:
		x.split(b, x.glob(text))
	}
}

const defaultSeparators = " \t\n"

func (x *expansion) separators() string {
	if ifs := x.pick(key{variable, "IFS"}); ifs != unset {
		return ifs
	}
	return defaultSeparators
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (x *expansion) split(b *builder, text string) {
	separators := x.separators()
	if !word.Known(separators) || strings.Contains(text, word.Fresh) && strings.ContainsFunc(separators, isLetterOrDigit) {
		separators, text = defaultSeparators, text+x.choose("IFS", "", " "+word.Unknown)
	}
	if text == word.Unknown {
		text = spread
	}
	for {
		i := strings.IndexAny(text, separators)
		if i < 0 {
			x.flush(b, []byte(text))
			return
		}
		x.flush(b, []byte(text[:i]))
		x.spend(1)
		b.cut()
		text = text[i+1:]
	}
}

func (x *expansion) commandOutput(c *syntax.CmdSubst) string {
	r, listings, maybeEmpty := x.capturing(), x.listings, len(x.maybeEmpty)
	x.failed = false              // only the last substitution gives its status
	if c.TempFile || c.ReplyVar { // these run in the shell itself
		x.s = r.after(r.list(c.Stmts, x.s))
		return word.Unknown
	}
	r.tested = true // bash does not pass errexit on to a substitution
	stmts := x.mktempOrElse(c.Stmts)
	x.s = r.subshell(x.s, func(r reader, s state) outcome { return r.list(stmts, s) })
	if folder, ok := x.folderOrFailure(c, r.out); ok {
		return folder
	}
	text := strings.TrimRight(r.out.String(), "\n")
	if text = x.mktempOutput(c, text); strings.Contains(text, "\n"+word.Unknown) {
		text = strings.TrimRight(x.choose(c, x.union([]string{text, word.Unknown}, r.alternatives(r.out.String()))...), "\n")
	}
	switch {
	case word.IsFound(text):
		return text + "\n" + x.brokenNames(c, text)
	case c == x.alone: // if it is empty, there is no word
	case x.listings > listings:
		return x.choose(c.Left, text, word.Unknown) // a listing may be empty, and then the rest of the word is another path
	case len(x.maybeEmpty) > maybeEmpty && word.Known(text):
		return x.textOrNothing(c, text, x.maybeEmpty[maybeEmpty])
	}
	return text
}

// brokenNames returns a word for the pieces into which the shell splits the results of a search that have a space in
// their names. They are relative paths.
func (x *expansion) brokenNames(c *syntax.CmdSubst, found string) string {
	if c != x.alone || slices.ContainsFunc(strings.Fields(found), leavesFolder) {
		return word.Unknown
	}
	return "." + word.Below
}

// A consumer is the body of >(...), which is read once the command around it has written to it.
type consumer struct {
	path  string
	stmts []*syntax.Stmt
}

// processFile returns the file that stands for a process substitution.
func (x *expansion) processFile(p *syntax.ProcSubst) string {
	path := "/dev/fd/" + word.Fresh + strconv.Itoa(int(p.OpPos.Offset()))
	if p.Op == syntax.CmdOut {
		x.consumers = append(x.consumers, consumer{path, p.Stmts})
		return path
	}
	r := x.capturing()
	r.forks++
	x.s = r.subshell(x.s, func(r reader, s state) outcome { return r.list(p.Stmts, s) })
	x.noteFile(key{file, path})
	x.s = x.s.with(key{file, path}, r.out.String()+"\n")
	return path
}

// reexpand expands text that the shell expands a second time, or that the parser left unread.
func (x *expansion) reexpand(text string) string {
	if !strings.ContainsAny(text, "$`") {
		return text
	}
	outer := x.reader
	defer func() { x.reader = outer }()
	if x.depth++; x.depth > x.Edges.ReparseDepth {
		x.unreadable(effect.TooDeep, text, x.s)
		return word.Unknown
	}
	const end = " \nEND" + parse.CarriageReturn // as a here-document, the text gets the repairs that any source does
	document := ": <<" + end[2:] + "\n" + strings.ReplaceAll(text, "$\\\n", "$") + end
	stmts, cause := x.parse(document)
	if cause != 0 || len(stmts) != 1 {
		x.unreadable(effect.Unparseable, document, x.s)
		x.unreadable(effect.Unparseable, x.source, x.s) // the parser may have cut the text short
		return word.Unknown
	}
	// This tree is new on each call, so its choices cannot be remembered by the expansion around it.
	var values []string
	x.source = document
	x.s = x.expand(x.s, func(inner *expansion) {
		b := builder{whole: true, plain: true}
		inner.quoted(&b, stmts[0].Redirs[0].Hdoc.Parts, "")
		values = x.union(values, []string{strings.TrimSuffix(string(b.text), end[:2])})
	})
	return x.choose(document, values...)
}

// prompt expands text as a prompt, whose escapes are decoded first.
func (x *expansion) prompt(text string) {
	for _, reading := range slices.Compact([]string{text, word.Unescape(text)}) {
		x.reexpand(reading)
	}
}

// hiddenProcess reads a process substitution that the parser kept as a literal.
func (x *expansion) hiddenProcess(text string) {
	if !strings.Contains(text, "<(") && !strings.Contains(text, ">(") {
		return
	}
	// A later one may stand beside the first or inside it.
	first := strings.Index(strings.ReplaceAll(text, ">(", "<("), "<(")
	for _, reading := range slices.Compact([]string{text[:first] + "$" + text[first+1:], strings.NewReplacer("<(", "$(", ">(", "$(").Replace(text)}) {
		x.reexpand(reading)
	}
}

// subscript reads the substitutions that run when a value is taken as a name with an index.
func (x *expansion) subscript(value string) {
	if i := strings.IndexByte(word.Literal(value), '['); i >= 0 {
		x.reexpand(value[i:])
	}
}

// evaluate reads arithmetic or a test for the substitutions that it runs and the variables that it sets.
func (x *expansion) evaluate(root syntax.Node) {
	type item struct {
		node    syntax.Node
		numeric bool
	}
	for stack := []item{{root, true}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		x.spend(1)
		switch n := top.node.(type) {
		case *syntax.Word:
			x.operand(n, top.numeric)
			continue
		case *syntax.BinaryArithm:
			if op := n.Op.String(); strings.HasSuffix(op, "=") && op != "==" && op != "!=" && op != "<=" && op != ">=" {
				x.setNumber(n.X)
			}
		case *syntax.UnaryArithm:
			if n.Op == syntax.Inc || n.Op == syntax.Dec {
				x.setNumber(n.X)
			}
		case *syntax.TestClause:
			top.numeric = false
		case *syntax.BinaryTest:
			top.numeric = strings.HasPrefix(n.Op.String(), "-")
		case *syntax.UnaryTest:
			top.numeric = n.Op == syntax.TsVarSet
		}
		syntax.Walk(top.node, func(n syntax.Node) bool {
			if n != nil && n != top.node {
				stack = append(stack, item{n, top.numeric})
			}
			return n == top.node
		})
	}
}

// operand expands one word of arithmetic or of a test. As a number, a name stands for its value.
func (x *expansion) operand(w *syntax.Word, numeric bool) {
	value := x.text(w)
	if !numeric {
		return
	}
	x.reexpand(value)
	for _, part := range w.Parts {
		if quoted, ok := part.(*syntax.SglQuoted); ok && len(w.Parts) > 1 { // in arithmetic the quotes may belong to a substitution
			x.reexpand(quoted.Value)
		}
	}
	if syntax.ValidName(value) {
		for _, v := range x.get(x.s, key{variable, value}) {
			x.subscript(v)
		}
	}
}

func (x *expansion) setNumber(target syntax.ArithmExpr) {
	w, ok := target.(*syntax.Word)
	if !ok {
		return
	}
	if p, ok := w.Parts[0].(*syntax.ParamExp); ok && p.Param != nil {
		x.s = x.assign(x.s, p.Param.Value, word.Unknown)
		return
	}
	x.operand(w, true)
	x.s = x.assign(x.s, w.Lit(), word.Fresh)
}
