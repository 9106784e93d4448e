package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Folders tells what is on the disk before the command starts.
type Folders interface {
	// Folder returns where an absolute path leads, given the links that the command has made, and what is there. The
	// place is empty if that cannot be told.
	Folder(path string, links []effect.Link) (place string, found effect.Folder)
	// Matches returns all that fits a path with a glob in its last component, or nothing if that cannot be told.
	Matches(glob string) []string
}

// folder asks about a path. The links that the command made cost work at every component, and matter only to a path
// that passes one of their names.
func (r reader) folder(p string) (place string, found effect.Folder) {
	if len(r.links) == 0 {
		return r.Folders.Folder(p, nil)
	}
	passes := r.linkNames[word.Unknown]
	for name := range strings.SplitSeq(strings.ToLower(p), "/") {
		passes = passes || r.linkNames[name]
	}
	if !passes {
		if place, found = r.Folders.Folder(p, nil); place == path.Clean(p) {
			return place, found
		}
	}
	return r.Folders.Folder(p, r.links)
}

func (a *analyzer) noteLinkName(link effect.Link) {
	if a.linkNames == nil {
		a.linkNames = map[string]bool{}
	}
	if name := path.Base(link.Path); !word.Exact(name) {
		a.linkNames[word.Unknown] = true
	} else {
		a.linkNames[strings.ToLower(name)] = true
	}
}

// removals records the paths that the command may have removed so far, in any branch.
type removals struct {
	anything bool
	seen     map[string]bool
	searches []int               // the deletes that count by their name alone, also for the shells around them
	pending  []string            // whose folders have not been looked up yet, since no cd has asked
	byName   map[string][]string // each under the last of its components that is plain text, in lower case
	made     map[string][]string // the folders that the command made, under each of their components
	names    []string            // the patterns of the searches that remove only entries of such a name
	touched  map[string]bool     // the last components of the files that touch may have made, which are in the way of mkdir
	trusted  int                 // the number of times that a cd was taken to succeed
}

// canEnter reports whether a cd is sure to succeed: the folder is there or the command made it, and nothing before could
// have removed it.
func (r reader) canEnter(s state, from, to string) bool {
	if r.Folders == nil || r.containers > 0 || r.background && r.distrustsJobs || !word.Known(to) {
		return false
	}
	if word.IsGlob(to) && !isWithin(from, to) {
		return r.canEnterEach(s, from, to)
	}
	sure := r.surely(s, key{madeFolder, to})
	if !sure && !r.removals.anything {
		place, found := to, effect.OpenFolder
		if !isWithin(from, to) { // the shell has come through the folders above it
			place, found = r.folder(to)
		}
		sure = found == effect.OpenFolder && !r.wasRemoved(to) && (place == to || !r.wasRemoved(place))
	}
	if sure {
		r.removals.trusted++
	}
	return sure
}

// canPass reports whether the folders are there that an operand of cd names and then leaves by "..", as a/.. does.
func (r reader) canPass(s state, from string, operands []string) bool {
	way := strings.Join(operands, "")
	for at := len(way) - len(strings.TrimLeft(way, "./")); ; at++ {
		next := strings.Index(way[min(at, len(way)):], "/..")
		if next < 0 {
			return true
		}
		at += next
		if r.spendReading(way); !r.canEnter(s, from, logical(from, way[:at])) {
			return false
		}
	}
}

// canEnterEach is [reader.canEnter] for the item of a loop over a glob: there is a match, and each is a folder.
func (r reader) canEnterEach(s state, from, glob string) bool {
	if !r.oneMatch || len(r.links) > 0 || slices.ContainsFunc(r.keys(s, file), func(k key) bool { return r.takes(glob, k.name) }) {
		return false
	}
	matches := r.Folders.Matches(glob)
	return len(matches) > 0 && len(matches) <= r.Limits.LoopItems && !slices.ContainsFunc(matches, func(dir string) bool {
		r.spendReading(dir)
		return !word.Exact(dir) || !r.canEnter(s, from, dir)
	})
}

func isWithin(p, dir string) bool {
	rest, ok := strings.CutPrefix(p, strings.TrimSuffix(dir, "/"))
	return p == dir || ok && strings.HasPrefix(rest, "/")
}

