package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A script on disk can only add a question. So the command is first read without any, and that reading stands as it
// is. If it met a script, the command is read a second time with the scripts, on a budget of its own.

// Scripts gives the readings of one tool call the files on disk.
type Scripts struct {
	// Read returns the text of the file that a name means at a site, for each of the site's directories that has it.
	Read func(site effect.Site, name string) []effect.File
	work int
}

// scriptReading is what one analysis knows about scripts on disk.
type scriptReading struct {
	reading bool           // this is the second reading
	met     bool           // the first one has met a script
	fed     bool           // or the text of one, which a shell may get
	running []*effect.File // those that are being read, outermost first
}

func (s *scriptReading) current() *effect.File {
	if len(s.running) == 0 {
		return nil
	}
	return s.running[len(s.running)-1]
}

// readScripts makes the second reading, if the first calls for it.
func (a *analyzer) readScripts(command string) {
	if !a.scripts.met && (!a.scripts.fed || !a.ranUnknownCode) {
		return
	}
	setting := a.Setting
	setting.Spent = a.Scripts.work
	second := newAnalyzer(setting)
	second.scripts.reading = true
	second.read(word.WithoutMarks(command))
	a.Scripts.work = second.result.Work
	a.result.InScripts = &effect.Effects{Calls: second.result.Calls, Deletes: second.result.Deletes, Writes: second.result.Writes}
}

// onDisk returns the files that a name may mean, where the command has not written them.
func (r reader) onDisk(name string, s state) []effect.File {
	if r.Scripts == nil || r.scripts.met || r.runs != effect.Here || r.containers > 0 || !isExactOrGlob(name) || name == "" || r.isDescriptor(name) {
		return nil
	}
	site := effect.Site{Dirs: r.get(s, directory), Links: r.links}
	files := r.Scripts.Read(site, name)
	for _, link := range r.links { // it may be a copy that the command made
		if len(files) == 0 && link.Copy && path.Base(link.Path) == path.Base(name) {
			files = r.Scripts.Read(site, link.Target)
		}
	}
	return files
}

// isExactOrGlob reports whether a name holds no mark, apart from a glob in its last component.
func isExactOrGlob(name string) bool {
	return word.Exact(name) || word.Exact(path.Dir(name)) && word.Exact(word.Literal(name))
}

// scriptsNamed returns the scripts that are to be read now. The first reading only notes that there are some.
func (r reader) scriptsNamed(name string, s state, isScript func(text string) bool) []effect.File {
	files := slices.DeleteFunc(r.onDisk(name, s), func(f effect.File) bool {
		callers := r.scripts.running[:max(0, len(r.scripts.running)-1)] // it may run itself once
		return !isScript(f.Text) || slices.ContainsFunc(callers, func(caller *effect.File) bool { return caller.Path == f.Path })
	})
	if !r.scripts.reading {
		r.scripts.met = r.scripts.met || len(files) > 0
		return nil
	}
	return files
}

func isText(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return text != "" && !strings.Contains(first, "\x00")
}

// shellOf returns the program that the first line of a script names. A shell runs a file without such a line itself.
func shellOf(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	line, ok := strings.CutPrefix(first, "#!")
	if !ok {
		return "sh"
	}
	for field := range strings.FieldsSeq(line) {
		if name := word.Program(field); name != "env" && !strings.HasPrefix(field, "-") && !isAssignment(field) {
			return name
		}
	}
	return ""
}

func (r reader) isShellScript(text string) bool {
	shell := shellOf(text)
	return isText(text) && r.Shells.Programs.Has(shell) && !r.Shells.OtherGrammars.Has(shell)
}

// inScript reads something while a script counts as running.
func (r reader) inScript(f effect.File, read func(text string)) {
	r.spendReading(f.Text)
	r.scripts.running = append(r.scripts.running, &f)
	defer func() { r.scripts.running = r.scripts.running[:len(r.scripts.running)-1] }()
	read(word.WithoutMarks(f.Text))
}

