package confirm

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// gitFolderDelete says why a recursive delete takes the project's history, or returns the empty string.
func gitFolderDelete(d effect.Delete, searchTakesHistory func() bool, l *locate.Locator) string {
	if d.Runs != effect.Here || d.Extent != effect.Recursive || l.Exhausted() {
		return ""
	}
	for _, t := range l.Resolve(d.Site, d.Target) {
		p := t.Path
		if word.IsFound(d.Target) && t.Contents {
			if l.IsProjectRoot(p) {
				p += "/.git"
			}
			if !holdsHistory(l, p) || l.Type(p) == locate.Missing || !searchTakesHistory() {
				continue
			}
		}
		if holdsHistory(l, p) {
			return "a recursive delete reaches " + word.Show(p) + ", which holds the project's history"
		}
	}
	return ""
}

// holdsHistory reports whether p, which may be a glob, is the project's .git or a vital folder in it.
func holdsHistory(l *locate.Locator, p string) bool {
	last := path.Base(p)
	for _, part := range []string{".git", ".git/objects", ".git/objects/pack", ".git/refs", ".git/refs/heads"} {
		if !word.MatchName(last, path.Base(part)) {
			continue
		}
		dir, fits := p, true
		for name := part; name != "." && fits; name, dir = path.Dir(name), path.Dir(dir) {
			fits = word.MatchName(path.Base(dir), path.Base(name))
		}
		if fits && l.IsProjectRoot(dir) && (!word.IsGlob(p) || l.Type(dir+"/"+part) != locate.Missing) {
			return true
		}
	}
	return false
}

// selectingTests are the tests of find with which people pick files to clean up.
const selectingTests edges.Words = "-path -ipath -wholename -regex -iregex -prune -empty -size -mtime -mmin -atime -ctime -newer -user -perm -lname -xtype"

// searchTakes reports whether a find or fd in the command selects everything or, by its name, an entry.
func searchTakes(calls []effect.Call, entry string) bool {
	filtered := slices.ContainsFunc(calls, func(c effect.Call) bool { return strings.HasSuffix(c.Name, "grep") })
	return !filtered && slices.ContainsFunc(calls, func(c effect.Call) bool {
		return strings.TrimPrefix(c.Name, "g") == "find" && takes(c.Args, entry) || entry == "" && (c.Name == "fd" || c.Name == "fdfind") && fdTakesAll(c.Args)
	})
}

// fdTakesAll reports whether fd has neither a pattern nor an option that picks files.
func fdTakesAll(args []string) bool {
	const neutral edges.Words = "-H -I -u -t -d -0 -a --hidden --no-ignore --unrestricted --type --max-depth --print0 --absolute-path"
	if run := slices.IndexFunc(args, edges.Words("-x -X --exec --exec-batch").Has); run >= 0 {
		args = args[:run]
	}
	options, operands := getopt.Spec{Valued: []string{"-t", "-d", "--type", "--max-depth"}, Permute: true}.Split(args)
	return (len(operands) == 0 || operands[0] == "" || operands[0] == ".") && !slices.ContainsFunc(options, func(o getopt.Option) bool {
		return !neutral.Has(o.Name) || (o.Name == "-t" || o.Name == "--type") && !edges.Words("f d file directory").Has(o.Value)
	})
}

// mirrorsAll reports whether a call is an rsync that spares nothing in its destination.
func mirrorsAll(c effect.Call) bool {
	return c.Name == "rsync" && !slices.ContainsFunc(c.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return edges.Words("--exclude --exclude-from --filter --files-from -f -F -C --cvs-exclude").Has(name)
	})
}

func takes(expression []string, entry string) bool {
	everything := true
	for i := 1; i < len(expression); i++ {
		switch test, value := expression[i-1], expression[i]; {
		case test == "-name" || test == "-iname":
			negated := i > 1 && (expression[i-2] == "!" || expression[i-2] == "-not")
			pruned := i+2 < len(expression) && expression[i+1] == "-prune" && expression[i+2] == "-o"
			if matches := word.Match(word.Pattern(word.Literal(value)), entry); matches {
				return !negated && !pruned
			}
			everything = everything && negated
		case selectingTests.Has(test), test == "-type" && value != "f" && value != "d":
			everything = false
		}
	}
	return everything
}
