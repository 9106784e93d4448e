package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// program reads a command that takes plain words, whichever shell starts it.
func (r reader) program(name string, args, input []string) {
	r = r.deeper()
	w := r.windows
	switch {
	case !word.Known(name):
		r.unknownProgram(args, input)
	case w.IsShell(name):
		r.launch(name, args, input)
	case w.Commands.Has(name):
		r.cmdDelete(name, args)
	case w.Mirrors[name] != nil:
		r.mirror(name, args)
	case formats(r.Edges, name, args):
		if !asArguments(args).has(r.known().FormatDryRunParameters) {
			r.result.Formats = append(r.result.Formats, effect.Format{Site: r.site(), Program: name})
		}
	case !r.takesData(name):
		r.addNative(name, args, input)
	}
}

func formats(e *edges.Edges, name string, args []string) bool {
	w := &e.Intrinsic.Mkfs.Windows
	return w.Cmdlets.Has(name) || w.Commands.Has(name) && slices.ContainsFunc(args, winpath.IsDrive)
}

// takesData tells PowerShell's own commands, which take their arguments as data, from programs.
func (r reader) takesData(name string) bool {
	verb, _, ok := strings.Cut(name, "-")
	return ok && r.known().DataVerbs.Has(verb) || r.known().DataAliases.Has(name)
}

// unknownProgram reads a command whose name cannot be resolved. It may be Remove-Item.
func (r reader) unknownProgram(args, input []string) {
	r.ranUnknownCode = r.ranUnknownCode || !r.alsoBash
	r.addNative(word.Unknown, args, input)
	if flagged := asArguments(args); flagged.has(r.windows.RecurseUnlikeUnix) {
		r.runs = effect.IfNameMatches
		r.removeItem("remove-item", flagged, input)
	}
}

// launches follows the Windows shells that a reading of bash has found.
func (r reader) launches(bash *effect.Effects, depth int) {
	w, reading := r.windows, &r.Edges.Delete.Reading
	for _, c := range bash.Calls {
		r.runs, r.depth = c.Runs, depth+int(c.Depth)
		name, args := rawtext.Program(c.Name), c.Args
		if !w.IsShell(name) {
			i := slices.IndexFunc(args, func(arg string) bool { return len(arg) <= w.Limits.ShellBytes && w.IsShell(rawtext.Program(arg)) })
			if i < 0 || reading.DataPrograms.Has(name) || w.OwnVerbs.Has(name) {
				continue
			}
			if _, wraps := reading.Wrapper(name); wraps {
				continue
			}
			if name, args = rawtext.Program(args[i]), args[i+1:]; r.runs == effect.Here {
				r.runs = effect.IfArgumentRuns
			}
		}
		r.state = &state{}
		for _, dir := range c.Dirs {
			if dir == word.Unknown && r.Setting.Setting.Dir == "" { // package shell has no name for the directory
				dir = r.dir
			}
			r.dirs = append(r.dirs, r.Machine.Native(strings.ReplaceAll(dir, "/"+word.Physical, "")))
		}
		r.launch(name, args, c.Input)
	}
}

// launch reads a call of pwsh, powershell or cmd.
func (r reader) launch(name string, args, input []string) {
	r = r.forked()
	for name := range r.variables {
		if !strings.HasPrefix(name, "env:") {
			delete(r.variables, name)
		}
	}
	r.inLaunch = r.alsoBash
	read := r.payload
	var text string
	var given bool
	if r.windows.CmdShells.Has(name) {
		read = r.cmd
		text, given = r.cmdPayload(args)
	} else {
		text, given = r.powerShellPayload(args)
	}
	if given {
		input = []string{text}
	}
	for _, text := range input {
		if given || text != word.Unknown {
			read(word.Literal(text))
		}
	}
}

// powerShellPayload returns the command in the arguments of pwsh, and false if it reads standard input.
func (r reader) powerShellPayload(args []string) (string, bool) {
	pwsh := &r.known().Pwsh
	for ; len(args) > 0; args = args[1:] {
		first := parser{rest: args[0]}
		if !first.at("-/") || strings.Count(args[0], "/") > 1 {
			break
		}
		first.take()
		flag, rest := "-"+strings.TrimPrefix(first.rest, "-"), args[1:]
		switch {
		case len(rest) == 0 || rest[0] == "-":
			return "", false
		case pwsh.Command.Has(flag):
			return strings.Join(rest, " "), true
		case pwsh.CommandWithArguments.Has(flag):
			return rest[0], true
		case r.windows.EncodedCommand.Has(flag):
			return rawtext.DecodeCommand(rest[0]), true
		case pwsh.File.Has(flag):
			return "", true // a script on disk
		case pwsh.Directory.Has(flag):
			r.moveTo(rest[:1], true)
			args = rest
		case pwsh.Valued.Has(flag):
			args = rest
		}
	}
	return strings.Join(args, " "), len(args) > 0
}

// startProcess reads Start-Process, which joins its argument list with spaces.
func (r reader) startProcess(b bound) {
	programs := b.take("filepath", "path", "pspath")
	args := b.take("argumentlist", "args")
	for _, more := range b.positional {
		args = append(slices.Clip(args), more...)
	}
	r = r.forked()
	if dir := b.named["workingdirectory"]; dir != nil {
		r.moveTo(dir, true)
	}
	for _, program := range programs {
		line := strings.Join(args, " ")
		r.spend(len(line) / 8)
		r.program(rawtext.Program(program), splitWords(line), nil)
	}
}
