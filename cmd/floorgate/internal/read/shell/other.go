package shell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// otherProgram reads a program that is not known to take data. It may run any argument, any tail of its
// arguments, its input or a variable, so each is read as the command that it would be.
func (r reader) otherProgram(name string, args []string, s state) {
	if r.guessing() || r.scripts.reading || r.isFloorProgram(name) {
		return
	}
	inputs := r.get(s, stdin)
	if verb := slices.IndexFunc(args, r.DataVerbs[name].Has); verb >= 0 && onlyOptions(args[:verb]) {
		args, inputs = args[:verb], nil
	}
	if r.Remotes.Has(name) {
		r.runs = effect.Remotely
	}
	for _, text := range slices.Concat(args, inputs) {
		r.guess(text, s)
	}
	for _, k := range r.keys(s, exported) {
		for _, value := range r.get(s, key{variable, k.name}) {
			r.guess(value, s)
		}
	}
	if r.FileRunners.Has(name) {
		r.guessFiles(s)
	}
	r.guessTails(name, args, s)
}

// guessFiles reads each file that the command wrote as a command, unless a shell has already run it.
func (r reader) guessFiles(s state) {
	for _, k := range r.keys(s, file) {
		for _, text := range r.get(s, k) {
			r.spend(len(r.payloads) / bindingsPerStep)
			if !slices.ContainsFunc(r.payloads, func(p payload) bool { return p.Text == text }) {
				r.guess(text, s)
			}
		}
	}
}

// runningOptions reads the options with which a program that takes data runs a command.
func (r reader) runningOptions(name string, args []string, s state) {
	running := r.RunningOptions[name]
	if running == nil || !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, " ") }) {
		return
	}
	options, _ := getopt.Spec{Valued: slices.Concat(running, r.Options.Get().Message), Permute: true}.Split(args)
	for _, o := range options {
		if o.Is(running...) {
			r.guess(o.Value, s)
		}
	}
}

// onlyOptions reports whether every word is an option or may be the value of one.
func onlyOptions(args []string) bool {
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || !strings.HasPrefix(args[i-1], "-")) {
			return false
		}
	}
	return true
}

func (r reader) isCandidate(words ...string) bool {
	text := strings.Join(words, " ")
	if r.spendOn(text); text == r.harmless {
		return false
	}
	if r.spendReading(text); r.Scanner.Bash(text) != "" {
		return true
	}
	if len(text) > len(r.harmless) {
		r.harmless = text
	}
	return false
}

// ifArgumentRuns returns the reader for text that another program may or may not run.
func (r reader) ifArgumentRuns() reader {
	if r.runs != effect.Remotely {
		r.runs = effect.IfArgumentRuns
	}
	r.out = nil
	return r
}

// guess reads one argument of another program as a command. It tries the whole argument, and the part after an
// option or an equals sign.
func (r reader) guess(text string, s state) {
	if len(text) < 2 || r.guessing() || r.prose {
		return
	}
	if r.spend(len(text) / copiedPerStep); !strings.ContainsAny(text, " \t\n>$") {
		return
	}
	for _, command := range r.prefixedCommands(text) {
		r.guess(command, s)
	}
	if !r.mayDestroy(text) {
		return
	}
	readings := []string{text}
	if first := strings.IndexAny(text+" ", " \n"); strings.Contains(text[:first], "=") {
		readings = append(readings, text[strings.IndexByte(text, '=')+1:], text[strings.LastIndexByte(text[:first], '=')+1:])
	} else if len(text) > 2 && text[0] == '-' {
		readings = append(readings, text[2:])
	}
	for _, reading := range slices.Compact(readings) {
		// Editors, pagers and git mark a shell command with an exclamation mark.
		if before, command, ok := strings.Cut(reading, "!"); ok && len(before) <= 2 {
			reading = command
		}
		guesser := r.ifArgumentRuns()
		guesser.prose = true
		guesser.childShell(reading, nil, s.with(stdin, word.Unknown))
	}
}

// guessTails reads the arguments from each known program onwards as a command.
func (r reader) guessTails(program string, args []string, s state) {
	checked := false
	for i, arg := range args {
		name := word.Program(arg)
		if r.DataProgramsInArguments.Has(name) && (i == 0 || !strings.HasPrefix(args[i-1], "-")) {
			return
		}
		if _, wraps := r.wrapperNamed(name); !wraps && !r.isFloorProgram(name) && !r.Edges.MayErase(name) && !r.Shells.Programs.Has(name) && !r.isInterpreter(name) {
			continue
		}
		if r.Edges.Delete.Others.NPMRunners.Has(program) && r.isFromNPM(name) {
			continue // where it is run, [reader.npmTool] has found it
		}
		if !checked && !r.mayDestroy(slices.Concat(args, r.get(s, stdin))...) {
			return
		}
		checked = true
		r.ifArgumentRuns().program(args[i:], s)
	}
}

// floorPrograms lists the exact names of the programs that the shapes are about.
func (r reader) floorPrograms() (names []string) {
	e := r.Edges
	for _, deleter := range e.Delete.Deleters {
		names = append(names, deleter.Programs...)
	}
	return slices.Concat(names, e.Delete.Find.Programs, e.Intrinsic.DD.Programs, e.Intrinsic.Chmod.Programs)
}

func (r reader) isFloorProgram(name string) bool {
	in := &r.Edges.Intrinsic
	return r.Edges.MayName(name) && (r.Edges.Delete.Deleter(name) != nil || r.Edges.Delete.Find.Programs.Has(name) || in.DD.Programs.Has(name) ||
		in.Chmod.Programs.Has(name) || in.Redirect.Programs.Has(name) || in.Mkfs.Verbs[name] != nil || in.Mkfs.Programs.Match(name))
}
