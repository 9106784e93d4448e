package tripwire

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/candidate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// rawMatch returns what text looks like, whether or not anything runs it.
func rawMatch(e *edges.Edges, text string) string {
	if strings.Contains(text, "shutil") && strings.Contains(text, "rmtree") {
		return rmtree
	}
	for words := range rawtext.Statements(text) {
		if what := rawStatement(e, words); what != "" {
			return what
		}
		switch candidate.WindowsAction(e, words) {
		case candidate.Deleting:
			return recursiveDelete
		case candidate.Mirroring:
			return mirror
		case candidate.Formatting:
			return formatting
		}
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
		case deleter != nil && (l.recursive || len(deleter.RecursiveOptions) == 0) && before != "git":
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

// maxRmtrees bounds the calls of rmtree whose targets are read.
const maxRmtrees = 100

// addRmtrees reads the target of each call of rmtree. Only a plain string, in a command that changes no
// directory, is known.
func (p *Plan) addRmtrees(c Call) {
	if !strings.Contains(c.Command, "shutil") {
		return
	}
	dir := winpath.Absolute(&c.Edges.Delete.Windows, word.Unknown, "", c.Dir)
	for words := range rawtext.Statements(c.Command) {
		if slices.ContainsFunc(words, edges.Words("cd chdir os.chdir pushd env set-location sl push-location").Has) {
			dir = word.Unknown
		}
	}
	for _, rest := range strings.SplitN(c.Command, "rmtree(", maxRmtrees)[1:] {
		target := word.Unknown
		argument := strings.Trim(rest[:strings.IndexAny(rest+")", ",)")], " ")
		text := strings.Trim(argument, `\"'`)
		if text != "" && strings.IndexAny(argument, `\"'`) == 0 && len(argument) >= len(text)+2 && !strings.ContainsAny(text, "\\\"'$`") {
			target = text
		}
		p.add(rmtree, effect.Site{Runs: effect.Here}, enumerate.Target{Path: word.Join(dir, target)})
	}
}
