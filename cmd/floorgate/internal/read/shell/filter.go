package shell

import (
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// filter follows constant text through the programs that print, copy or link it. Every other program
// prints unknown text, and may change a file that it is given.
func (r reader) filter(name string, args []string, s state) state {
	switch {
	case name == "tee":
		options, files := getopt.Spec{Permute: true}.Split(args)
		appends := getopt.Has(options, r.Options.Get().TeeAppend...) || len(r.get(s, stdin)) > 1
		for _, text := range r.get(s, stdin) {
			for _, f := range files {
				s = r.store(s, r.paths(s, f), text, appends)
			}
		}
		r.emit(r.get(s, stdin)...)
		return s
	case r.Files.Copiers.Has(name):
		return r.copyFiles(name, args, s)
	case name == "sed":
		s = r.sedCommands(args, s)
	}
	if r.out != nil {
		r.emit(r.printed(name, args, s)...)
	}
	if r.hasFiles() && (r.Files.Editors.Has(name) || !r.Files.ModeChangers.Has(name) && !r.DataPrograms.Has(name)) {
		for _, arg := range args {
			if !r.isDescriptor(arg) && len(r.written(arg, s)) > 0 {
				s = r.store(s, r.paths(s, arg), "\n"+word.Unknown, true)
			}
		}
	}
	return s
}

// printed returns the possible outputs of a program.
func (r reader) printed(name string, args []string, s state) []string {
	options, operands := getopt.Spec{}.Split(args)
	switch name {
	case "echo", "print":
		return r.echo(name, args)
	case "printf":
		texts := []string{r.printf(operands)}
		if r.zsh && len(operands) > 0 && strings.Contains(operands[0], "%b") { // zsh decodes fewer escapes
			texts = r.union(texts, []string{r.printf(append([]string{strings.ReplaceAll(operands[0], "%b", "%s")}, operands[1:]...))})
		}
		return texts
	case "cat":
		if len(options) == 0 {
			return r.concatenate(operands, s)
		}
	case "base64":
		return r.decode(args, s)
	case "mktemp":
		return r.mktemp(args, s)
	case "pwd":
		if getopt.Has(options, "-P") {
			s = r.within(s, ".")
		}
		return lines(r.get(s, directory)...)
	case "realpath", "readlink":
		if len(operands) == 1 && (name == "realpath" && len(options) == 0 || getopt.Has(options, r.Options.Get().ReadlinkResolve...)) {
			return lines(r.get(r.within(s, operands[0]), directory)...)
		}
	case "dirname":
		if len(operands) == 1 {
			return lines(dirname(r.Machine.InBash(operands[0])))
		}
	case "basename":
		if len(args) == 1 {
			return lines(exactly(args[0], path.Base(args[0])))
		}
	}
	if r.Output.Silent.Has(name) {
		return nil
	}
	if texts, ok := r.idiomOutput(name, args, s); ok {
		return texts
	}
	switch found := r.foundInput(s); {
	case (found != nil || r.holdsGlob(s)) && r.selectsLines(name, args):
		r.listings++
		return r.narrowed(r.get(s, stdin), name, args)
	case found == nil:
		return unknownValue
	default:
		return lines(strings.Join(append(found, word.Unknown), "\n")) // it may pass them on
	}
}

func lines(texts ...string) []string {
	ended := make([]string, len(texts))
	for i, text := range texts {
		ended[i] = text + "\n"
	}
	return ended
}

// selectsLines reports whether a program only drops or orders the lines of its input.
func (r reader) selectsLines(name string, args []string) bool {
	searches := r.Output.LineSearchers.Has(name)
	if !searches && !r.Output.LineFilters.Has(name) {
		return false
	}
	known := r.Options.Get()
	options, operands := getopt.Spec{Valued: known.FilterValued, Permute: true}.Split(args)
	if searches && len(operands) > 0 {
		operands = operands[1:] // the pattern
	}
	return len(operands) == 0 && !slices.ContainsFunc(options, func(o getopt.Option) bool {
		return o.Is(known.FilterOtherOutput...) && (name != "sort" || !o.Is(known.SortSameLines...))
	})
}

// foundInput returns the results of find that are on standard input.
func (r reader) foundInput(s state) (found []string) {
	for _, text := range r.get(s, stdin) {
		r.spendOn(text)
		for line := range strings.SplitSeq(text, "\n") {
			if word.IsFound(line) {
				found = r.union(found, []string{line})
			}
		}
	}
	return found
}

func (r reader) concatenate(files []string, s state) []string {
	if len(files) == 0 {
		files = []string{"-"}
	}
	texts := emptyValue
	for _, f := range files {
		if f == "-" {
			f = "/dev/stdin"
		}
		var longer []string
		for _, head := range texts {
			for _, tail := range r.contents(f, s) {
				r.spendOn(head)
				longer = r.union(longer, []string{head + tail})
			}
		}
		texts = longer
	}
	return texts
}

func (r reader) decode(args []string, s state) []string {
	options, files := getopt.Spec{Valued: r.Options.Get().Base64Valued, Permute: true}.Split(args)
	var texts []string
	for _, text := range r.concatenate(files, s) {
		r.spendOn(text)
		if !getopt.Has(options, r.Options.Get().Base64Decode...) {
			texts = append(texts, exactly(text, base64.StdEncoding.EncodeToString([]byte(text))+"\n"))
			continue
		}
		decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\n"))
		if text = word.WithoutMarks(string(decoded)); err != nil {
			text += word.Unknown
		}
		r.noteData(text)
		texts = append(texts, text)
	}
	return texts
}

// mktemp returns the name of a new file or folder.
func (r reader) mktemp(args []string, s state) []string {
	options, operands := getopt.Spec{Valued: r.Options.Get().MktempValued, Permute: true}.Split(args)
	name := "tmp."
	if len(operands) > 0 {
		name = strings.TrimRight(operands[0], "X")
	}
	name += word.Fresh + strconv.Itoa(int(r.at))
	dir, hasDir := getopt.Find(options, r.Options.Get().MktempInFolder...)
	switch {
	case dir != "":
		return lines(dir + "/" + name)
	case len(operands) > 0 && !hasDir && !getopt.Has(options, r.Options.Get().MktempInTmpdir...):
		return lines(name)
	}
	var names []string
	for _, dir := range r.get(s, key{variable, "TMPDIR"}) {
		if dir == absent || dir == unset {
			dir = ""
		}
		names = append(names, cmp.Or(strings.TrimSuffix(dir, "/"), r.Output.MktempFolder)+"/"+name)
	}
	return lines(names...)
}

// copyFiles follows text and links to their new names. Whether the last operand is a folder is not known
// here, so both readings are kept.
func (r reader) copyFiles(program string, args []string, s state) state {
	known := r.Options.Get()
	options, operands := getopt.Spec{Valued: slices.Concat(known.CopyValued, known.CopyInto), Permute: true}.Split(args)
	dir, intoDir := getopt.Find(options, known.CopyInto...)
	switch {
	case !intoDir && len(operands) > 1:
		dir, operands = operands[len(operands)-1], operands[:len(operands)-1]
	case !intoDir:
		dir, intoDir = ".", true
	}
	symbolic := getopt.Has(options, known.CopySymbolic...) && r.Files.LinkMakers.Has(program)
	relative := getopt.Has(options, known.CopyRelative...)
	dir = r.Machine.InBash(dir)
	for _, from := range operands {
		from = r.Machine.InBash(from)
		names := []string{dir + "/" + path.Base(from)}
		if last := path.Base(dir); !intoDir && len(operands) == 1 && last != "." && last != ".." && !strings.HasSuffix(dir, "/") {
			names = append(names, dir)
		}
		texts := r.written(from, s)
		for _, to := range r.paths(s, names...) {
			if len(texts) > 0 {
				r.noteFile(to)
				s = r.add(s, to, texts...)
			}
		}
		for _, cwd := range r.get(s, directory) {
			for _, name := range names {
				link := effect.Link{Path: word.Join(cwd, name), Target: from, Copy: !symbolic, Moved: r.Files.Movers.Has(program), Replaces: r.removed}
				if link.Copy || relative {
					link.Target = word.Join(cwd, from)
				}
				s = r.link(s, link)
			}
		}
	}
	return s
}

// link records a link. It also counts the links in the state, so that a loop sees a change and reads its body again.
func (r reader) link(s state, link effect.Link) state {
	r.spend((1 + len(r.links)/bindingsPerStep) * (1 + (len(link.Path)+len(link.Target))/copiedPerStep))
	for _, later := range slices.Backward(r.links) {
		if later == link {
			return s
		}
		if link.Copy && !later.Copy { // the original may have become a link since
			break
		}
	}
	r.noteLinkName(link)
	if r.links = append(r.links, link); r.isFloorProgram(word.Program(link.Target)) {
		r.programLinks = append(r.programLinks, link)
	}
	return s.with(linkCount, strconv.Itoa(len(r.links)))
}

// sedCommands reads the e command and the e flag, with which GNU sed runs text.
func (r reader) sedCommands(args []string, s state) state {
	for _, arg := range args {
		if command, ok := strings.CutPrefix(strings.TrimLeft(arg, "0123456789$, "), "e "); ok {
			s = r.childShell(command, nil, s)
		} else if len(arg) > 3 && arg[0] == 's' && strings.Count(arg, arg[1:2]) >= 3 && word.NameLength(arg[1:]) == 0 {
			if flags := arg[strings.LastIndex(arg, arg[1:2])+1:]; strings.Contains(flags, "e") && r.Options.Get().SedFlagLetters.Spells(flags) {
				r.runUnknownCode(s)
			}
		} else if arg == "e" {
			r.runUnknownCode(s)
		}
	}
	return s
}
