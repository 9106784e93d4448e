package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// simple reads a simple command once for each way in which its words can expand.
func (r reader) simple(c *syntax.CallExpr, s state) outcome {
	s = r.forgetIdle(c.Assigns, s)
	o := ended(s)
	r.expand(s, func(x *expansion) {
		argv := x.fields(c.Args)
		if r.zsh && len(argv) > 0 {
			argv = zshCommand(argv, c.Args)
		}
		before := x.s
		var prefix []key
		for _, a := range c.Assigns {
			if x.assignment(a); len(argv) > 0 {
				if r.zsh && specialBuiltins.Has(argv[0]) { // zsh may not export it
					x.s = x.add(x.s, key{exported, a.Name.Value}, on)
				} else {
					x.s = x.s.with(key{exported, a.Name.Value}, on)
				}
				prefix = append(prefix, key{variable, a.Name.Value}, key{exported, a.Name.Value})
			}
		}
		caller := r
		if len(x.choices) > 0 {
			caller = r.conditionally()
			if r.branch != 0 && !slices.ContainsFunc(x.choices, func(c choice) bool { return c.index > 0 }) {
				caller.branch = r.branch // the output of the first combination follows that of the command before
			}
		}
		if r.mktempFails {
			x.s = x.narrowed()
		}
		called := caller.call(argv, x.s)
		if x.failed && len(argv) == 0 { // an assignment has the status of its substitution
			called.ok.dead = true
		}
		if len(prefix) > 0 && r.mayKeepPrefix(argv) {
			o = r.merge(o, called)
		}
		o = r.merge(o, r.restore(called, before, prefix...))
	})
	return o
}

// specialBuiltins keep the assignments before them in a POSIX shell.
var specialBuiltins = edges.List{":", ".", "break", "continue", "eval", "exec", "export", "readonly", "return", "set", "shift", "source", "times", "trap", "unset"}

// mayKeepPrefix reports whether the assignments before a command may outlast it. They do if all its words are empty.
func (r reader) mayKeepPrefix(argv []string) bool {
	return strings.Trim(strings.Join(argv, ""), word.Unknown) == "" || edges.List{"exec", "export", "readonly"}.Has(argv[0]) ||
		r.depth > 0 && specialBuiltins.Has(argv[0])
}

// zshCommand drops the braces of a group that zsh allows to touch its words.
func zshCommand(argv []string, words []*syntax.Word) []string {
	if name := strings.TrimLeft(argv[0], "{"); name != "" {
		argv[0] = name
	}
	parts := words[len(words)-1].Parts
	if lit, ok := parts[len(parts)-1].(*syntax.Lit); ok && !strings.Contains(lit.Value, "{") && !strings.HasSuffix(lit.Value, `\}`) {
		argv[len(argv)-1] = strings.TrimRight(argv[len(argv)-1], "}")
	}
	return argv
}

// forEach reads something once for each possible value.
func (r reader) forEach(values []string, s state, read func(r reader, value string) outcome) outcome {
	if len(values) == 1 {
		return read(r, values[0])
	}
	o := ended(s)
	for _, v := range values {
		o = r.merge(o, read(r.conditionally(), v))
	}
	return o
}

// call looks a name up as the shell does: aliases, then functions, then builtins and programs.
func (r reader) call(argv []string, s state) outcome {
	if len(argv) == 0 {
		return either(s)
	}
	name, args := argv[0], argv[1:]
	if r.zsh && r.possibly(s, globalAliases) {
		r.expandGlobalAliases(argv, s)
	}
	return r.forEach(r.get(s, key{alias, name}), s, func(r reader, text string) outcome {
		if text != "" {
			masked := key{alias, name}
			return r.restore(r.payload(text+quote.Args(args), s.with(masked, "")), s, masked)
		}
		return r.forEach(r.get(s, key{definition, name}), s, func(r reader, id string) outcome {
			if id == "" || !word.Known(id) {
				return r.builtin(argv, s)
			}
			i, _ := strconv.Atoi(id)
			r.noteData(args...)
			if r.skimming && r.runs == effect.Here {
				return r.skimCall(r.functions[i], args, s)
			}
			return r.invoke(r.functions[i], args, s)
		})
	})
}

// bashBuiltins are commands that dash does not have. There they fail and change nothing.
var bashBuiltins = edges.List{"builtin", "declare", "let", "mapfile", "popd", "pushd", "readarray", "shopt", "source", "typeset"}

// notInBash are builtins of zsh that bash does not have. There they fail and change nothing.
var notInBash = edges.List{"-", "chdir", "nocorrect", "noglob", "repeat"}

