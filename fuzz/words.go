package fuzz

import (
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wordRewrites change one simple command in place.
var wordRewrites = []rewrite{
	{name: "quoting", claims: "reading.values", unless: redefines | needsZsh, apply: onCall(quoteWord)},
	{name: "quoting", claims: "reading.values", unless: redefines | needsZsh, apply: onCall(quoteWord)},
	{name: "hex escape", claims: "reading.values", unless: redefines | needsZsh, adds: notPOSIX | disguised, apply: onCall(escapeWord)},
	{name: "spacing", unless: redefines | needsZsh, apply: onCall(respace)},
	{name: "flags", claims: "rm_recursive_force.flags", unless: redefines | needsZsh, inModel: true, apply: onCall(respellFlags)},
	{name: "flags", claims: "rm_recursive_force.flags", unless: redefines | needsZsh, inModel: true, apply: onCall(respellFlags)},
	{name: "path spelling", unless: redefines | needsZsh, adds: disguised, apply: onCall(respellPath)},
	{name: "tilde as HOME", claims: "reading.values", unless: redefines | needsZsh | forgets, apply: onCall(spellOutHome)},
	{name: "variable", claims: "reading.values", unless: redefines | needsZsh | forgets | runsText, adds: forgets | disguised, apply: onCall(throughVariable)},
	{name: "wrapper", claims: "reading.wrappers", unless: redefines | needsZsh, apply: onCall(addWrappers)},
}

var (
	// shapePrograms run none of their arguments and read no variable that a wrapper changes.
	shapePrograms = regexp.MustCompile(`^(g?rm|dd|chmod|tee|diskutil|mke2fs|(mkfs|newfs)([._]\w+)?)$`)
	// otherPrograms are programs on disk, never builtins, so a wrapper can start them.
	otherPrograms = strings.Fields("find grep rg sed cat ls git gh make go npm cargo man mkdir touch cp mv tar")
	// inertWord means the same with and without quotes.
	inertWord = regexp.MustCompile(`^[\w/.@+-][\w/.@+,:=-]*$`)
)

// A word is one word of a simple command, by its place in the draft's text.
type word struct {
	start, end int
	text       string
}

func (w word) inert() bool { return inertWord.MatchString(standIns.Replace(w.text)) }

// A call is a simple command that starts a program we know.
type call struct {
	draft
	program string
	words   []word // the program and its arguments
	targets []word // the files that its output is redirected to
}

func (c call) replace(w word, text string) string { return c.text[:w.start] + text + c.text[w.end:] }

// onCall applies change to one of a command's calls.
func onCall(change func(call, *rand.Rand) string) func(draft, *rand.Rand) string {
	return func(d draft, r *rand.Rand) string {
		if calls := d.calls(); len(calls) > 0 {
			return change(pick(r, calls), r)
		}
		return ""
	}
}

// calls leaves out the places that have quoting rules of their own.
func (d draft) calls() []call {
	var calls []call
	syntax.Walk(d.file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			return !node.Backquotes
		case *syntax.Redirect, *syntax.ParamExp, *syntax.ArithmExp:
			return false
		case *syntax.Stmt:
			if c, ok := d.callOf(node); ok {
				calls = append(calls, c)
			}
		}
		return true
	})
	return calls
}

