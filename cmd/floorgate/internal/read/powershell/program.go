package powershell

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/utf16text"
)

// program reads a command that takes plain words, whichever shell starts it.
func (r reader) program(name string, args, input []string) {
	r = r.deeper()
	w := &r.Edges.Delete.Windows
	switch {
	case !word.Known(name):
		r.unknownProgram(args, input)
	case isShell(w, name):
		r.launch(name, args, input)
	case w.Commands.Has(name):
		r.cmdDelete(name, args)
	case w.Mirrors.Of(name) != "":
		r.mirror(name, args)
	case formats(r.Edges, name, args):
		if !asArguments(args).has("whatif", 2) {
			r.result.Formats = append(r.result.Formats, Format{r.site(), name})
		}
	case !isCmdlet(name):
		r.addNative(name, args, input)
	}
}

func isShell(w *edges.Windows, name string) bool { return name == "cmd" || w.PowerShells.Has(name) }

func formats(e *edges.Edges, name string, args []string) bool {
	w := &e.Intrinsic.Mkfs.Windows
	return w.Cmdlets.Has(name) || w.Commands.Has(name) && slices.ContainsFunc(args, isDrive)
}

func isDrive(w string) bool { return hasDrive(w) && (len(w) == 2 || w[2] == '/' || w[2:] == `\`) }

// isCmdlet tells PowerShell's own commands, which take their arguments as data, from programs.
func isCmdlet(name string) bool {
	const verbs edges.Words = "add clear compare convert convertfrom convertto copy export format get import invoke " +
		"measure move new out read remove rename select set show split start stop tee test wait write"
	verb, _, ok := strings.Cut(name, "-")
	return ok && verbs.Has(verb) || name == "sls"
}

// unknownProgram reads a command whose name cannot be resolved. It may be Remove-Item.
func (r reader) unknownProgram(args, input []string) {
	r.result.Lost = r.result.Lost || !r.alsoBash
	r.addNative(word.Unknown, args, input)
	if flagged := asArguments(args); flagged.has("recurse", 2) {
		r.reach = shell.UnknownName
		r.removeItem("remove-item", flagged, input)
	}
}

// launches follows the Windows shells that a reading of bash has found.
func (r reader) launches(bash *shell.Analysis, depth int) {
	w, reading := &r.Edges.Delete.Windows, &r.Edges.Delete.Reading
	for _, c := range bash.Calls {
		r.reach, r.depth = c.Reach, depth+c.Depth
		name, args := rawtext.Program(c.Name), c.Args
		if !isShell(w, name) {
			i := slices.IndexFunc(args, func(arg string) bool { return len(arg) < 300 && isShell(w, rawtext.Program(arg)) })
			if i < 0 || reading.DataPrograms.Has(name) || name == "git" {
				continue
			}
			if _, wraps := reading.Wrapper(name); wraps {
				continue
			}
			if name, args = rawtext.Program(args[i]), args[i+1:]; r.reach == shell.Here {
				r.reach = shell.Argument
			}
		}
		r.state = &state{}
		for _, dir := range c.Dirs {
			if dir == word.Unknown && r.Setting.Setting.Dir == "" { // package shell knows no Windows directory
				dir = r.result.Dir
			}
			r.dirs = append(r.dirs, strings.ReplaceAll(dir, "/"+word.Physical, ""))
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
	if name == "cmd" {
		read = r.cmd
		text, given = cmdPayload(args)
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
	const takeValues edges.Words = "executionpolicy ep windowstyle inputformat if outputformat of configurationname " +
		"configurationfile custompipename settingsfile psconsolefile version"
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
		case abbreviates(flag, "command", 1):
			return strings.Join(rest, " "), true
		case abbreviates(flag, "commandwithargs", 8) || abbreviates(flag, "cwa", 3):
			return rest[0], true
		case isEncodedCommand(flag):
			return decode(rest[0]), true
		case abbreviates(flag, "file", 1):
			return "", true // a script on disk
		case abbreviates(flag, "workingdirectory", 2) || abbreviates(flag, "wd", 2):
			r.moveTo(rest[:1], true)
			args = rest
		case takeValues.Any(func(name string) bool { return abbreviates(flag, name, 1) && !abbreviates(flag, "i", 1) }):
			args = rest
		}
	}
	return strings.Join(args, " "), len(args) > 0
}

func isEncodedCommand(flag string) bool {
	return abbreviates(flag, "encodedcommand", 1) || abbreviates(flag, "ec", 2)
}

// decode reads base64 of UTF-16LE. What cannot be decoded is unknown.
func decode(encoded string) string {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(encoded), ""), "="))
	if err != nil {
		return word.Unknown
	}
	return withoutMarks(utf16text.Decode(data, binary.LittleEndian))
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