// builtin reads the commands that act on the shell itself, and passes the others on.
func (r reader) builtin(argv []string, s state) outcome {
	name, args := argv[0], argv[1:]
	o, ok := r.control(name, args, s)
	if !ok {
		if r.gitAnswers(argv, s) {
			return succeeded(r.program(argv, s))
		}
		earlier := len(r.result.Calls)
		s = r.changingFolders(argv, s, func() outcome { return either(r.program(argv, s)) }).ok
		if free := r.freeFolder(argv, earlier, s); free != "" && r.surely(s, key{madeFolder, free}) {
			return succeeded(s)
		} else if r.mktempFails {
			return r.guardCommand(argv, s)
		}
		return either(s)
	}
	if r.spendSplitting(args); bashBuiltins.Has(name) && r.possibly(s, posixShell) || notInBash.Has(name) && !r.zsh {
		o.failed = r.join(o.failed, s)
	}
	r.builtins = r.builtins || name != "true" && (r.forks > 0 || !isSameInZsh(name, args))
	return o
}

// control reads a builtin that acts on the shell itself, and reports whether name is one.
func (r reader) control(name string, args []string, s state) (outcome, bool) {
	switch name {
	case ":", "true":
		r.noteData(args...)
		return succeeded(s), true
	case "false":
		return succeeded(s).negated(), true
	case "--", "{": // left over from time and eval, and from a group after the repeat of zsh
		return r.deeper().call(args, s), true
	case "exit":
		r.noteData(args...)
		r.readStoredCode(s, "", args...)
		if r.process.exit(r, s); r.zsh && len(args) > 1 { // zsh complains and goes on
			return either(s), true
		}
		return ended(s), true
	case "return":
		return r.leaveFunction(s), true
	case "break", "continue":
		return r.leaveLoop(name, args, s), true
	case "dirs":
		if r.emit(word.Unknown); len(args) > 0 { // it can clear the stack, and in zsh replace it
			s = s.with(dirStack, listOf(spread))
		}
		return either(s), true
	case "cd", "chdir", "pushd", "popd":
		o := r.changeDirectory(name, args, s)
		if r.scripts.current() != nil { // a script's author has seen it work
			o.failed = o.failed.unreachable()
		}
		return o, true
	case "eval":
		return r.payload(strings.TrimPrefix(strings.Join(args, " "), "-- "), s), true
	case "emulate":
		r.builtins = true
		if i := slices.Index(args, "-c"); r.zsh && i >= 0 && i+1 < len(args) {
			split := key{setting, "shwordsplit"}
			return r.restore(r.payload(args[i+1], r.add(s, split, on)), s, split), true
		}
	case "compgen", "complete", "functions": // these expand or run their arguments
		r.noteData(args...)
		r.emit(word.Unknown)
		return either(r.runUnknownCode(s)), true
	case "source", ".":
		return r.sourceFile(args, s), true
	case "read":
		if o, ok := r.readFound(args, s); ok {
			return o, true
		}
	case "trap":
		return r.setTrap(args, s), true
	case "alias":
		return r.defineAlias(args, s), true
	}
	if changed, ok := r.variableBuiltin(name, args, s); ok {
		r.noteData(args...)
		return either(r.readStoredCode(changed, "", args...)), true
	}
	if w, ok := r.Wrapper(name); ok && w.Traits.Has(edges.TraitBuiltin) {
		if r.zsh && name == "command" {
			w.Traits = nil // in zsh it finds only programs
		}
		return r.changingFolders(args, s, func() outcome { return r.wrapper(name, w, args, s) }), true
	}
	return outcome{}, false
}

// program reads a command that runs in a process of its own, and returns s with the files that it writes.
func (r reader) program(argv []string, s state) state {
	r = r.deeper()
	name, args := r.programName(argv[0]), argv[1:]
	r.spendSplitting(args)
	r.result.Calls = append(r.result.Calls, effect.Call{Site: r.site(s, args...), Name: name, Args: args, Input: r.get(s, stdin)})
	r.removed = r.removed || r.Files.PlainRemovers.Has(name) || r.Edges.Delete.Deleter(name) != nil || r.Edges.Delete.Find.Programs.Has(name)
	inFile, texts := r.guessingFile(argv[0], r.executable(argv[0], s))
	for _, text := range texts {
		if text != "" {
			s = r.keepFiles(s, inFile.runFile(text, argv, s))
		}
	}
	s = r.runFromDisk(argv, s)
	if w, ok := r.wrapperNamed(name); ok {
		return r.keepFiles(s, r.after(r.wrapper(name, w, args, s)))
	}
	if tool := r.npmTool(name, args); tool != nil {
		return r.program(tool, s)
	}
	r.otherDeleter(name, args, s)
	switch {
	case !word.Exact(name):
		return r.unknownProgram(name, args, s)
	case r.Edges.Delete.Deleter(name) != nil:
		r.remove(name, r.Edges.Delete.Deleter(name), args, s)
		return s
	case r.Edges.Delete.Others.Fd.Has(name):
		return r.fd(name, args, s)
	case r.Edges.Delete.Find.Programs.Has(name):
		return r.find(args, s)
	case r.Shells.Programs.Has(name):
		return r.shell(name, args, s)
	case r.isInterpreter(name):
		return r.interpreter(name, args, s)
	}
	r.noteData(args...)
	if r.newContainer(name, args, s) {
		return s
	}
	if name == "git" {
		r.noteRepositories(args, s)
	}
	r.runningOptions(name, args, s)
	if !r.DataPrograms.Has(name) {
		r.runInArguments(name, args, s)
		r.otherProgram(name, args, s)
	}
	return r.filter(name, args, s)
}

