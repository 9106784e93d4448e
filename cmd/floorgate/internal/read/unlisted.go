package read

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// No list of wrappers is ever complete. So any program that is not known to take data may run its arguments, and the
// layers judge each tail of them, and each argument that reads as a command.

const (
	// takesNames are the programs, beyond the floor's, whose arguments are names and never a command.
	takesNames edges.Words = "git hub cp mv ln install rsync scp tar zip tee chmod chown chgrp trash awk gawk"
	// namingVerbs are followed by the names of packages.
	namingVerbs edges.Words = "install uninstall add remove search info show"
	// judgedInText are the programs for which an argument is read as a command, as is one with a redirect.
	judgedInText edges.Words = "git hub rm unlink shred mv cp ln tee sed chmod chown truncate find crontab floorgate ssh-keygen gpg " +
		"npm pnpm yarn bun npx pnpx bunx pip pip3 uv uvx pipx poetry pipenv pdm brew cargo gem bundle go claude codex gemini"
	// maxTails bounds the tails of one call. The one after -- is always taken.
	maxTails = 24
)

// mayWrap reports whether a call is one of a program that may run its arguments on this machine, in a way that the
// reader of the shell does not know.
func mayWrap(c effect.Call, e *edges.Edges) bool {
	r := &e.Delete.Reading
	if len(c.Args) == 0 || r.DataPrograms.Has(c.Name) || r.Remotes.Has(c.Name) || takesNames.Has(c.Name) {
		return false
	}
	_, listed := r.Wrapper(c.Name)
	verb := slices.IndexFunc(c.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	return !listed && e.Delete.Deleter(c.Name) == nil && !e.Delete.Find.Programs.Has(c.Name) &&
		(verb < 0 || !namingVerbs.Has(c.Args[verb])) && !slices.ContainsFunc(c.Args[:min(3, len(c.Args))], r.DataVerbs[c.Name].Has)
}

// tails returns the commands that start at each argument of a call, and the arguments that may hold a command.
func tails(c effect.Call, e *edges.Edges) (calls []effect.Call, texts []string) {
	r := &e.Delete.Reading
	for i, arg := range c.Args {
		name, before := word.Program(arg), ""
		if i > 0 {
			before = c.Args[i-1]
		}
		switch {
		case strings.ContainsAny(arg, " \t\n"):
			if holdsJudged(arg) && !r.Shells.Programs.Has(c.Name) && !isCode(c.Name, r) {
				texts = append(texts, withoutOption(arg))
			}
		case arg == "" || arg[0] == '-' || !word.Exact(arg) || i+1 == len(c.Args):
		case (before == "" || before == "--" || before[0] != '-') && (r.DataProgramsInArguments.Has(name) || r.Remotes.Has(name) || name == "ssh"):
			return calls, texts
		case name != "install" && (len(calls) < maxTails || before == "--"):
			calls = append(calls, effect.Call{Site: c.Site, Name: name, Args: c.Args[i+1:], Input: c.Input})
			if name == "git" && before != "-u" && before != "--user" || r.DataVerbs[name].Has(c.Args[i+1]) {
				return calls, texts // the rest is its own
			}
		}
	}
	return calls, texts
}

// isCode reports whether a program's arguments are in a language of their own.
func isCode(program string, r *edges.Reading) bool {
	in, name := &r.InlineCode, strings.TrimRight(program, "0123456789.")
	return in.Python.Has(name) || in.JavaScript.Has(name) || in.Ruby.Has(name) || in.Others.Has(name)
}

func holdsJudged(text string) bool {
	for w := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()=\"'", r) }) {
		if judgedInText.Has(word.Program(w)) || w[0] == '>' {
			return true
		}
	}
	return false
}

// withoutOption returns the value of an argument such as --command=ls.
func withoutOption(arg string) string {
	if option, value, ok := strings.Cut(arg, "="); ok && arg[0] == '-' && !strings.Contains(option, " ") {
		return value
	}
	return arg
}

// addUnlisted adds the effects of the commands that programs may start from their arguments.
func (c Command) addUnlisted(all *effect.Effects) {
	for i, d := range all.Deletes { // the reader of the shell has found these, for the floor
		if d.Runs == effect.IfArgumentRuns {
			all.Deletes[i].Runs = effect.Here
		}
	}
	e, read := c.setting.Edges, map[string]bool{}
	for _, parent := range all.Calls {
		if parent.Runs != effect.Here || !mayWrap(parent, e) {
			continue
		}
		calls, texts := tails(parent, e)
		all.Calls = append(all.Calls, calls...)
		for _, text := range texts {
			for _, dir := range parent.Dirs {
				switch key := dir + "\x00" + text; {
				case read[key]:
				case all.Work < e.Delete.Reading.Budgets.Steps:
					read[key] = true
					all.Add(c.readArgument(text, dir, all.Work))
				default:
					read[key] = true
					leaveUnread(all, text)
				}
			}
		}
	}
}

// readArgument reads text that may be prose, so it is no fault if it does not parse.
func (c Command) readArgument(text, dir string, spent int) *effect.Effects {
	setting := c.setting
	setting.Dir, setting.Spent = setting.Machine.Folder(dir), spent
	effects := shell.Analyze(strings.ReplaceAll(word.Literal(text), word.Unknown, "${unknown}"), setting)
	effects.LostTrack = slices.DeleteFunc(effects.LostTrack, func(l effect.LostTrack) bool { return l.Cause != effect.TooComplex && l.Cause != effect.Skimmed })
	return effects
}