// runScript reads a script in a shell of its own. It may take half of the budget that is left, so that a long script
// hides no later one.
func (r reader) runScript(f effect.File, argv []string, s state, options ...key) state {
	r.inScript(f, func(text string) {
		s = r.keepFiles(s, r.tentatively((r.result.Work+r.limit)/2, s, func(r reader, s state) outcome {
			return either(r.childShell(text, argv, s, options...))
		}))
	})
	return s
}

// runFromPath reads the script that a command word names in a folder which the command itself put on the search path.
func (r reader) runFromPath(argv []string, s state) state {
	for _, search := range r.get(s, key{variable, "PATH"}) {
		for dir := range strings.SplitSeq(search, ":") {
			if dir != "" && word.Exact(dir) && !r.scripts.met {
				r.spend(1)
				s = r.runFromDisk(slices.Concat([]string{dir + "/" + argv[0]}, argv[1:]), s)
			}
		}
	}
	return s
}

// runFromDisk reads the script that a command word names.
func (r reader) runFromDisk(argv []string, s state) state {
	if !strings.Contains(argv[0], "/") {
		return r.runFromPath(argv, s)
	}
	if len(r.written(argv[0], s)) > 0 {
		return s
	}
	for _, f := range r.scriptsNamed(argv[0], s, r.isShellScript) {
		r.zsh = shellOf(f.Text) == "zsh"
		s = r.runScript(f, argv, s)
	}
	return s
}

// runOperandFromDisk reads the script that a shell is given as its first operand.
func (r reader) runOperandFromDisk(shell string, operands []string, s state, options []key) state {
	if r.Shells.OtherGrammars.Has(shell) || len(r.written(operands[0], s)) > 0 {
		return s
	}
	for _, f := range r.scriptsNamed(operands[0], s, isText) {
		s = r.runScript(f, operands, s, options...)
	}
	return s
}

// runInArguments reads a script that another program is told to run, as in uv run ./tidy.sh or op run -- bash tidy.sh.
func (r reader) runInArguments(program string, args []string, s state) {
	if r.Remotes.Has(program) || r.Files.Copiers.Has(program) {
		return
	}
	before := ""
	for i, arg := range args {
		switch {
		case arg == "--":
			continue
		case r.DataVerbs[program].Has(arg), r.DataProgramsInArguments.Has(arg):
			return
		case r.Shells.RunVerbs.Has(before) && strings.Contains(arg, "/"):
			r.runFromDisk(args[i:], s)
			return
		case r.Shells.Programs.Has(arg) && i+1 < len(args) && (!strings.HasPrefix(before, "-") || args[i-1] == "--"):
			r.zsh = arg == "zsh"
			r.runOperandFromDisk(arg, args[i+1:], s, nil)
			return
		}
		before = arg
	}
}

// sourceFromDisk reads a sourced script in this shell. Where there is none to read, it may have set any variable.
func (r reader) sourceFromDisk(operands []string, s state) outcome {
	files := r.scriptsNamed(operands[0], s, isText)
	if len(files) == 0 {
		return either(r.afterSourcing(operands[0], s))
	}
	var own []key
	inside := s
	if len(operands) > 1 {
		own, inside = []key{positional}, s.with(positional, listOf(operands[1:]...))
	}
	o := ended(s)
	for _, f := range files {
		r.inScript(f, func(text string) { o = r.merge(o, r.payload(text, inside)) })
	}
	r.frame.returned = r.restore(either(r.frame.returned), s, own...).ok
	return r.restore(o, s, own...)
}

// fedFromDisk returns the possible texts of a file on disk that is printed or redirected. Only a script's are known.
func (r reader) fedFromDisk(name string, s state) (texts []string) {
	if !r.Shells.ScriptSuffixes.Any(func(suffix string) bool { return strings.HasSuffix(name, suffix) }) {
		return unknownValue
	}
	if !r.scripts.reading {
		r.scripts.fed = r.Scripts != nil
		return unknownValue
	}
	for _, f := range r.onDisk(name, s) {
		r.spendReading(f.Text)
		texts = append(texts, word.WithoutMarks(f.Text))
	}
	if len(texts) == 0 {
		return unknownValue
	}
	return texts
}