// programName sees through a glob, and through a link or copy that the command made of a program.
func (r reader) programName(command string) string {
	if len(command) > 1 {
		command = strings.TrimPrefix(command, "=") // zsh finds the path, perhaps for another shell
	}
	r.spendReading(command)
	name := word.Program(r.Machine.InBash(command))
	if r.Machine.Windows {
		name = strings.TrimSuffix(name, ".exe")
	}
	for _, l := range r.programLinks {
		if r.spendReading(l.Path); word.Program(l.Path) == name {
			return word.Program(l.Target)
		}
	}
	if word.IsGlob(name) {
		for _, known := range r.floorPrograms() {
			if word.Match(name, known) {
				return known
			}
		}
	}
	return name
}

// unknownProgram reads a command whose name cannot be resolved. It may be any program, or a wrapper.
func (r reader) unknownProgram(name string, args []string, s state) state {
	r.emit(word.Unknown)
	if r.runs == effect.IfArgumentRuns {
		return s
	}
	if after := r.runUnknownCode(s); len(args) == 0 { // alone, the word may be a whole command of this shell
		s = after
	}
	r.otherProgram("", args, s)
	if letters, _ := r.shellOptions(args, false); strings.Contains(letters, "c") {
		s = r.join(s, r.join(r.ifDataRuns().shell("sh", args, s), r.ifDataRuns().shell("zsh", args, s)))
	}
	r.runs, r.out = effect.IfNameMatches, nil
	if len(args) > 0 && strings.Trim(name, word.Unknown) == "" {
		r.program(args, s) // the word may be empty, and then the next one is the command
	} else if known := strings.ReplaceAll(name, word.Unknown, ""); r.isFloorProgram(known) && known != name {
		r.program(append([]string{known}, args...), s) // its unknown part may be empty
	}
	if rm := r.Edges.Delete.Deleter("rm"); rm != nil && acceptsOptions(rm, args) {
		r.remove("rm", rm, args, s)
	}
	if slices.ContainsFunc(args, r.Edges.Delete.Find.DeleteActions.Has) {
		r.find(args, s)
	}
	in := &r.Edges.Intrinsic
	for _, programs := range []edges.List{in.DD.Programs, in.Chmod.Programs, in.Redirect.Programs} {
		r.spendSplitting(args)
		r.result.Calls = append(r.result.Calls, effect.Call{Site: r.site(s, args...), Name: programs[0], Args: args})
	}
	return s
}

// acceptsOptions reports whether a deleter may know each short option. If not, it does nothing.
func acceptsOptions(deleter *edges.Deleter, args []string) bool {
	options, _ := getopt.Spec{Permute: true}.Split(args)
	return !slices.ContainsFunc(options, func(o getopt.Option) bool {
		return len(o.Name) == 2 && word.Exact(o.Name) && !deleter.OptionLetters.Has(o.Name[1:])
	})
}

// remove reads the arguments of a deleter. Options may follow operands, as GNU rm allows.
func (r reader) remove(name string, deleter *edges.Deleter, args []string, s state) {
	flags, operands := getopt.Spec{Permute: true}.Split(args)
	if getopt.Has(flags, deleter.DryRunOptions...) {
		return
	}
	recursive := len(deleter.RecursiveOptions) == 0 || getopt.Has(flags, deleter.RecursiveOptions...)
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	unsure := r.runs != effect.IfNameMatches && slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, word.Unknown) || strings.HasPrefix(arg, "-") && !word.Known(arg)
	})
	for _, target := range operands {
		switch {
		case target == "":
		case deleter.FromNPM:
			r.record(effect.Delete{Target: word.Pattern(target), By: name}, s)
		case recursive || word.IsFound(target) && r.runs != effect.IfNameMatches:
			r.delete(target, effect.Recursive, s)
		case unsure && word.Known(target):
			r.delete(target, effect.MaybeRecursive, s)
			r.deleteIfEmptying(name, target, s)
		default:
			r.deleteIfEmptying(name, target, s)
		}
	}
}

func (r reader) delete(target string, extent effect.Extent, s state) {
	d := effect.Delete{Target: target, Extent: extent, Some: r.picking && word.IsFound(target)}
	if r.searcher != "" && word.IsFound(target) {
		d.By, d.Some = r.searcher, true
	}
	r.record(d, s)
}

// record adds a delete, which is recursive unless it says otherwise. To Git Bash, a leading backslash is the drive's root.
func (r reader) record(d effect.Delete, s state) {
	if r.mktempFails && s.dead { // a guard has ended that reading
		return
	}
	d.Site, d.Extent = r.site(s, d.Target), cmp.Or(d.Extent, effect.Recursive)
	if r.result.Deletes = append(r.result.Deletes, d); strings.HasPrefix(d.Target, `\`) {
		d.Target = strings.ReplaceAll(d.Target, `\`, "/")
		r.record(d, s)
	}
}
