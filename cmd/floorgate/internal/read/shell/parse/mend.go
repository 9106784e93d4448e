package parse

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Mend takes the faults out of text, one at a time, and returns the statements of what is left.
func (p Parser) Mend(text string) []*syntax.Stmt {
	a := p.attempt(text)
	for n := 0; a.left >= 0 && n < p.Limits.Faults; n++ {
		if next, ok := p.blameOpener(a); ok {
			a = next
		} else {
			a = p.attempt(a.withoutFault())
		}
	}
	return a.stmts
}

// An attempt is a text with what the parser made of it.
type attempt struct {
	text  string
	stmts []*syntax.Stmt
	left  int  // bytes from the fault onwards, or -1 without one
	apart bool // the fault is a missing separator
}

func (a attempt) fault() int { return len(a.text) - a.left }

func (p Parser) attempt(text string) attempt {
	p.spendReading(text) // the parser may stop early, but the whole text was rewritten and searched
	stmts, text, err := p.parseRepaired(text)
	a := attempt{text: text, stmts: stmts, left: -1}
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		a.left, a.apart = max(0, len(text)-int(e.Pos.Offset())), strings.Contains(e.Text, "must be separated")
	} else if e, ok := errors.AsType[syntax.LangError](err); ok {
		a.left = max(0, len(text)-int(e.Pos.Offset()))
	}
	return a
}

// openers start what the parser is stricter about than a shell. Each has a spelling that it reads as plain words
// or subshells, and backquotes become a payload.
var openers = [...]struct{ text, plain string }{
	{"::=", ":+}${!_:="}, // the forced assignment of zsh becomes one to any variable
	{"((", "( ("}, {"${", word.Unknown + "{"}, {"$[", word.Unknown + "["}, {text: "`"}, {"coproc ", ""},
	{"let ", `\let `}, {"declare ", `\declare `}, {"typeset ", `\typeset `},
	{"export ", `\export `}, {"local ", `\local `}, {"readonly ", `\readonly `},
}

// blameOpener looks for an opener before the fault whose plain spelling lets the parser get further.
func (p Parser) blameOpener(a attempt) (attempt, bool) {
	for _, opener := range openers {
		end := min(a.fault()+1+len(opener.text), len(a.text))
		for range p.Limits.FaultCauses {
			at := strings.LastIndex(a.text[:end], opener.text)
			if at < 0 {
				break
			}
			end = at + len(opener.text) - 1
			change := edit{at, at + len(opener.text), opener.plain}
			switch opener.text {
			case "`":
				if change, _ = p.backquoted(a.text, at, ""); strings.HasSuffix(a.text[:at], `\`) {
					continue
				}
			case "((":
				change.from = len(strings.TrimRight(a.text[:at], "("))
				change.text = strings.Repeat("( ", change.to-change.from)
				if closesArithmetic(a.text[at:max(at, a.fault())]) {
					continue
				}
			}
			// Subshells may hold a fault of their own, ahead of the one that arithmetic had.
			if next := p.attempt(change.apply(a.text)); next.left < a.left || opener.text == "((" && next.left != a.left {
				return next, true
			}
		}
	}
	return attempt{}, false
}

func closesArithmetic(text string) bool {
	inside, _, closed := strings.Cut(text, "))")
	return closed && strings.Count(inside, "(") == strings.Count(inside, ")")+2
}

// withoutFault puts a new line in the place of the token at fault, unless there is a closer spelling.
func (a attempt) withoutFault() string {
	before, rest := a.text[:a.fault()], a.text[a.fault():]
	switch short := max(strings.LastIndex(before, "if [["), strings.LastIndex(before, "if ((")); {
	case a.apart && short >= 0: // zsh needs no "then" after these
		return before[:short] + before[short+len("if "):] + "&& " + rest
	case a.apart || rest == "":
		return before + "\n" + rest
	case rest[0] == '=': // the parser stumbles over one in an array
		return before + `\` + rest
	case strings.HasPrefix(rest, "case ") && strings.Contains(rest, ";; }"): // zsh allows braces
		return before + strings.Replace(strings.Replace(rest, " {", " in", 1), ";; }", ";; esac", 1)
	case strings.HasPrefix(rest, "()"): // zsh allows several names
		start := commandStart(before)
		return before[:start] + " function " + before[start:] + rest[2:]
	}
	return before + "\n" + rest[max(1, strings.IndexAny(rest+" ", " \t\n;&|()<>`'\"")):]
}

// commandStart returns where the last simple command of text begins.
func commandStart(text string) int {
	rest := text[strings.LastIndexAny(text, ";&|(){`\n")+1:]
	for {
		first, after, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
		if !(edges.List{"!", "do", "elif", "else", "if", "then", "time", "until", "while"}).Has(first) {
			return len(text) - len(rest)
		}
		rest = after
	}
}
