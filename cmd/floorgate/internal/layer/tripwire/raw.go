package tripwire

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/candidate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// addText adds what the text looks like, and notes whether the effects account for all of it.
func (p *Plan) addText(c Call, deletes []effect.Delete) {
	matches := rawMatches(c.Edges, c.Command)
	if len(matches) == 0 {
		return
	}
	p.What = cmp.Or(p.What, matches[0])
	inCode := slices.ContainsFunc(deletes, func(d effect.Delete) bool { return d.InCode })
	if matches[0] == rmtree && !inCode && slices.ContainsFunc(c.Effects.Calls, c.runsPython) {
		p.add(rmtree, effect.Site{Runs: effect.Here}, enumerate.Target{Path: word.Unknown})
	}
	p.Unlisted = p.Unlisted || len(matches) > len(deletes)+len(p.Git) || slices.Contains(matches, diskWrite) || slices.Contains(matches, formatting) ||
		slices.ContainsFunc(c.calls(), func(call effect.Call) bool {
			return !c.isFollowed(call, inCode) && len(rawMatches(c.Edges, strings.Join(slices.Concat(call.Args, call.Input), " "))) > 0
		})
}

func (c Call) runsPython(call effect.Call) bool {
	return c.Edges.Delete.Reading.InlineCode.Python.Has(strings.TrimRight(call.Name, "0123456789."))
}

// isFollowed reports whether the readers have turned the deletes in a call's arguments into effects.
func (c Call) isFollowed(call effect.Call, inCode bool) bool {
	const others edges.Words = "eval trap cmd powershell pwsh"
	d, name := &c.Edges.Delete, rawtext.Program(call.Name)
	_, wraps := d.Reading.Wrapper(name)
	return wraps || d.Reading.Shells.Programs.Has(name) || c.isSearch(name) || d.Others.NPMRunners.Has(name) || others.Has(name) ||
		inCode && c.runsPython(call)
}

// rawMatches returns what each statement of a text looks like, whether or not anything runs it.
func rawMatches(e *edges.Edges, text string) (matches []string) {
	if strings.Contains(text, "shutil") && strings.Contains(text, "rmtree") {
		matches = append(matches, rmtree)
	}
	for words := range rawtext.Statements(text) {
		if what := cmp.Or(rawStatement(e, words), windowsStatement(e, words)); what != "" {
			matches = append(matches, what)
		}
	}
	return matches
}

func windowsStatement(e *edges.Edges, words []string) string {
	switch candidate.WindowsAction(e, words) {
	case candidate.Deleting:
		return recursiveDelete
	case candidate.Mirroring:
		return mirror
	case candidate.Formatting:
		return formatting
	}
	return ""
}

// later is what follows a word in its statement.
type later struct{ recursive, deletes, onDisk, force, dryRun, hard bool }

// rawStatement reads backwards, so that each word is looked at once.
func rawStatement(e *edges.Edges, words []string) string {
	var l later
	for i, w := range slices.Backward(words) {
		before := ""
		if i > 0 {
			before = words[i-1]
		}
		name := rawtext.Program(w)
		switch deleter := e.Delete.Deleter(name); {
		// The name of a deleter from npm mostly stands for its package, so only the effects tell.
		case deleter != nil && (l.recursive || len(deleter.RecursiveOptions) == 0 && !deleter.FromNPM) && before != "git":
			return recursiveDelete
		case deleter != nil:
			l.deletes = l.deletes || strings.HasPrefix(before, "-exec") || strings.HasPrefix(before, "-ok")
		case e.Delete.Find.Programs.Has(name) && l.deletes:
			return findDelete
		case e.Intrinsic.DD.Programs.Has(name) && l.onDisk:
			return diskWrite
		case e.Intrinsic.Mkfs.Programs.Match(name) && (name == w || strings.HasSuffix(path.Dir(w), "bin")):
			return formatting
		case w == "clean" && l.force && !l.dryRun && followsGit(words[:i]):
			return gitClean
		case w == "reset" && l.hard && followsGit(words[:i]):
			return hardReset
		}
		l.note(e, strings.TrimRight(w, ".:!?"), before)
	}
	return ""
}

func (l *later) note(e *edges.Edges, w, before string) {
	letters, isFlag := strings.CutPrefix(w, "-")
	cluster := func(letter, all string) bool {
		return isFlag && strings.Contains(letters, letter) && strings.Trim(letters, all) == ""
	}
	long := getopt.Option{Name: w}
	device, inDev := strings.CutPrefix(w, "/dev/")
	l.recursive = l.recursive || cluster("r", "dfiprvwx") || long.Is("--recursive")
	l.force = l.force || cluster("f", "dfinqx") || long.Is("--force")
	l.dryRun = l.dryRun || cluster("n", "dfinqx") || long.Is("--dry-run")
	l.hard = l.hard || long.Is("--hard")
	l.deletes = l.deletes || w == "-delete"
	l.onDisk = l.onDisk || before == "of" && (inDev && e.Intrinsic.DD.Disks.Match(device) || strings.Contains(w, "physicaldrive"))
}

// followsGit reports whether words end in git and its own options.
func followsGit(words []string) bool {
	for i := len(words) - 1; i >= max(0, len(words)-12); i-- {
		if rawtext.Program(words[i]) == "git" {
			return i == len(words)-1 || strings.HasPrefix(words[i+1], "-")
		}
	}
	return false
}
