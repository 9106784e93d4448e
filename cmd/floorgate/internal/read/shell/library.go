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
	recursive map[string]bool // the variables that hold options with recursive turned on
	fsExtra   bool            // the code uses the package fs-extra
	loops
}

// fsExtra is a package of Node whose remove is always recursive.
const fsExtra = "fs-extra"

// namesLibraryDelete reports whether text holds the name of a function that deletes a tree.
func (r reader) namesLibraryDelete(text string) bool {
	if !containsAny(text, "rm", "remove", "Sync", "rimraf") { // so that most code needs no table
		return false
	}
	known := r.deleterOptions()
	return containsAny(text, known.LibraryCalls...) || containsAny(text, "recursive", fsExtra) && containsAny(text, known.LibraryCallsIfRecursive...)
}

// libraryDeletes records the recursive deletes that code does by itself. Args are the arguments that it gets.
func (r reader) libraryDeletes(program, text string, args []string, s state) {
	if r.spendOn(text); r.InlineCode.Awk.Has(program) || !r.namesLibraryDelete(text) {
		return
	}
	c := &code{analyzer: r.analyzer, language: language(program), verbatim: true}
	w := codeWalk{r: r, code: c, tokens: c.tokens(text), args: args, fsExtra: strings.Contains(text, fsExtra)}
	for again := true; again; again = w.nextRound() {
		w.s, w.variables, w.aliases, w.recursive = s, map[string]string{}, map[string]bool{}, map[string]bool{}
		for i, t := range w.tokens {
			if w.at = i + 1; t.isName && !w.loop(i) {
				w.name(i, program)
			}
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
	case deletes, w.code.isJavaScript() && w.deletesInJavaScript(i):
		w.comprehension()
		for _, target := range w.targets(i) {
			w.r.record(effect.Delete{Target: target, By: program, InCode: true}, w.s)
		}
	case name == "chdir":
		w.s = w.r.within(w.s, cmp.Or(append(w.arguments(), word.Unknown)...))
	case next == "=" && !strings.Contains("=~>", w.textAt(i+2)) && !w.isKeyword(i):
		w.at++
		w.recursive[name] = w.textAt(w.at) == "{" && w.saysRecursive()
		if w.variables[name] = w.wholeExpression(); w.isAnnotation(i) {
			w.variables[w.textAt(i-2)] = w.variables[name]
		}
	case w.rebinds(i):
		delete(w.variables, name)
	}
}

// deletesInJavaScript reports whether the name at an index starts a call that is a recursive delete by its options or
// its package.
func (w *codeWalk) deletesInJavaScript(i int) bool {
	name, known := w.textAt(i), w.r.deleterOptions()
	if name == "sync" && i > 2 && w.textAt(i-1) == "." { // of rimraf, or of require("rimraf")
		return known.LibraryCalls.Has(w.tokens[i-2].text) || w.textAt(i-2) == ")" && known.LibraryCalls.Has(w.tokens[i-3].text)
	}
	return known.LibraryCallsIfRecursive.Has(name) && (w.fsExtra && strings.HasPrefix(name, "remove") || w.saysRecursive())
}

// isAnnotation reports whether the name at an index is the type in a statement such as d: str = "a".
func (w *codeWalk) isAnnotation(i int) bool {
	return w.code.isPython() && w.textAt(i-1) == ":" && strings.Contains(";\n", w.textAt(i-3))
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
		} else if w.recursive[w.textAt(i)] {
			return true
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
