package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// otherPart stands in a template for a part that is not a literal: the byte, its index, and the byte again.
const otherPart = "\x00"

// braces performs brace expansion, which sees only the unquoted literals of a word.
func (x *expansion) braces(parts []syntax.WordPart) [][]syntax.WordPart {
	if !slices.ContainsFunc(parts, opensBrace) {
		return [][]syntax.WordPart{parts}
	}
	var template strings.Builder
	for i, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok && !x.isGroup(lit.Value) {
			template.WriteString(lit.Value)
		} else {
			template.WriteString(otherPart + strconv.Itoa(i) + otherPart)
		}
	}
	var words [][]syntax.WordPart
	for todo := []string{template.String()}; len(todo) > 0; {
		text := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if len(words) == x.Limits.BraceWords {
			return append(words, []syntax.WordPart{&syntax.Lit{Value: spread}})
		}
		before, choices, after := x.firstBraces(text)
		if choices == nil {
			words = append(words, fill(text, parts))
		}
		for _, choice := range slices.Backward(choices) {
			todo = append(todo, before+choice+after)
			x.spendOn(text)
		}
	}
	return words
}

func opensBrace(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return ok && strings.Contains(lit.Value, "{")
}

// firstBraces finds the first pair of braces that expands.
func (x *expansion) firstBraces(text string) (before string, choices []string, after string) {
	for open := 0; open < len(text); open++ {
		switch text[open] {
		case '\\':
			open++
		case '{':
			x.spend(1 + (len(text)-open)/copiedPerStep*2)
			if choices, width := x.braceChoices(text[open:]); choices != nil {
				return text[:open], choices, text[open+width:]
			}
		}
	}
	return text, nil, ""
}

// braceChoices reads the braces at the start of text and returns their choices and width.
func (x *expansion) braceChoices(text string) (choices []string, width int) {
	for i, start, depth := 1, 1, 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			choices, start = append(choices, text[start:i]), i+1
		case c == '}' && choices == nil:
			return x.sequence(text[1:i]), i + 1
		case c == '}':
			return append(choices, text[start:i]), i + 1
		}
	}
	return nil, 0
}

// sequence lists a range of numbers or letters. A step is ignored, which lists more than the shell does.
func (x *expansion) sequence(text string) []string {
	ends := strings.SplitN(text, "..", 3)
	if len(ends) < 2 {
		return nil
	}
	show := strconv.Itoa
	from, errFrom := strconv.Atoi(ends[0])
	to, errTo := strconv.Atoi(ends[1])
	switch {
	case errFrom == nil && errTo == nil:
		if span := uint(max(from, to) - min(from, to)); span >= uint(x.Limits.BraceRange) || len(ends[0]) > 1 && ends[0][0] == '0' {
			return []string{word.Fresh}
		}
	case len(ends[0]) == 1 && len(ends[1]) == 1:
		from, to = int(ends[0][0]), int(ends[1][0])
		show = func(c int) string { return `\` + string(rune(c)) }
	default:
		return nil
	}
	var items []string
	for n := range max(from, to) - min(from, to) + 1 {
		items = append(items, show(min(from, to)+n))
	}
	return items
}

// fill turns a template back into parts. Letters that follow a bare $name lengthen the name.
func fill(template string, parts []syntax.WordPart) []syntax.WordPart {
	var filled []syntax.WordPart
	var bare *syntax.ParamExp
	for i, piece := range strings.Split(template, otherPart) {
		if i%2 == 1 {
			index, _ := strconv.Atoi(piece)
			filled = append(filled, parts[index])
			bare, _ = parts[index].(*syntax.ParamExp)
			continue
		}
		if n := word.NameLength(piece); n > 0 && bare != nil && bare.Short && bare.Param != nil && syntax.ValidName(bare.Param.Value) {
			filled[len(filled)-1] = &syntax.ParamExp{Short: true, Param: &syntax.Lit{Value: bare.Param.Value + piece[:n]}}
			piece = piece[n:]
		}
		if piece != "" {
			filled = append(filled, &syntax.Lit{Value: piece})
		}
	}
	return filled
}
