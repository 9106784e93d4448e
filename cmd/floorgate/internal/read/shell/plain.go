package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Plain text is unknown, but holds no slash and is no "..", so a path with it in one name stays in its folder. It is
// written as [word.Fresh].

func (a *analyzer) idioms() *edges.Idioms { return a.Idioms.Get() }

// inherited returns the value of a variable that the command has not set.
func (a *analyzer) inherited(name string) []string {
	switch {
	case a.idioms().UserVariables.Has(name):
		return []string{a.userName()}
	case a.idioms().PlainVariables.Has(name):
		return []string{word.Fresh}
	}
	return unknownValue
}

// userName is taken to be the name of the home, so that /home/$USER is judged as the home that it is.
func (a *analyzer) userName() string {
	if len(a.Home) < 2 {
		return word.Fresh
	}
	return path.Base(a.Home)
}

// idiomOutput returns the possible outputs of a program that prints plain text or paths, and reports whether the call
// is one.
func (r reader) idiomOutput(name string, args []string, s state) ([]string, bool) {
	switch {
	case name == "git":
		return r.revParse(args, s)
	case name == "date":
		return r.date(args)
	case name == "ls":
		return r.listing(args)
	case r.idioms().UserCommands.Has(strings.Join(append([]string{name}, args...), " ")):
		return lines(r.userName()), true
	}
	allowed, plain := r.idioms().PlainPrograms[name]
	if !plain {
		return lines(word.Fresh), r.keepsPlain(name, args, s)
	}
	switch options, operands := (getopt.Spec{Permute: true}).Split(args); {
	case !onlyAmong(options, allowed):
		return nil, false
	case name == "seq":
		r.maybeEmpty = append(r.maybeEmpty, name)
		return lines(word.Fresh + "\n" + word.Fresh), true
	case len(options) > 1 || len(operands) > 0:
		r.maybeEmpty = append(r.maybeEmpty, name)
		return lines(plainWords), true
	}
	return lines(word.Fresh), true
}

// textOrNothing returns the output of a program that may print nothing. That counts only where a mktemp that fails does.
func (x *expansion) textOrNothing(c *syntax.CmdSubst, text, program string) string {
	if x.fallible = x.union(x.fallible, []string{program}); !x.mktempFails || x.choose(c.Left, "", on) != on {
		return text
	}
	x.failed = x.failed || program == "date" && len(c.Stmts) == 1 && c.Stmts[0].Cmd == lastCall(c.Stmts)
	return ""
}

// plainWords is plain text with spaces in it.
const plainWords = word.Fresh + " " + word.Fresh

// keepsPlain reports whether a program only shortens one line of plain text, or changes its case.
func (r reader) keepsPlain(name string, args []string, s state) bool {
	if !slices.Equal(r.get(s, stdin), lines(word.Fresh)) {
		return false
	}
	if name == "tr" {
		return len(args) == 2 && r.idioms().LetterSets.Has(args[1])
	}
	valued, shortens := r.idioms().Shorteners[name]
	options, files := getopt.Spec{Valued: valued, Permute: true}.Split(args)
	if !shortens || len(files) > 0 || !onlyAmong(options, valued) {
		return false
	}
	r.maybeEmpty = append(r.maybeEmpty, name)
	return true
}

func onlyAmong(options []getopt.Option, allowed edges.List) bool {
	return !slices.ContainsFunc(options, func(o getopt.Option) bool { return !allowed.Has(o.Name) })
}

// date prints its format, which may hold any text, with plain text for each field.
func (r reader) date(args []string) ([]string, bool) {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, word.Unknown) }) {
		return nil, false
	}
	formats := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.HasPrefix(arg, "+") })
	if slices.ContainsFunc(args, func(arg string) bool { return arg != "-u" && !strings.HasPrefix(arg, "+") }) {
		r.maybeEmpty = append(r.maybeEmpty, "date") // the options of Linux fail on macOS, and the other way round
	}
	if len(formats) == 0 {
		return lines(plainWords), true
	}
	var text strings.Builder
	for format := formats[0][1:]; len(formats) == 1; {
		before, field, found := strings.Cut(format, "%")
		if text.WriteString(before); !found {
			return lines(text.String()), true
		}
		field = strings.TrimLeft(field, "-0123456789") // a width, or no padding
		if field == "" || !r.idioms().DateFields.Has(field[:1]) {
			break
		}
		text.WriteString(word.Fresh)
		format = field[1:]
	}
	return nil, false
}

