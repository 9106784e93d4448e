package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// otherDeleter records what a program deletes that has other uses too.
func (r reader) otherDeleter(name string, args []string, s state) {
	switch o := &r.Edges.Delete.Others; {
	case o.Git.Has(name):
		r.gitClean(name, args, s)
	case !r.Edges.MayName(name):
	case o.Rsync.Has(name):
		r.rsync(name, args, s)
	case o.Tar.Has(name):
		r.tar(name, args, s)
	case o.Cmake.Has(name):
		r.cmake(name, args, s)
	case o.FileDeleters.Has(name):
		_, files := getopt.Spec{Permute: true}.Split(args)
		for _, file := range files {
			r.deleteIfEmptying(name, file, s)
		}
	}
}

func (r reader) deleterOptions() *edges.DeleterOptions { return r.Edges.Delete.Others.Options.Get() }

// mayDestroy reports whether words are worth reading as a command that another program may run. It knows the
// spellings that are too common in harmless text to be candidates.
func (r reader) mayDestroy(words ...string) bool {
	if r.isCandidate(words...) {
		return true
	}
	text := strings.Join(words, " ")
	return strings.Contains(word.Literal(text), "/*") && strings.Contains(text, "rm ") || r.namesLibraryDelete(text)
}

// deleteIfEmptying records the delete of single files where they are all the files of a folder or of a search.
func (r reader) deleteIfEmptying(program, target string, s state) {
	last := target[strings.LastIndexByte(target, '/')+1:]
	if len(last) > 1 && strings.HasSuffix(last, word.Star) && r.deleterOptions().EveryFile.Has(word.Literal(last)) {
		target, last = strings.TrimSuffix(target, last)+word.Star, word.Star
	}
	if r.runs != effect.IfNameMatches && (word.IsFound(target) || last != "" && strings.Trim(last, word.Star+word.StarDot) == "") {
		r.record(effect.Delete{Target: target, By: program, Some: r.searcher != ""}, s)
	}
}

// rsync deletes, in each folder that it mirrors, what the source lacks.
func (r reader) rsync(name string, args []string, s state) {
	known := r.deleterOptions()
	options, operands := getopt.Spec{Valued: known.RsyncValued, Permute: true}.Split(args)
	deletes := slices.ContainsFunc(options, func(o getopt.Option) bool { return known.RsyncDelete.Match(o.Name) })
	if !deletes || len(operands) < 2 || getopt.Has(options, known.RsyncDryRun...) && !slices.ContainsFunc(args, known.RsyncRealRun.Has) {
		return
	}
	sources, destination := operands[:len(operands)-1], operands[len(operands)-1]
	if there, remote := remotePath(destination); remote {
		if destination = r.likeHere(there); destination == "" {
			return
		}
		r.runs = effect.Remotely
	}
	for _, source := range sources {
		r.record(effect.Delete{Target: mirrored(source, destination) + "/" + word.Below, By: name, Some: true}, s)
	}
}

// remotePath returns the path in an operand of the form host:path.
func remotePath(operand string) (there string, remote bool) {
	host, there, remote := strings.Cut(operand, ":")
	if !remote || strings.Contains(host, "/") {
		return operand, false
	}
	if strings.HasPrefix(there, "//") { // a URL names a module of a daemon
		return there[2:], true
	}
	return there, true
}

// likeHere returns the path on this machine that stands for one on another, or the empty string for one below its home.
func (r reader) likeHere(there string) string {
	switch path.Clean(there) {
	case ".", "~":
		return cmp.Or(r.Home, word.Unknown)
	}
	if strings.HasPrefix(there, "/") || strings.HasPrefix(there, word.Unknown) {
		return there
	}
	return ""
}

// mirrored returns the folder that rsync makes the same as a source.
func mirrored(source, destination string) string {
	source, _ = remotePath(source)
	name := source[strings.LastIndexByte(source, '/')+1:]
	if strings.Trim(name, ".") == "" || !word.Known(name) {
		return destination
	}
	return destination + "/" + name
}

