package powershell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// command reads one command and returns what it may put out. Input is nil at the start of a pipeline.
func (r reader) command(terms []term, input []string, guarded bool) (output []string) {
	if terms[0].kind == block {
		r.arguments(terms[1:], input)
		return r.list(terms[0].body)
	}
	names := r.values(terms[0])
	if r.isRemoting(names[0], terms[1:]) {
		r = r.forked()
		r.runs = effect.Remotely
	}
	args := r.arguments(terms[1:], input)
	for _, written := range names {
		for _, name := range r.aliased(rawtext.Program(written)) {
			r.spend(callSteps + args.weight())
			r.noteCmdlet(name, args.words())
			output = r.union(output, r.named(name, args, input, guarded))
		}
	}
	return output
}

// noteCmdlet records a command as it was written, with the folders in which it may run.
func (r reader) noteCmdlet(name string, args []string) {
	site := effect.Site{Runs: effect.Here}
	for _, dir := range r.dirs {
		site.Dirs = append(site.Dirs, cmp.Or(r.Machine.Folder(dir), word.Unknown))
	}
	r.result.Cmdlets = append(r.result.Cmdlets, effect.Call{Site: site, Name: name, Args: args})
}

func (r reader) isRemoting(name string, terms []term) bool {
	return r.known().Cmdlets.InvokeCommand.Has(strings.ToLower(name)) && slices.ContainsFunc(terms, func(t term) bool {
		return t.kind == parameter && r.known().RemoteParameters.Has(t.text)
	})
}

func (r reader) aliased(name string) []string {
	if names, ok := r.variables["alias:"+name]; ok {
		return names
	}
	return []string{name}
}

func (r reader) named(name string, args arguments, input []string, guarded bool) []string {
	if _, ok := r.functions[name]; ok {
		r.invoke(name)
	}
	b := r.bind(args)
	switch cmdlets := &r.known().Cmdlets; {
	case cmdlets.SetLocation.Has(name):
		stops := slices.Concat(r.variables["erroractionpreference"], b.named["erroraction"], b.named["ea"])
		r.changeDirectory(b, guarded || len(stops) > 0 && strings.EqualFold(stops[len(stops)-1], "stop"))
	case cmdlets.PopLocation.Has(name):
		r.dirs = r.union(r.dirs, r.get("stack:"))
	case cmdlets.InvokeExpression.Has(name):
		for _, text := range r.union(b.take("command"), input) {
			r.payload(text)
		}
	case cmdlets.StartProcess.Has(name):
		r.startProcess(b)
	case cmdlets.SetAlias.Has(name):
		r.defineAlias(b)
	case cmdlets.SetVariable.Has(name):
		names := b.take("name")
		for _, name := range names {
			if r.set(variableName(name), unknown()); args.has(r.known().ForceParameters) {
				r.force(variableName(name), unknown())
			}
		}
	case name == "cd..": // a function that PowerShell defines
		r.moveTo([]string{".."}, true)
	default:
		if output, ok := r.source(name, args, input); ok {
			return output
		}
		if r.windows.Cmdlets.Has(name) && !rawtext.HasSwitch(args.words(), r.windows.RecursiveSwitch) {
			r.removeItem(name, args, input)
			return nil
		}
		r.program(name, args.words(), input)
		return unknown()
	}
	return nil
}

// changeDirectory keeps the old directory among the possible ones unless a failure would stop what follows.
func (r reader) changeDirectory(b bound, guarded bool) {
	to := b.paths()
	switch {
	case len(to) == 0:
		to = []string{"~"}
	case to[0] == "-" || to[0] == "+":
		to = unknown()
	}
	r.moveTo(to, guarded || r.canEnter(to))
}

// canEnter reports whether the disk shows that a change of directory succeeds. It shows that only for the first command
// of a call, since any other may have removed the folder.
func (r reader) canEnter(to []string) bool {
	if r.Folders == nil || r.alsoBash || r.runs != effect.Here || r.depth > 0 || len(r.result.Cmdlets) > 1 || len(r.result.Deletes) > 0 {
		return false
	}
	dirs := r.absolute(to)
	if len(dirs) != 1 || !word.Exact(dirs[0]) {
		return false
	}
	dir := r.Machine.Folder(dirs[0])
	if dir == "" {
		return false
	}
	_, found := r.Folders.Folder(dir, nil)
	return found == effect.OpenFolder
}

func (r reader) moveTo(to []string, surely bool) {
	r.set("stack:", r.union(r.variables["stack:"], r.dirs))
	dirs := r.absolute(to)
	if dirs == nil {
		dirs = []string{""} // among things that are no files
	}
	if !surely {
		dirs = r.union(dirs, r.dirs)
	}
	r.dirs = dirs
}

func (r reader) defineAlias(b bound) {
	names := b.take("name")
	var programs []string
	for _, value := range b.take("value") {
		programs = append(programs, rawtext.Program(value))
	}
	for _, name := range names {
		r.set("alias:"+strings.ToLower(name), programs)
	}
}