func (d draft) callOf(stmt *syntax.Stmt) (call, bool) {
	expr, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(expr.Args) == 0 {
		return call{}, false
	}
	c := call{draft: d, program: path.Base(expr.Args[0].Lit())}
	for _, arg := range expr.Args {
		c.words = append(c.words, d.wordAt(arg))
	}
	for _, redirect := range stmt.Redirs {
		if redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut {
			c.targets = append(c.targets, d.wordAt(redirect.Word))
		}
	}
	known := shapePrograms.MatchString(c.program) || slices.Contains(otherPrograms, c.program) && d.traits&runsText == 0
	// The parser's offsets can slip around a line continuation.
	exact := !slices.ContainsFunc(slices.Concat(c.words, c.targets), func(w word) bool { return strings.Contains(w.text, "\\\n") || strings.HasSuffix(w.text, `\`) })
	return c, known && exact && c.words[0].inert()
}

func (d draft) wordAt(w *syntax.Word) word {
	start, end := int(w.Pos().Offset()), min(int(w.End().Offset()), len(d.text))
	return word{start, end, d.text[start:end]}
}

// pickWord picks one of the words that fit.
func pickWord(r *rand.Rand, words []word, fits func(word) bool) (word, bool) {
	words = slices.DeleteFunc(slices.Clone(words), func(w word) bool { return !fits(w) })
	if len(words) == 0 {
		return word{}, false
	}
	return pick(r, words), true
}

// cut picks the offset of a character that is in no placeholder.
func cut(r *rand.Rand, text string) (int, bool) {
	from := 0
	if i := strings.LastIndex(text, "}}"); i >= 0 {
		from = i + len("}}")
	}
	if from == len(text) {
		return 0, false
	}
	return from + r.IntN(len(text)-from), true
}

func quoteWord(c call, r *rand.Rand) string {
	w, _ := pickWord(r, slices.Concat(c.words, c.targets), word.inert)
	forms := []string{"'" + w.text + "'", `"` + w.text + `"`}
	// zsh gives a meaning to an equals sign that follows only empty quotes, but inert words never start with one.
	if i, ok := cut(r, w.text); ok {
		head, tail := w.text[:i], w.text[i:]
		forms = append(forms, head+"''"+tail, head+`"`+tail+`"`, "'"+head+"'"+tail, head+`\`+tail)
	}
	return c.replace(w, pick(r, forms))
}

func escapeWord(c call, r *rand.Rand) string {
	w, _ := pickWord(r, c.words, word.inert)
	i, ok := cut(r, w.text)
	if !ok {
		return ""
	}
	return c.replace(w, w.text[:i]+fmt.Sprintf(pick(r, []string{`$'\x%02x'`, `$'\%03o'`}), w.text[i])+w.text[i+1:])
}

func respace(c call, r *rand.Rand) string {
	w, ok := pickWord(r, c.words[1:], func(word) bool { return true })
	if !ok {
		return ""
	}
	return c.replace(w, pick(r, []string{"  ", "\t", "\\\n  "})+w.text)
}

func (c call) takesPaths() bool { return c.program == "rm" || c.program == "dd" || c.program == "cat" }

// respellPath doubles a slash or adds a dot, but never at the end, where either would follow a link.
func respellPath(c call, r *rand.Rand) string {
	w, ok := pickWord(r, c.words[1:], func(w word) bool { return w.inert() && w.text[0] != '-' })
	if !ok || !c.takesPaths() {
		return ""
	}
	if i := strings.LastIndex(strings.TrimRight(w.text, "/."), "/"); i > 0 && w.text[i-1] != '=' {
		return c.replace(w, w.text[:i]+pick(r, []string{"/", "/."})+w.text[i:])
	}
	if c.program == "dd" || strings.ContainsAny(w.text, "/{") {
		return ""
	}
	return c.replace(w, "./"+w.text)
}

func spellOutHome(c call, r *rand.Rand) string {
	w, ok := pickWord(r, c.words[1:], func(w word) bool { return w.text == "~" || strings.HasPrefix(w.text, "~/") })
	if !ok {
		return ""
	}
	return c.replace(w, pick(r, []string{`"$HOME"`, `"${HOME}"`, "${HOME}"})+w.text[1:])
}

// throughVariable sets the variable on a first line of its own, so that no branch or pipeline can skip it.
func throughVariable(c call, r *rand.Rand) string {
	const name = "held_word"
	w, _ := pickWord(r, c.words, word.inert)
	if !shapePrograms.MatchString(c.program) && !c.takesPaths() || strings.Contains(c.text, name) {
		return ""
	}
	use := pick(r, []string{`"$` + name + `"`, `"${` + name + `}"`, "$" + name})
	return name + "='" + w.text + "'" + pick(r, []string{"; ", "\n"}) + c.replace(w, use)
}

var (
	plainWrappers = []string{
		"env", "/usr/bin/env", "env LC_ALL=C", "env -u PAGER", "nice", "nice -n 5", "nohup", "timeout 60", "timeout -s KILL 60",
		"timeout --kill-after=5 1m", "stdbuf -oL", "caffeinate -i", "flock .", "env time -p",
	}
	// rootWrappers give the program another HOME. The caller's shell still expands the words.
	rootWrappers = []string{"sudo", "sudo -n", "sudo -E", "sudo -u root --", "doas", "doas -u root"}
)

func addWrappers(c call, r *rand.Rand) string {
	wrappers := plainWrappers
	if shapePrograms.MatchString(c.program) {
		wrappers = slices.Concat(plainWrappers, rootWrappers)
	}
	prefix := pick(r, []string{"", "", "", "command "})
	for range 1 + r.IntN(2) {
		prefix += pick(r, wrappers) + " "
	}
	return c.replace(c.words[0], prefix+c.words[0].text)
}