// tar deletes what it has archived, if it is told to. Each -C holds for the operands after it.
func (r reader) tar(name string, args []string, s state) {
	known := r.deleterOptions()
	if !slices.ContainsFunc(args, known.TarRemove.Given) {
		return
	}
	spec := getopt.Spec{Valued: slices.Concat(known.TarValued, known.TarFolder, known.TarList)}
	for args = withDashes(args, spec.Valued); len(args) > 0; {
		var options []getopt.Option
		options, args = spec.Split(args)
		for _, o := range options {
			if o.Is(known.TarFolder...) {
				s = r.within(s, o.Value)
			} else if o.Is(known.TarList...) && !known.TarValued.Has(o.Name) { // --file is no abbreviation
				r.record(effect.Delete{Target: word.Unknown, By: name}, s)
			}
		}
		if len(args) > 0 {
			r.record(effect.Delete{Target: args[0], By: name}, s)
			args = args[1:]
		}
	}
}

// withDashes rewrites tar's old form, in which the first word holds the letters and their values follow in order.
func withDashes(args, valued []string) (rewritten []string) {
	if strings.HasPrefix(args[0], "-") {
		return args
	}
	letters, rest := args[0], args[1:]
	for _, letter := range letters {
		option := "-" + string(letter)
		if slices.Contains(valued, option) && len(rest) > 0 {
			rewritten, rest = append(rewritten, option, rest[0]), rest[1:]
		}
	}
	return append(rewritten, rest...)
}

// cmake deletes in its command mode.
func (r reader) cmake(name string, args []string, s state) {
	if len(args) < 3 || args[0] != "-E" {
		return
	}
	known, rm := r.deleterOptions(), r.Edges.Delete.Deleter("rm")
	if known.CmakeChdir.Has(args[1]) && len(args) > 3 {
		r.program(args[3:], r.within(s, args[2]))
	}
	options, targets := getopt.Spec{Permute: true}.Split(args[2:])
	if known.CmakeRemoveTree.Has(args[1]) || known.CmakeRemove.Has(args[1]) && rm != nil && getopt.Has(options, rm.RecursiveOptions...) {
		for _, target := range targets {
			r.record(effect.Delete{Target: target, By: name}, s)
		}
	}
}

// gitClean deletes the untracked files below the paths that it is given, or below its folder.
func (r reader) gitClean(name string, args []string, s state) {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "clean") }) {
		return
	}
	git, _ := gitcall.Read(effect.Call{Site: r.site(s, args...), Name: name, Args: args})
	known := r.deleterOptions()
	options, paths := getopt.Spec{Valued: known.GitCleanValued, Permute: true}.Split(git.Args)
	needsForce, configured := getopt.Find(git.Config, "clean.requireforce")
	configured = configured && !edges.Words("true yes on 1").Has(strings.ToLower(needsForce))
	if git.Verb != "clean" || !configured && !getopt.Has(options, known.GitCleanForce...) || getopt.Has(options, known.GitCleanDryRun...) {
		return
	}
	s = s.with(directory, git.Dirs...)
	own, _ := getopt.Spec{Valued: []string{"--work-tree"}, Permute: true}.Split(args)
	if tree, ok := getopt.Find(own, "--work-tree"); ok {
		s = r.within(s, tree)
	} else if r.surely(s, key{exported, "GIT_WORK_TREE"}) {
		var dirs []string
		for _, tree := range r.valuesOf(s, []string{"GIT_WORK_TREE"}) {
			dirs = r.union(dirs, r.get(r.within(s, tree), directory))
		}
		s = s.with(directory, dirs...)
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, p := range paths {
		if !word.Exact(p) || strings.HasPrefix(p, ":") { // whatever it picks lies in the repository
			p = "."
		}
		r.record(effect.Delete{Target: p + word.Below, Extent: effect.Untracked, By: name + " clean", Some: true}, s)
	}
}

func (r reader) isFromNPM(name string) bool {
	deleter := r.Edges.Delete.Deleter(name)
	return deleter != nil && deleter.FromNPM
}

// npmTool returns the command that npx or one of its kind starts, if that is a deleter.
func (r reader) npmTool(runner string, args []string) []string {
	others := &r.Edges.Delete.Others
	if !others.NPMRunners.Has(runner) {
		return nil
	}
	before := "" // the last word that is no option
	for i, arg := range args {
		if tool, _, _ := strings.Cut(arg, "@"); (r.isFromNPM(tool) || others.NPMWrappers.Has(tool)) &&
			(before == "" || r.deleterOptions().NPMRunVerbs.Has(before)) {
			return append([]string{tool}, args[i+1:]...)
		}
		if !strings.HasPrefix(arg, "-") {
			before = arg
		}
	}
	return nil
}
