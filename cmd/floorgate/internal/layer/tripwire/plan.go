package tripwire

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// What a command can hold.
const (
	recursiveDelete = "a recursive delete"
	findDelete      = "a find that deletes"
	mirror          = "a robocopy that deletes in its destination"
	gitClean        = "a forced git clean"
	hardReset       = "git reset --hard"
	rmtree          = "shutil.rmtree"
	diskWrite       = "dd onto a disk"
	formatting      = "the formatting of a volume"
)

// A Plan is what a command would destroy.
type Plan struct {
	What    string // the first thing that trips the wire, or empty
	Targets []enumerate.Target
	Git     []GitLoss
	Remote  bool // a delete is meant for another machine
	// UpperBound is set if a search may select less than its targets say.
	UpperBound bool

	seen  map[enumerate.Target]bool
	bytes int // of all targets so far
}

// Past these bounds, the rest of a plan is one thing that cannot be resolved.
const (
	maxPlanBytes = 2 << 20
	maxGitLosses = 200
)

// A GitLoss is a git command whose targets only git can name.
type GitLoss struct {
	Dir      string   // not [word.Exact] if the command does not fix all that follows
	Revision string   // of a hard reset; empty for a clean
	Options  []string // of a clean, those that choose files
	Paths    []string
}

// PlanOf gathers the parsed effects of a command, and falls back on its raw text.
func PlanOf(c Call) Plan {
	p := Plan{seen: map[enumerate.Target]bool{}}
	sought := soughtName(c.calls(), c.Edges)
	for _, d := range c.Effects.Deletes {
		if d.Extent == effect.Recursive && !d.Superseded {
			p.addDelete(d, sought)
		}
	}
	for _, call := range c.Effects.Calls {
		p.addGit(call)
	}
	if len(c.Effects.Formats) > 0 {
		p.What = cmp.Or(p.What, formatting)
	}
	if !c.onlyFollowsProtocol() {
		p.What = cmp.Or(p.What, rawMatch(c.Edges, c.Command))
		p.addRmtrees(c)
	}
	return p
}

func (p *Plan) add(what string, site effect.Site, t enumerate.Target) {
	if site.Runs == effect.IfNameMatches || site.Runs == effect.IfDataRuns {
		return
	}
	p.UpperBound = p.UpperBound || word.IsFound(t.Path) || strings.HasSuffix(t.Path, word.StarDot)
	if p.What = cmp.Or(p.What, what); site.Runs == effect.Remotely {
		p.Remote = true
		return
	}
	if p.bytes += len(t.Path); p.bytes > maxPlanBytes {
		t = enumerate.Target{Path: word.Unknown}
	}
	if !p.seen[t] {
		p.seen[t], p.Targets = true, append(p.Targets, t)
	}
}

// addDelete adds the targets of a delete. Sought is the name to which a search is limited, if any.
func (p *Plan) addDelete(d effect.Delete, sought string) {
	what, name := recursiveDelete, ""
	switch {
	case d.Mirror:
		what = mirror
	case word.IsFound(d.Target):
		if what = findDelete; word.IsFound(d.Target[len(d.Target)-1:]) {
			name = sought
		}
	}
	for _, dir := range d.Dirs {
		target := d.Target
		if !d.WindowsPath {
			target = word.Join(dir, target)
		}
		if p.add(what, d.Site, enumerate.Target{Path: target, Name: name}); d.Namesakes && word.Known(target) {
			p.add(what, d.Site, enumerate.Target{Path: path.Dir(target), Name: path.Base(target)})
		}
	}
}

// soughtName returns the pattern of -name if the command has one find, and that find can match nothing else.
func soughtName(calls []effect.Call, e *edges.Edges) string {
	var args []string
	for _, c := range calls {
		if e.Delete.Find.Programs.Has(c.Name) {
			if args != nil && !slices.Equal(args, c.Args) {
				return ""
			}
			args = c.Args
		} else if !edges.Words("xargs cd sudo").Has(c.Name) && e.Delete.Deleter(c.Name) == nil {
			return "" // it may rewrite the paths
		}
	}
	at := slices.Index(args, "-name")
	if at < 0 || at+1 == len(args) || !word.Known(strings.Join(args, "")) || slices.ContainsFunc(args, edges.Words("-o -or , ! -not").Has) ||
		slices.ContainsFunc(args[:at], edges.Words("-delete -exec -execdir -ok -okdir -print -print0").Has) {
		return ""
	}
	if name := word.Pattern(word.Literal(args[at+1])); !strings.Contains(name, `\`) && !slices.ContainsFunc(args[:at], func(start string) bool {
		return word.Match(name, path.Base(start)) // the start path can match too
	}) {
		return name
	}
	return ""
}

func (p *Plan) addGit(c effect.Call) {
	git, ok := gitcall.Read(c)
	if !ok || git.Verb != "clean" && git.Verb != "reset" {
		return
	}
	options, operands := getopt.Spec{Valued: []string{"-e", "--exclude"}, Permute: true}.Split(git.Args)
	var loss GitLoss
	switch unforced, _ := getopt.Find(git.Config, "clean.requireforce"); {
	case git.Verb == "reset" && getopt.Has(options, "--hard"):
		p.What, loss.Revision = cmp.Or(p.What, hardReset), cmp.Or(append(operands, "HEAD")...)
	case git.Verb == "clean" && (getopt.Has(options, "-f", "--force") || unforced != "") && !isDryRun(options):
		p.What, loss.Options = cmp.Or(p.What, gitClean), choosingOptions(options)
		for _, operand := range operands {
			loss.Paths = append(loss.Paths, word.Literal(operand))
		}
	default:
		return
	}
	if git.Runs == effect.Remotely {
		p.Remote = true
		return
	}
	elsewhere := slices.ContainsFunc(c.Args, func(arg string) bool {
		return !word.Known(arg) || strings.HasPrefix(arg, "--git-dir") || strings.HasPrefix(arg, "--work-tree")
	})
	for _, dir := range git.Dirs {
		if len(p.Git) > maxGitLosses {
			return
		}
		if loss.Dir = strings.ReplaceAll(dir, word.Physical, "."); elsewhere || len(p.Git) == maxGitLosses {
			loss.Dir = word.Unknown
		}
		if !slices.ContainsFunc(p.Git, loss.equal) {
			p.Git = append(p.Git, loss)
		}
	}
}

func (l GitLoss) equal(m GitLoss) bool {
	return l.Dir == m.Dir && l.Revision == m.Revision && slices.Equal(l.Options, m.Options) && slices.Equal(l.Paths, m.Paths)
}

func isDryRun(options []getopt.Option) bool {
	return getopt.Has(options, "-n", "--dry-run") && !getopt.Has(options, "--no-dry-run")
}

// choosingOptions keeps only the options that are known to be safe in a dry run. Force counts twice, since
// the option parser merges -ff, with which nested repositories go too.
func choosingOptions(options []getopt.Option) []string {
	chosen := []string{"-ff"}
	for _, o := range options {
		switch {
		case o.Is("-d", "-x", "-X"):
			chosen = append(chosen, o.Name)
		case o.Is("-e", "--exclude"):
			chosen = append(chosen, "--exclude="+word.Literal(o.Value))
		}
	}
	return chosen
}