func (r reader) wasRemoved(p string) bool {
	for _, pattern := range r.removals.pending {
		r.fileRemoval(pattern)
		fixed := pattern[:strings.IndexFunc(pattern+word.Unknown, word.IsMark)]
		dir := fixed[:strings.LastIndexByte(fixed, '/')+1]
		if place, _ := r.folder(dir); place == "" {
			r.removals.anything = true
		} else if through := path.Join(place, pattern[len(dir):]); through != path.Clean(pattern) {
			r.fileRemoval(through)
		}
	}
	r.removals.pending = nil
	for _, sought := range r.removals.names {
		r.spend(1 + len(sought)*len(p)/scannedPerStep)
		if sought == word.Unknown || slices.ContainsFunc(strings.Split(p, "/"), func(name string) bool { return word.Match(sought, name) }) {
			return true
		}
	}
	for name := range strings.SplitSeq(strings.ToLower(p), "/") {
		if slices.ContainsFunc(r.removals.byName[name], func(pattern string) bool { return r.takes(pattern, p) }) {
			return true
		}
	}
	return r.removals.anything
}

func (r reader) fileRemoval(pattern string) {
	pattern = path.Clean(pattern)
	name := lastPlainName(pattern)
	r.removals.byName[name] = append(r.removals.byName[name], pattern)
}

func lastPlainName(pattern string) string {
	for ; !word.Exact(path.Base(pattern)); pattern = path.Dir(pattern) {
	}
	return strings.ToLower(strings.Trim(path.Base(pattern), "/"))
}

// takes reports whether removing what fits a pattern can take the folder p. What a search finds may be at any depth.
func (r reader) takes(pattern, p string) bool {
	r.spend(1 + (len(pattern)+len(p))/copiedPerStep)
	for pattern != "" {
		if p == "" {
			return false
		}
		var want, got string
		want, pattern, _ = strings.Cut(pattern, "/")
		got, p, _ = strings.Cut(p, "/")
		if start, ok := strings.CutSuffix(want, word.Below); ok && strings.Trim(start, ".") != "" && word.Exact(start+got) {
			return strings.EqualFold(start, got)
		} else if word.IsFound(want + got) {
			return true
		}
		if word.IsGlob(want) {
			r.spend(len(want) * len(got) / scannedPerStep)
		}
		if !strings.EqualFold(want, got) && (!word.IsGlob(want) || !word.MatchName(want, got)) {
			return false
		}
	}
	return true
}

// jobEnters is on once a background job has taken a cd to succeed. What is removed from then on may come first.
var jobEnters = key{setting, "job enters"}

// changingFolders reads a program, and records the folders that it makes and the paths that it may remove.
func (r reader) changingFolders(argv []string, before state, read func() outcome) outcome {
	deletes, calls := len(r.result.Deletes), len(r.result.Calls)
	o := read()
	if r.Folders == nil || r.containers > 0 {
		return o
	}
	remove := func(s state, site effect.Site, target string) state {
		r.raced = r.raced || r.possibly(before, jobEnters)
		return r.noteRemoval(s, site, target)
	}
	sought := r.soughtName(r.result.Calls[calls:])
	if all := r.result.Calls; calls > 0 && len(all) > calls && all[calls].Name == "xargs" { // the search is the call before
		sought = r.soughtName(slices.Concat(all[calls-1:calls], all[calls+1:]))
	}
	return o.each(func(s state) state {
		for i, d := range r.result.Deletes[deletes:] {
			if _, done := slices.BinarySearch(r.removals.searches, deletes+i); done {
				continue
			}
			if start, found := strings.CutSuffix(d.Target, word.Below); found && sought != "" && word.Exact(start) && len(r.removals.made) == 0 && len(r.links) == 0 {
				r.raced = r.raced || r.possibly(before, jobEnters)
				r.removals.searches = append(r.removals.searches, deletes+i)
				r.removals.names = r.union(r.removals.names, []string{sought})
			} else {
				s = remove(s, d.Site, d.Target)
			}
		}
		for _, c := range r.result.Calls[calls:] {
			r.noteTouched(c)
			for _, target := range r.removedBy(c) {
				s = remove(s, c.Site, target)
			}
		}
		if args, ok := r.mkdirOf(argv, r.result.Calls[calls:], s); ok {
			s = r.makeFolders(args, s)
		}
		return s
	})
}