// source returns the output of the cmdlets that name paths or pass them on.
func (r reader) source(name string, args arguments, input []string) (output []string, ok bool) {
	b := r.bind(args)
	paths := func() []string { return r.union(b.paths(), input) }
	switch cmdlets := &r.known().Cmdlets; {
	case cmdlets.GetChildItem.Has(name):
		folders := paths()
		return r.children(folders, nameFilter(b.take("filter")), args.has(r.known().DeepListingParameters)), true
	case cmdlets.GetItem.Has(name):
		return r.absolute(paths()), true
	case cmdlets.GetLocation.Has(name):
		return r.dirs, true
	case cmdlets.GetCommand.Has(name):
		return b.take("name"), true
	case cmdlets.JoinPath.Has(name):
		output = b.take("path")
		for output = r.product(output, "/", b.take("childpath")); len(b.positional) > 0; {
			output = r.product(output, "/", b.take())
		}
		return orUnknown(output), true
	case cmdlets.WriteOutput.Has(name):
		return r.union(args.words(), input), true
	case cmdlets.WhereObject.Has(name):
		return input, true
	case cmdlets.SelectObject.Has(name):
		if property := b.named["expandproperty"]; property == nil || strings.EqualFold(property[0], "fullname") {
			return input, true
		}
		return unknown(), true
	case cmdlets.ForeachObject.Has(name):
		for _, a := range args {
			output = r.union(output, a.output)
		}
		return orUnknown(output), true
	}
	return nil, false
}

func orUnknown(values []string) []string {
	if len(values) == 0 {
		return unknown()
	}
	return values
}

// children returns what Get-ChildItem lists. Only the plain listing of a folder is narrowed to the given names.
func (r reader) children(folders []string, names string, recursive bool) (items []string) {
	if len(folders) == 0 {
		folders = []string{"."}
	}
	for _, p := range r.absolute(folders) {
		cut := strings.LastIndexByte(p, '/') + 1
		switch wild := word.IsGlob(p[cut:]); {
		case wild && recursive:
			p = p[:cut] + word.Below
		case recursive:
			p = strings.TrimSuffix(p, "/") + "/" + word.Below
		case !wild:
			p = strings.TrimSuffix(p, "/") + "/" + names
		}
		items = append(items, p)
	}
	return items
}

// removeItem reads Remove-Item. On a Mac, rm is the Unix program, so its flags count as well.
func (r reader) removeItem(name string, args arguments, input []string) {
	if args.has(r.known().DryRunParameters) {
		return
	}
	unix := slices.ContainsFunc(args, func(a argument) bool { return r.isUnixRecursive(a.flag) })
	recursive := unix || args.has(r.windows.Recurse)
	if slices.ContainsFunc(args, func(a argument) bool { return a.splat }) {
		r.spend(len(r.text) / bytesPerStep)
		recursive = recursive || strings.Contains(strings.ToLower(r.text), "recurse")
	}
	b := r.bind(args)
	words := b.paths()
	for _, more := range b.positional {
		words = append(words, patterns(more)...)
	}
	if len(words) == 0 || !word.Known(words[0]) && input != nil {
		words = append(words, input...)
	}
	// Bash reads such an rm better, unless the target is on a drive.
	bashToo := r.alsoBash && name == "rm" && !args.has(r.windows.RecurseUnlikeUnix)
	if bashToo && r.Machine.Windows && r.Setting.Setting.Dir != "" {
		// Git Bash has been followed. What still counts is a path such as C:\Users, which loses its backslashes there.
		words = slices.DeleteFunc(words, func(w string) bool { return !winpath.HasDrive(w) || !strings.Contains(w, `\`) })
	}
	for _, target := range r.absolute(words) {
		if (recursive || word.IsFound(target)) && (!bashToo || winpath.HasDrive(target) && word.Known(target)) {
			r.delete(effect.Delete{Target: target, Filtered: r.isFiltered(target)})
			if folder, deep := strings.CutSuffix(target, word.Below); deep && r.fedAll && !r.picking { // the folder is emptied
				r.delete(effect.Delete{Target: folder + word.StarDot})
			}
		}
	}
}

func (r reader) isUnixRecursive(flag string) bool {
	rm := r.Edges.Delete.Deleter("rm")
	return rm != nil && getopt.Spells(flag, rm.RecursiveOptions...) && (flag[1] == '-' || r.known().UnixRmLetters.Spells(flag[1:]))
}

func (r reader) delete(d effect.Delete) {
	if r.inLaunch && !winpath.IsWindows(d.Target) { // bash has expanded the payload, and its reading stands
		return
	}
	d.Site, d.Extent, d.WindowsPath = r.site(), effect.Recursive, winpath.IsWindows(d.Target)
	r.result.Deletes = append(r.result.Deletes, d)
}
