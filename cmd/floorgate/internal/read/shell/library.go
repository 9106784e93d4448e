package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A codeWalk goes through inline code from top to bottom, whatever its control flow, and looks for the language's own
// recursive deletes.
type codeWalk struct {
	r         reader
	s         state
	code      *code
	tokens    []token
	at        int
	depth     int // expressions entered
	args      []string
	variables map[string]string
	aliases   map[string]bool // other names for a function that deletes
}

// namesLibraryDelete reports whether text holds the name of a function that deletes a tree.
func (r reader) namesLibraryDelete(text string) bool {
	if !containsAny(text, "rm", "remove", "Sync") { // so that most code needs no table
		return false
	}
	known := r.deleterOptions()
	return containsAny(text, known.LibraryCalls...) || strings.Contains(text, "recursive") && containsAny(text, known.LibraryCallsIfRecursive...)
}

// libraryDeletes records the recursive deletes that code does by itself. Args are the arguments that it gets.
func (r reader) libraryDeletes(program, text string, args []string, s state) {
	if r.spendOn(text); r.InlineCode.Awk.Has(program) || !r.namesLibraryDelete(text) {
		return
	}
	c := &code{analyzer: r.analyzer, language: language(program), verbatim: true}
	w := codeWalk{r: r, s: s, code: c, tokens: c.tokens(text), args: args, variables: map[string]string{}, aliases: map[string]bool{}}
	for i, t := range w.tokens {
		if w.at = i + 1; t.isName {
			w.name(i, program)
		}
	}
}

func (c *code) tokens(text string) (tokens []token) {
	for c.text, c.last = text, ""; c.text != ""; {
		tokens = append(tokens, c.next())
	}
	return tokens
}

// textAt returns the name or the punctuation at an index. A string is neither.
func (w *codeWalk) textAt(i int) string {
	switch {
	case i < 0 || i >= len(w.tokens):
		return ""
	case w.tokens[i].isString:
		return `"`
	}
	return w.tokens[i].text
}

// name reads what the name at an index starts.
func (w *codeWalk) name(i int, program string) {
	name, next, known := w.textAt(i), w.textAt(i+1), w.r.deleterOptions()
	switch deletes := known.LibraryCalls.Has(name) || w.aliases[name]; {
	case deletes && next == "as":
		w.aliases[w.textAt(i+2)] = true
	case deletes, known.LibraryCallsIfRecursive.Has(name) && w.code.isJavaScript() && w.saysRecursive():
		for _, target := range w.targets(i) {
			w.r.record(effect.Delete{Target: target, By: program, InCode: true}, w.s)
		}
	case name == "chdir":
		w.s = w.r.within(w.s, cmp.Or(append(w.arguments(), word.Unknown)...))
	case next == "=" && !strings.Contains("=~>", w.textAt(i+2)) && !w.isKeyword(i):
		w.at++
		w.variables[name] = w.wholeExpression()
	case w.rebinds(i):
		delete(w.variables, name)
	}
}

// isKeyword reports whether the name at an index is that of an argument or of a field.
func (w *codeWalk) isKeyword(i int) bool {
	for i--; w.textAt(i) == "\n"; {
		i--
	}
	return edges.Words("( , .").Has(w.textAt(i))
}

// rebinds reports whether the name at an index gets a value that is not followed, as in a loop or by +=.
func (w *codeWalk) rebinds(i int) bool {
	next := w.textAt(i + 1)
	return edges.Words("for as my |").Has(w.textAt(i-1)) || edges.Words("for foreach my").Has(w.textAt(i-2)) || next == "in" || next == "of" ||
		next == "=" && w.textAt(i+2) == ">" || edges.Words("+ / . <").Has(next) && edges.Words("= <").Has(w.textAt(i+2))
}

// saysRecursive reports whether the call that starts here turns the option recursive on.
func (w *codeWalk) saysRecursive() bool {
	end := w.closing(w.at)
	for i := w.at; i < end; i++ {
		if w.tokens[i].text == "recursive" {
			return w.textAt(i+2) != "false"
		}
	}
	return false
}

// closing returns the index of the bracket that closes the one at an index, or that index if there is none nearby.
func (w *codeWalk) closing(open int) int {
	for i, depth := open, 0; i < min(len(w.tokens), open+w.r.Limits.CallTokens); i++ {
		switch w.r.spend(i % 2); w.textAt(i) {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return i
		}
	}
	return open
}

// targets returns what the delete whose name is at an index is given. Perl takes any number of them.
func (w *codeWalk) targets(i int) (targets []string) {
	args := w.arguments()
	if len(args) == 0 && w.code.isRuby() && w.textAt(i-1) == "." {
		args = []string{w.receiver(i - 1)}
	}
	if !w.code.isPerl() {
		args = args[:min(1, len(args))]
	}
	for _, arg := range args {
		targets = append(targets, elements(arg)...)
	}
	return slices.DeleteFunc(targets, func(target string) bool { return target == "" })
}

// receiver returns the value of the statement that ends at the dot with this index.
func (w *codeWalk) receiver(dot int) string {
	start := dot
	for start > max(0, dot-w.r.Limits.CallTokens) && w.textAt(start-1) != ";" && w.textAt(start-1) != "\n" {
		start--
	}
	return w.valueOf(w.tokens[start:dot])
}

func (w *codeWalk) valueOf(tokens []token) string {
	inner := *w
	inner.tokens, inner.at = tokens, 0
	return inner.wholeExpression()
}
