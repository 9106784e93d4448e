package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// parameter writes a parameter expansion.
func (x *expansion) parameter(b *builder, p *syntax.ParamExp, quoted bool) {
	value := x.lookup(p)
	x.spendOn(value)
	if p.Exp != nil && x.conditional(b, p, value, quoted) {
		return
	}
	many := strings.HasPrefix(value, listMark) && value != unset && value != absent
	values := []string{x.scalar(value)}
	if many {
		values = elements(value)
	}
	values = x.transform(p, values, many)
	if many && (b.whole || quoted && joinsList(p, x.zsh)) {
		separators := x.separators()
		values = []string{strings.Join(values, separators[:min(1, len(separators))])}
	}
	for i, v := range values {
		if i > 0 {
			b.cut()
		}
		if p.GlobSubst == syntax.OptOn {
			v = x.glob(v)
		}
		x.result(b, v, quoted && p.Split != syntax.OptOn, p.Split == syntax.OptOn)
	}
}

// joinsList reports whether a quoted list is one word, as "$*" is.
func joinsList(p *syntax.ParamExp, zsh bool) bool {
	if p.Index != nil {
		return indexText(p) == "*"
	}
	return p.Param.Value == "*" || zsh && p.Param.Value != "@"
}

func indexText(p *syntax.ParamExp) string {
	if w, ok := p.Index.(*syntax.Word); ok {
		return w.Lit()
	}
	return ""
}

// scalar returns a value as one string.
func (x *expansion) scalar(value string) string {
	switch {
	case value == absent:
		return word.Unknown
	case strings.HasPrefix(value, listMark):
		return strings.Join(elements(value), " ")
	}
	return value
}

// lookup returns the value that the operator of p works on: a string, a list, unset or absent.
func (x *expansion) lookup(p *syntax.ParamExp) string {
	if p.Param == nil {
		if p.NestedParam != nil {
			x.reflags(p, x.text(&syntax.Word{Parts: []syntax.WordPart{p.NestedParam}}))
		}
		if p.Exp != nil && p.Flags != nil {
			x.reflags(p, x.text(p.Exp.Word))
		}
		return word.Unknown
	}
	value := x.named(p.Param.Value)
	switch index := indexText(p); {
	case index == "@" || index == "*":
		value = listOf(elements(value)...)
	case p.Index != nil:
		x.evaluate(p.Index)
		value = x.element(p, value)
	case !x.zsh && syntax.ValidName(p.Param.Value) && value != absent && strings.HasPrefix(value, listMark):
		value = x.nth(p, elements(value), 0)
	}
	for _, index := range p.Subscripts {
		x.evaluate(index)
		value = word.Unknown
	}
	if p.Excl && p.Names == 0 && p.Index == nil {
		x.subscript(value)
		if syntax.ValidName(value) {
			return x.named(value)
		}
	}
	if x.reflags(p, value); p.Excl || p.Flags != nil {
		return word.Unknown
	}
	return value
}

// reflags reads the text that the e flag of zsh expands again.
func (x *expansion) reflags(p *syntax.ParamExp, value string) {
	if p.Flags != nil && strings.Contains(p.Flags.Value, "e") {
		x.reexpand(x.scalar(value))
	}
}

func (x *expansion) named(name string) string {
	switch n, err := strconv.Atoi(name); {
	case name == "@" || name == "*" || name == "argv" && x.zsh:
		return listOf(x.pickList(positional)...)
	case name == "#" && x.scripts.reading:
		return countOf(x.pickList(positional))
	case name == "?" && x.mktempFails && x.pick(exitStatus) != "":
		status := x.pick(exitStatus)
		x.s = x.s.with(exitStatus, "")
		return status
	case name == "#" || name == "$" || name == "?" || name == "!":
		return word.Fresh
	case err == nil && n > 0:
		return x.nth(n, x.pickList(positional), n-1)
	}
	value := x.pick(key{variable, name})
	x.spend(strings.Count(value, listMark) / 4)
	return value
}

// element indexes a value. Zsh counts from one, and indexes a string by character.
func (x *expansion) element(p *syntax.ParamExp, value string) string {
	items := elements(value)
	n, err := strconv.Atoi(indexText(p))
	switch {
	case x.zsh && !strings.HasPrefix(value, listMark):
		return word.Unknown
	case (err != nil || n < 0 || x.zsh && x.possibly(x.s, key{setting, "shwordsplit"})) && len(items) > 0:
		return x.choose(p, items...)
	case x.zsh:
		n--
	}
	return x.nth(p, items, n)
}

// nth returns an item of a list. From a glob or a spread onwards, positions are not known.
func (x *expansion) nth(of any, items []string, n int) string {
	loose := slices.IndexFunc(items, isLoose)
	switch {
	case loose >= 0 && loose <= n:
		return x.choose(of, items[loose:min(n+1, len(items))]...)
	case n < 0 || n >= len(items):
		return unset
	}
	return items[n]
}

// conditional handles the operators that choose between the value and a word. It reports whether it wrote
// the result.
func (x *expansion) conditional(b *builder, p *syntax.ParamExp, value string, quoted bool) bool {
	op := p.Exp.Op.String()
	if !strings.ContainsAny(op, "-=+?") {
		return false
	}
	missing := value == unset || value == absent || value == listMark || value == "" && op[0] == ':'
	if strings.Trim(value, word.Unknown+listMark) == "" && !word.Known(value) {
		missing = x.choose(p, "", on) == on
	}
	op = strings.TrimPrefix(op, ":")
	switch {
	case op == "?" || missing == (op == "+"): // the word is not the result, but it is read all the same
		x.text(p.Exp.Word)
		if op == "?" && missing {
			x.process.exit(x.reader, x.s)
			x.write(b, word.Unknown) // the command does not run
			x.s.dead = x.s.dead || x.mktempFails
		} else if op == "+" && quoted {
			x.write(b, "")
		}
		return missing || op == "+"
	case op == "=" && p.Param != nil:
		value = x.text(p.Exp.Word)
		if p.Excl || p.Flags != nil {
			x.s = x.assign(x.s, word.Unknown, value)
		}
		x.s = x.assign(x.s, p.Param.Value, value)
		x.result(b, value, quoted, false)
	case p.Exp.Word == nil:
		x.result(b, "", quoted, false)
	case quoted:
		x.quoted(b, p.Exp.Word.Parts, `"}`)
	default:
		if x.unquoted(b, p.Exp.Word.Parts); !b.whole && x.separators() != defaultSeparators {
			x.write(b, x.choose(p.Exp, "", word.Unknown)) // the word may be split anywhere
		}
	}
	return true
}

// withModifiers attaches the modifiers that zsh reads after a bare $name, which the parser leaves in the
// literal that follows.
func (x *expansion) withModifiers(parts []syntax.WordPart) []syntax.WordPart {
	for i := 1; x.zsh && i < len(parts); i++ {
		p, isParam := parts[i-1].(*syntax.ParamExp)
		lit, isLit := parts[i].(*syntax.Lit)
		if !isParam || !isLit || !p.Short || !startsModifier(lit.Value) {
			continue
		}
		modified, rest := *p, lit.Value
		for ; startsModifier(rest); rest = rest[2:] {
			modified.Modifiers = append(slices.Clip(modified.Modifiers), &syntax.Lit{Value: rest[1:2]})
		}
		x.spend(len(parts))
		parts = slices.Clone(parts)
		parts[i-1], parts[i] = &modified, &syntax.Lit{Value: rest}
	}
	return parts
}

func startsModifier(text string) bool {
	return len(text) > 1 && text[0] == ':' && strings.Contains("aAehlPrtu", text[1:2])
}