// soughtName returns the pattern of -name, if the calls are a find that can match nothing else and its plain deleters.
func (r reader) soughtName(calls []effect.Call) string {
	for len(calls) > 0 {
		if _, wraps := r.wrapperNamed(calls[0].Name); !wraps || calls[0].Name == "xargs" {
			break
		}
		calls = calls[1:]
	}
	if len(calls) == 0 || !r.Edges.Delete.Find.Programs.Has(calls[0].Name) ||
		slices.ContainsFunc(calls[1:], func(c effect.Call) bool { return r.Edges.Delete.Deleter(c.Name) == nil }) {
		return ""
	}
	args := calls[0].Args
	at := slices.Index(args, "-name")
	if at < 0 || at+1 == len(args) || !word.Exact(strings.Join(args, "")) || strings.Contains(args[at+1], `\`) ||
		slices.ContainsFunc(args[:at], func(arg string) bool {
			return strings.HasPrefix(arg, "-") && !edges.Words("-type -maxdepth -mindepth").Has(arg)
		}) ||
		slices.ContainsFunc(args, edges.Words("-o -or , ! -not").Has) {
		return ""
	}
	return word.Pattern(args[at+1])
}

func (r reader) noteTouched(c effect.Call) {
	if c.Name != "touch" {
		return
	}
	if r.removals.touched == nil {
		r.removals.touched = map[string]bool{}
	}
	for _, arg := range c.Args {
		r.removals.touched[path.Base(arg)] = true
	}
}

// mkdirOf returns the arguments of mkdir, if that is what a command runs as it is written, behind wrappers or not.
func (r reader) mkdirOf(argv []string, calls []effect.Call, s state) (args []string, ok bool) {
	for _, c := range calls {
		if c.Name == "mkdir" {
			return c.Args, len(c.Args) <= len(argv) && slices.Equal(c.Args, argv[len(argv)-len(c.Args):]) && slices.Equal(c.Dirs, r.get(s, directory))
		}
		if _, wraps := r.wrapperNamed(c.Name); !wraps || c.Name == "xargs" {
			break
		}
	}
	return nil, false
}

// removedBy returns the paths that a call can put out of reach, other than by a recursive delete.
func (r reader) removedBy(c effect.Call) []string {
	deletes, links := r.Edges.Delete.Deleter(c.Name) != nil, c.Name == "ln"
	verbs := r.Files.RemovingVerbs[c.Name]
	if !deletes && !links && !r.Files.PlainRemovers.Has(c.Name) && !r.Files.ModeChangers.Has(c.Name) && !slices.ContainsFunc(c.Args, verbs.Has) {
		return nil
	}
	options, operands := getopt.Spec{Permute: true}.Split(c.Args)
	switch {
	case deletes: // of all that leads to a folder, it can take only a link
		return slices.DeleteFunc(slices.Clone(operands), func(o string) bool { return !word.Exact(o) })
	case len(operands) == 0, r.Files.ModeChangers.Has(c.Name) && strings.Contains(operands[0], "+"):
		return nil
	case links:
		return operands[len(operands)-1:]
	case r.Files.Copiers.Has(c.Name) && !getopt.Has(options, r.Options.Get().CopyInto...):
		return operands[:len(operands)-1]
	}
	return operands
}

func (r reader) noteRemoval(s state, site effect.Site, target string) state {
	if target == "" || site.Script != nil { // as a cd inside a script does, one after it is taken to succeed
		return s
	}
	if r.removals.seen == nil {
		r.removals.seen, r.removals.byName = map[string]bool{}, map[string][]string{}
	}
	for _, dir := range site.Dirs {
		pattern := strings.ReplaceAll(word.Join(dir, target), "/"+word.Physical, "")
		r.spend(1 + len(pattern)/copiedPerStep)
		if !word.Known(pattern) {
			r.removals.anything = true
			for _, k := range r.keys(s, madeFolder) {
				s = s.with(k, "")
			}
			return s
		}
		if !r.removals.anything && !r.removals.seen[pattern] {
			r.removals.seen[pattern], r.removals.pending = true, append(r.removals.pending, pattern)
		}
		s = r.unmake(s, path.Clean(pattern))
		if strings.HasPrefix(target, "/") {
			break
		}
	}
	return s
}

// unmake forgets that the command made the folders which a removal can take.
func (r reader) unmake(s state, pattern string) state {
	if len(r.removals.made) == 0 {
		return s
	}
	made := r.removals.made[lastPlainName(pattern)]
	r.spend(len(made) / bindingsPerStep)
	for _, dir := range made {
		if strings.EqualFold(dir[:min(len(dir), len(pattern))], pattern) || !word.Exact(pattern) {
			if r.takes(pattern, dir) {
				s = s.with(key{madeFolder, dir}, "")
			}
		}
	}
	return s
}

// makeFolders is mkdir. It is sure to make a folder only where no file is in the way, and the folder above is there.
func (r reader) makeFolders(args []string, s state) state {
	options, operands := getopt.Spec{Permute: true}.Split(args)
	dirs, parents := r.get(s, directory), getopt.Has(options, "-p", "--parents")
	if len(dirs) > 1 && len(r.get(s, intended)) > 1 || slices.ContainsFunc(options, func(o getopt.Option) bool { return !o.Is("-p", "--parents", "-v", "--verbose") }) {
		return s
	}
	for _, name := range operands {
		for _, from := range dirs { // if a failed step has left the shell elsewhere, a cd starts from there too
			dir := logical(from, name)
			if r.spendReading(dir); word.Known(dir) && !word.IsGlob(dir) && len(dir) <= r.Edges.Delete.Places.Limits.PathBytes {
				s, _ = r.makeFolder(s, from, dir, parents)
			}
		}
	}
	return s
}

// freeFolder returns the one folder of a mkdir that cannot fail for finding it there: it has -p, or the program before
// it has deleted the folder, or no program came before and the disk lacks it. Otherwise it returns the empty string.
func (r reader) freeFolder(argv []string, earlierCalls int, s state) string {
	args, isMkdir := r.mkdirOf(argv, r.result.Calls[earlierCalls:], s)
	if !isMkdir || r.Folders == nil || r.containers > 0 {
		return ""
	}
	options, operands := getopt.Spec{Permute: true}.Split(args)
	dirs := r.get(s, directory)
	if len(operands) != 1 || len(dirs) != 1 || !word.Exact(dirs[0]+operands[0]) {
		return ""
	}
	dir := logical(dirs[0], operands[0])
	if getopt.Has(options, "-p", "--parents") || r.justDeleted(dir, r.result.Calls[:earlierCalls]) {
		return dir
	}
	if earlierCalls == 0 {
		if _, found := r.folder(dir); found == effect.NothingYet {
			return dir
		}
	}
	return ""
}

// justDeleted reports whether the last of the calls was a recursive rm whose last operand is a folder.
func (r reader) justDeleted(dir string, calls []effect.Call) bool {
	deletes := r.result.Deletes
	if len(calls) == 0 || len(deletes) == 0 {
		return false
	}
	c, d := calls[len(calls)-1], deletes[len(deletes)-1]
	return r.Edges.Delete.Deleter(c.Name) != nil && slices.Contains(c.Args, d.Target) && d.Extent == effect.Recursive &&
		d.Runs == effect.Here && len(d.Dirs) == 1 && logical(d.Dirs[0], d.Target) == dir
}

func (r reader) makeFolder(s state, from, dir string, parents bool) (_ state, made bool) {
	r.spendOn(dir)
	if _, found := r.folder(dir); found == effect.NoFolder || dir == "/" || r.removals.touched[path.Base(dir)] || r.hasFiles() && r.get(s, key{file, dir})[0] != "" {
		return s, false
	}
	if made = r.canEnter(s, from, path.Dir(dir)); !made && parents {
		s, made = r.makeFolder(s, from, path.Dir(dir), true)
	}
	if made {
		s = r.noteMade(s, dir)
	}
	return s, made
}

func (r reader) noteMade(s state, dir string) state {
	if r.removals.made == nil {
		r.removals.made = map[string][]string{}
	}
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		if made := r.removals.made[name]; len(made) == 0 || made[len(made)-1] != dir {
			r.removals.made[name] = append(made, dir)
		}
	}
	r.spend(strings.Count(dir, "/") / 2)
	return s.with(key{madeFolder, dir}, on)
}
