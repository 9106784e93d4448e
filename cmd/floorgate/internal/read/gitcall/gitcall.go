// Package gitcall reads a git command line up to its verb, for the layers that judge one.
package gitcall

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A Call is one run of git, with the aliases that its own options define expanded.
type Call struct {
	effect.Site // after -C
	Verb        string
	Args        []string
	Config      []getopt.Option // from -c and --config-env, with each key in lower case
}

// maxAliases bounds a chain of aliases.
const maxAliases = 16

// Read reports whether a call may be git, as one whose name is unknown may. An alias that runs a shell
// has the verb "!", and its text as the first argument.
func Read(c effect.Call) (Call, bool) {
	name, args := strings.TrimSuffix(c.Name, ".exe"), c.Args
	if verb, ok := strings.CutPrefix(name, "git-"); ok {
		return Call{Site: c.Site, Verb: verb, Args: args}, true
	}
	if name != "git" && name != "hub" && word.Exact(name) {
		return Call{}, false
	}
	git := Call{Site: c.Site}
	var expanded []string
	for range maxAliases {
		if args = git.ownOptions(args); len(args) == 0 {
			break
		}
		git.Verb, git.Args = args[0], args[1:]
		text, ok := git.alias()
		if !ok || slices.Contains(expanded, git.Verb) { // git refuses a loop
			break
		}
		expanded = append(expanded, git.Verb)
		if script, ok := strings.CutPrefix(text, "!"); ok {
			git.Verb, git.Args = "!", slices.Concat([]string{script}, git.Args)
			break
		}
		args = append(strings.Fields(strings.Map(withoutQuotes, text)), git.Args...)
	}
	return git, true
}

func withoutQuotes(r rune) rune {
	if r == '"' || r == '\'' || r == '\\' {
		return -1
	}
	return r
}

// ownOptions takes in the options before the verb, and returns the rest.
func (git *Call) ownOptions(args []string) []string {
	options, rest := getopt.Spec{Valued: []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source", "--super-prefix"}}.Split(args)
	var moves []string
	for _, o := range options {
		switch o.Name {
		case "-C":
			if o.Value != "" {
				moves = append(moves, o.Value)
			}
		case "-c":
			key, value, ok := strings.Cut(o.Value, "=")
			if !ok {
				value = "true"
			}
			git.Config = append(git.Config, getopt.Option{Name: strings.ToLower(key), Value: value})
		case "--config-env":
			key, _, _ := strings.Cut(o.Value, "=")
			git.Config = append(git.Config, getopt.Option{Name: strings.ToLower(key), Value: word.Unknown})
		case "-h", "--help", "--version":
			return nil
		}
	}
	git.move(moves)
	return rest
}

// move follows the values of -C, each of which starts from the one before.
func (git *Call) move(moves []string) {
	if len(moves) == 0 {
		return
	}
	from := len(moves) - 1
	for from > 0 && !strings.HasPrefix(moves[from], "/") && !strings.HasPrefix(moves[from], word.Unknown) {
		from--
	}
	way := strings.Join(moves[from:], "/")
	git.Dirs = slices.Clone(git.Dirs)
	for i, dir := range git.Dirs {
		git.Dirs[i] = word.Join(dir, way)
	}
}

// alias looks the verb up. Git ignores an alias that has the name of one of its own commands.
func (git *Call) alias() (string, bool) {
	if len(git.Config) == 0 || slices.Contains([]string{"push", "reset", "branch", "commit", "config", "clean", "update-ref"}, git.Verb) {
		return "", false
	}
	return getopt.Find(git.Config, "alias."+strings.ToLower(git.Verb))
}

// Scripts returns the texts that the call hands to a shell.
func (git Call) Scripts() []string {
	switch git.Verb {
	case "!":
		return []string{script(git.Args)}
	case "submodule", "bisect":
		if i := slices.IndexFunc(git.Args, func(arg string) bool { return arg == "foreach" || arg == "run" }); i >= 0 {
			if _, command := (getopt.Spec{}).Split(git.Args[i+1:]); len(command) > 0 {
				return []string{script(command)}
			}
		}
	case "rebase":
		var scripts []string
		options, _ := getopt.Spec{Valued: []string{"-x", "--exec"}, Permute: true}.Split(git.Args)
		for _, o := range options {
			if o.Is("-x", "--exec") {
				scripts = append(scripts, o.Value)
			}
		}
		return scripts
	}
	return nil
}

// script joins words as git does: the first is shell text, and the others are its arguments.
func script(words []string) string { return words[0] + quote.Args(words[1:]) }
