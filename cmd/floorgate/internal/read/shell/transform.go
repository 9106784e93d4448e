package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// transform applies the operator of p to each value. Whatever is not modelled gives an unknown.
func (x *expansion) transform(p *syntax.ParamExp, values []string, many bool) []string {
	var change func(string) string
	switch {
	case p.Length || p.IsSet || p.Width:
		return []string{word.Fresh}
	case p.Slice != nil:
		return x.slice(p, values, many)
	case p.Repl != nil:
		pattern, with := x.pattern(p.Repl.Orig), x.text(p.Repl.With)
		change = func(v string) string { return x.replace(v, pattern, with, p.Repl.All) }
	case len(p.Modifiers) > 0:
		change = func(v string) string { return x.modify(v, p.Modifiers) }
	case p.Exp != nil && !strings.ContainsAny(p.Exp.Op.String(), "-=+?"):
		operand := x.pattern(p.Exp.Word)
		change = func(v string) string { return x.operate(p.Exp.Op, v, operand) }
	default:
		return values
	}
	for i, v := range values {
		values[i] = change(v)
	}
	return values
}

func (x *expansion) operate(op syntax.ParExpOperator, value, operand string) string {
	switch op {
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		return x.trim(op, value, operand)
	case syntax.OtherParamOps:
		if operand == "P" {
			x.prompt(value)
		}
	case syntax.UpperAll:
		if operand == "" {
			return strings.ToUpper(value)
		}
	case syntax.LowerAll:
		if operand == "" {
			return strings.ToLower(value)
		}
	}
	return word.Unknown
}

// trim removes a prefix or suffix. From a value with marks it removes only text that is plainly there.
func (x *expansion) trim(op syntax.ParExpOperator, value, pattern string) string {
	if !word.Known(pattern) || !word.Exact(value) && !word.Exact(pattern) {
		return word.Unknown
	}
	suffix := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	for n := range len(value) + 1 {
		x.spend(1 + len(value)*len(pattern)/scannedPerStep)
		if op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix {
			n = len(value) - n
		}
		if suffix && word.Match(pattern, value[len(value)-n:]) {
			return stillNarrow(value[:len(value)-n], value[len(value)-n:])
		}
		if !suffix && word.Match(pattern, value[:n]) {
			return value[n:]
		}
	}
	return exactly(value, value)
}

// stillNarrow returns what is left of a word once a suffix is cut. What is left of *.zip does not match everything.
func stillNarrow(left, suffix string) string {
	if dir, name := path.Split(left); name == word.Star && suffix != "" && suffix[0] != '/' {
		return dir + word.One + word.Star
	}
	return left
}

// exactly returns result if it was computed from a value without marks, and otherwise an unknown.
func exactly(value, result string) string {
	if word.Exact(value) {
		return result
	}
	return word.Unknown
}

func (x *expansion) replace(value, pattern, with string, all bool) string {
	if pattern == "" || strings.ContainsAny(pattern[:1], "#%") || strings.Contains(with, "&") ||
		strings.Count(value, pattern)*len(with) > x.Limits.ReplacedBytes {
		return word.Unknown
	}
	if all {
		return exactly(value+pattern, strings.ReplaceAll(value, pattern, with))
	}
	return exactly(value+pattern, strings.Replace(value, pattern, with, 1))
}

func (x *expansion) slice(p *syntax.ParamExp, values []string, many bool) []string {
	from, fromKnown := x.count(p.Slice.Offset, 0)
	length, lengthKnown := x.count(p.Slice.Length, x.Limits.ReplacedBytes)
	whole := strings.Join(values, "")
	if many && p.Index == nil { // the positional parameters start at one
		values = append([]string{word.Unknown}, values...)
	}
	switch skipped := values[:min(from, len(values))]; {
	case many && fromKnown && p.Slice.Length == nil && !slices.ContainsFunc(skipped, isLoose):
	case !fromKnown || !lengthKnown || !word.Exact(whole) || strings.ContainsFunc(whole, func(r rune) bool { return r > '~' }):
		return []string{spread}
	case !many:
		return []string{whole[min(from, len(whole)):min(from+length, len(whole))]}
	}
	return values[min(from, len(values)):min(from+length, len(values))]
}

// count reads arithmetic that is a plain small number.
func (x *expansion) count(expr syntax.ArithmExpr, otherwise int) (int, bool) {
	if expr == nil {
		return otherwise, true
	}
	x.evaluate(expr)
	if w, ok := expr.(*syntax.Word); ok {
		n, err := strconv.ParseUint(w.Lit(), 0, 16)
		return int(n), err == nil
	}
	return 0, false
}

// modify applies the modifiers of zsh.
func (x *expansion) modify(value string, modifiers []*syntax.Lit) string {
	for _, m := range modifiers {
		switch m.Value {
		case "h":
			value = dirname(value)
		case "t":
			value = exactly(value, path.Base(value))
		case "a":
			value = logical(x.pick(directory), value)
		case "A", "P":
			value = word.Join(x.pick(directory), value) + "/" + word.Physical
		default:
			return word.Unknown
		}
	}
	return value
}

// dirname is the program of that name. It leaves ".." alone, as that program does.
func dirname(w string) string {
	trimmed := strings.TrimRight(w, "/")
	slash := strings.LastIndexByte(trimmed, '/')
	switch last := trimmed[slash+1:]; {
	case !word.Known(last):
		return word.Unknown
	case last == word.Physical:
		return trimmed + "/.."
	case word.IsFound(last):
		return trimmed
	case slash < 0 && !strings.HasPrefix(w, "/"):
		return "."
	}
	if parent := strings.TrimRight(trimmed[:slash+1], "/"); parent != "" {
		return parent
	}
	return "/"
}