// listing returns what ls prints: with -d its operands, and else also the names in them, for which a star stands.
func (r reader) listing(args []string) ([]string, bool) {
	options, paths := getopt.Spec{Permute: true}.Split(args)
	if !onlyAmong(options, r.idioms().ListingOptions) || !word.Known(strings.Join(args, "")) {
		return nil, false
	}
	if !getopt.Has(options, "-d") {
		if slices.ContainsFunc(paths, leavesFolder) { // whether it prints that path depends on the disk
			return nil, false
		}
		others := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return path.Clean(p) == "." })
		names := word.Star
		if len(paths) > 0 && len(others) == len(paths) { // the names in other folders are not all the names here
			names = someNames
		}
		paths = append(others, names)
	}
	r.listings++
	return lines(strings.Join(paths, "\n")), len(paths) > 0
}

// someNames matches what a star does, and is not taken to empty a folder.
const someNames = word.Star + word.One

// narrowed returns what is left of listings after a filter. One that leaves a few names out, as grep -v does, or
// only orders them, still gives nearly all.
func (r reader) narrowed(listings []string, filter string, args []string) []string {
	options, _ := getopt.Spec{Valued: r.Options.Get().FilterValued, Permute: true}.Split(args)
	searches := r.Output.LineSearchers.Has(filter) && !getopt.Has(options, "-v", "--invert-match")
	if !searches && filter != "head" && filter != "tail" {
		return listings
	}
	var left []string
	for _, text := range listings {
		left = append(left, strings.ReplaceAll(text, word.Star+"\n", someNames+"\n"))
	}
	return left
}

func leavesFolder(p string) bool { return strings.HasPrefix(p, "/") || strings.Contains(p, "..") }

// holdsGlob reports whether standard input may be a listing.
func (r reader) holdsGlob(s state) bool { return slices.ContainsFunc(r.get(s, stdin), word.IsGlob) }

// activates reports whether a file to be sourced is one that only puts tools on the search path, such as that of a
// virtual environment.
func (r reader) activates(file string) bool {
	return r.idioms().ActivationFiles.Any(func(end string) bool { return strings.HasSuffix("/"+file, "/"+end) })
}

// afterSourcing returns the state after a file on disk was sourced.
func (r reader) afterSourcing(file string, s state) state {
	if !r.activates(file) {
		return r.forget(s)
	}
	for _, name := range r.idioms().ActivationVariables {
		s = r.set(s, key{variable, name}, word.Unknown)
	}
	return s
}

// readFound is the read builtin where it takes a whole line of the results of a search into one variable. It reports
// whether the call is of that kind.
func (r reader) readFound(args []string, s state) (outcome, bool) {
	options, names := getopt.Spec{Valued: []string{"-d"}}.Split(args)
	delimiter, _ := getopt.Find(options, "-d")
	found := r.foundInput(s)
	if len(names) != 1 || found == nil || delimiter != "" || !onlyAmong(options, edges.List{"-r", "-d"}) ||
		!word.Known(strings.Join(r.get(s, stdin), "")) {
		return outcome{}, false
	}
	var items []string
	for _, text := range r.get(s, stdin) {
		items = r.union(items, strings.Split(strings.TrimSuffix(text, "\n"), "\n"))
	}
	if slices.ContainsFunc(items, func(item string) bool { return !word.IsFound(item) }) {
		return outcome{}, false
	}
	return outcome{ok: r.assign(s, names[0], items...), failed: r.assign(s, names[0], word.Unknown)}, true
}
