package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell/parse"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A redirection is the effect of a statement's redirects.
type redirection struct {
	s       state
	inputs  []key
	outputs []output
	mayFail bool // a redirect may fail, and then the command does not run
	aside   bool // standard output goes to another descriptor
}

type output struct {
	targets []string
	appends bool
	main    bool // it receives standard output
}

// redirected reads a command with its redirects.
func (r reader) redirected(st *syntax.Stmt, s state) outcome {
	waiting := len(r.consumers)
	d := redirection{s: s}
	for _, redirect := range st.Redirs {
		r.redirect(&d, redirect)
	}
	inner := r
	if d.aside || slices.ContainsFunc(d.outputs, func(o output) bool { return o.main }) {
		inner = r.capturing()
	}
	o := inner.command(st.Cmd, d.s)
	if st.Cmd == nil && slices.Contains(d.inputs, stdin) {
		inner.emit(r.get(d.s, stdin)...)
	}
	if d.aside { // the descriptor may lead anywhere
		r.noteData(inner.out.String())
		r.conditionally().emit(inner.out.String())
	}
	lasting := isBareExec(st.Cmd)
	if len(st.Redirs) > 0 && !lasting {
		o = r.restore(o, s, d.inputs...)
		if d.mayFail {
			o.failed = r.join(o.failed, s)
		}
	}
	for _, out := range d.outputs {
		text := word.Unknown
		if out.main && !lasting {
			text = inner.out.String()
			r.noteData(text) // as a whole, since each piece alone may look harmless
		}
		o = o.each(func(after state) state { return r.store(after, r.paths(s, out.targets...), text, out.appends) })
		if out.main && text != "" && (r.zsh && r.out != nil && r.forks > 0 || slices.ContainsFunc(out.targets, r.isDescriptor)) {
			r.conditionally().emit(text) // zsh feeds a pipe as well as the file
		}
	}
	r.consume(waiting, r.after(o))
	return o
}

// consume reads the bodies of the output process substitutions that were opened after the first n.
func (r reader) consume(n int, s state) {
	consumers := slices.Clone(r.consumers[n:])
	r.consumers = r.consumers[:n]
	r.forks++
	for _, c := range consumers {
		r.subshell(s.with(stdin, r.contents(c.path, s)...), func(r reader, s state) outcome { return r.list(c.stmts, s) })
	}
}

func (r reader) redirect(d *redirection, redirect *syntax.Redirect) {
	var operands []string
	d.s = r.expand(d.s, func(x *expansion) { operands = append(operands, x.redirectOperand(redirect)...) })
	number := ""
	if redirect.N != nil {
		if number = redirect.N.Value; strings.HasPrefix(number, "{") {
			d.s = r.assign(d.s, strings.Trim(number, "{}"), word.Unknown)
		}
	}
	op := redirect.Op
	if op == syntax.DplOut && number == "0" {
		op = syntax.DplIn // both copy a descriptor
	}
	switch op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		d.feed(number, operands)
	case syntax.RdrIn, syntax.DplIn:
		var texts []string
		for _, name := range operands {
			if op == syntax.DplIn {
				name = "/dev/fd/" + strings.TrimSuffix(name, "-") // the dash closes the original
			}
			texts = r.union(texts, r.contents(name, d.s))
			d.mayFail = d.mayFail || !strings.HasPrefix(name, "/dev/")
		}
		d.feed(number, texts)
	default:
		main := number == "1" || number == "" && redirect.Op != syntax.RdrInOut
		if redirect.Op == syntax.DplOut && len(operands) == 1 && strings.Trim(operands[0], "0123456789-") == "" {
			d.aside = d.aside || main
			return
		}
		if op == syntax.RdrInOut && len(operands) == 1 {
			d.feed(number, r.contents(operands[0], d.s))
		}
		for _, target := range operands {
			r.result.Writes = append(r.result.Writes, effect.Write{Site: r.site(d.s, target), Target: target})
			d.mayFail = d.mayFail || !strings.HasPrefix(target, "/dev/")
		}
		if !slices.Equal(operands, []string{"/dev/null"}) || main {
			d.outputs = append(d.outputs, output{operands, strings.Contains(redirect.Op.String(), ">>"), main})
		}
	}
}

func (d *redirection) feed(number string, texts []string) {
	k := stdin
	if number != "" {
		k.name = number
	}
	if len(texts) == 0 {
		texts = unknownValue
	}
	d.s, d.inputs = d.s.with(k, texts...), append(d.inputs, k)
}

// redirectOperand returns the text of a here-document or here-string, or else the files that are named.
func (x *expansion) redirectOperand(redirect *syntax.Redirect) []string {
	switch {
	case redirect.Op == syntax.WordHdoc:
		return []string{x.text(redirect.Word) + "\n"}
	case redirect.Op != syntax.Hdoc && redirect.Op != syntax.DashHdoc:
		return x.fields([]*syntax.Word{redirect.Word})
	case redirect.Hdoc == nil:
		return emptyValue
	}
	b := builder{whole: true, plain: true}
	if parse.QuotedDelimiter(redirect.Word) {
		x.write(&b, redirect.Hdoc.Lit())
	} else {
		x.quoted(&b, redirect.Hdoc.Parts, "")
	}
	text := string(b.text)
	if redirect.Op == syntax.DashHdoc {
		text = parse.WithoutLeadingTabs(text)
	}
	x.noteData(text)
	return []string{text}
}
