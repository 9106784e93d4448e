// Package fence keeps a supervised run to its own workspace and branch. It refuses what would change the user's
// checkout, stash or branches, and asks before a push to any branch but the run's own.
package fence

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// The rules.
const (
	OutsideWorkspace = "outside_workspace"
	OtherBranchPush  = "other_branch_push"
	Lifeline         = "lifeline"
)

// A Fence parts what is a run's own from what is the user's. Its paths are absolute and free of links.
type Fence struct {
	Tree   string   `json:"tree"`
	GitDir string   `json:"git_dir"` // holds the tree's own HEAD and index
	Branch string   `json:"branch"`
	Users  []string `json:"users"`  // the user's git folder and work trees
	Shared bool     `json:"shared"` // the tree shares the user's refs, stash and configuration
	// PushRules is set if the configuration says which refs a plain git push sends.
	PushRules bool `json:"push_rules"`

	// Abandoned is set if the run's supervisor and watcher are both dead. Nothing is the run's own then.
	Abandoned bool `json:"-"`

	// Branches lists the user's branches as the run found them, and Head returns the ref that the tree is on now.
	Branches func() []string `json:"-"`
	Head     func() string   `json:"-"`
}

type judge struct {
	Fence
	locator *locate.Locator
	rulings []ruling.Ruling

	movedGit bool // a variable in the command may point git at another repository
	switches bool // the command may leave the run's branch
	makesGit bool // the command makes a repository
}

func (f Fence) newJudge(command string, effects *effect.Effects, l *locate.Locator) *judge {
	j := &judge{Fence: f, locator: l, movedGit: strings.Contains(command, "GIT_DIR=") || strings.Contains(command, "GIT_WORK_TREE=")}
	for _, c := range effects.Calls {
		if git, ok := gitcall.Read(c); ok {
			j.switches = j.switches || git.Verb == "switch" || git.Verb == "checkout" && !slices.Contains(git.Args, "--")
			j.makesGit = j.makesGit || git.Verb == "init" || git.Verb == "clone"
		}
	}
	return j
}

// Judge returns a ruling for each effect of a command that crosses the fence.
func (f Fence) Judge(command string, effects *effect.Effects, l *locate.Locator) []ruling.Ruling {
	if f.Abandoned {
		return []ruling.Ruling{{
			Layer: ruling.Run, Rule: Lifeline, Verdict: ruling.Deny,
			Why: "this call belongs to a supervised run whose supervisor was killed", Instead: "The run is over. Stop working, and exit.",
		}}
	}
	j := f.newJudge(command, effects, l)
	for _, c := range effects.Calls {
		if git, ok := gitcall.Read(c); ok && c.Runs == effect.Here {
			j.git(c, git)
		} else if c.Runs == effect.Here {
			j.program(c)
			j.merge(c)
		}
	}
	j.files(effects)
	if l.Exhausted() {
		j.ask("the call names too many files for each to be told from the user's")
	}
	return j.rulings
}

func (j *judge) files(effects *effect.Effects) {
	for _, w := range effects.Writes {
		j.change(w.Site, false, w.Target, w.Target+"/")
	}
	for _, d := range effects.Deletes {
		j.change(d.Site, d.Extent != effect.OneEntry, d.Target)
	}
	for _, m := range effects.Moves {
		if m.Kind == effect.Rename {
			j.change(m.Site, true, m.Sources...)
		}
		if m.Placement != effect.Away {
			j.change(m.Site, false, m.Destination)
		}
		if m.Placement != effect.Away && m.Kind != effect.Symlink {
			j.change(m.Site, false, m.Destination+"/")
		}
	}
}

// change refuses a change of the user's files. With below, it also reaches all that a target holds.
func (j *judge) change(site effect.Site, below bool, targets ...string) {
	for _, target := range targets {
		if p := j.usersPath(site, target, below); p != "" && site.Runs == effect.Here {
			j.refuse("this would change " + word.Show(p) + ", which belongs to the user's own checkout")
		}
	}
}

// usersPath returns the first of the user's paths that a word reaches, or the empty string.
func (j *judge) usersPath(site effect.Site, w string, below bool) string {
	if w == "" || j.locator.Exhausted() {
		return ""
	}
	for _, t := range j.locator.Resolve(site, w) {
		if j.isUsers(t.Path) || below && slices.ContainsFunc(j.Users, func(top string) bool { return holds(t.Path, top) }) {
			return t.Path
		}
	}
	return ""
}

func (j *judge) isUsers(p string) bool {
	own := strings.HasPrefix(p+"/", j.Tree+"/") || strings.HasPrefix(p+"/", j.GitDir+"/")
	return !own && slices.ContainsFunc(j.Users, func(top string) bool { return liesIn(p, top) })
}

// liesIn reports whether p, which may be a glob, is a folder or in it. holds reports whether it is the folder or above it.
func liesIn(p, folder string) bool {
	return strings.Count(p, "/") >= strings.Count(folder, "/") && startAlike(p, folder)
}

func holds(p, folder string) bool {
	return strings.Count(p, "/") <= strings.Count(folder, "/") && startAlike(p, folder)
}

func startAlike(p, folder string) bool {
	alike := path.IsAbs(p)
	for alike && p != "" && folder != "" {
		var got, want string
		got, p, _ = strings.Cut(p, "/")
		want, folder, _ = strings.Cut(folder, "/")
		alike = word.MatchName(got, want)
	}
	return alike
}

// plainPrograms change no file, or only those that the command's other effects name.
const plainPrograms edges.Words = ": . [ test true false cd pushd popd pwd echo printf read set export local source exit return type which command " +
	"ls cat head tail wc grep egrep fgrep rg ag find fd tree stat file du df diff cmp comm sort uniq cut tr awk sed jq nl od xxd less more " +
	"basename dirname realpath readlink date sleep md5sum sha1sum sha256sum shasum env timeout time nice xargs cp ln rsync tee"

// program asks about any other program that runs in the user's checkout or is pointed at it, such as a build or a formatter.
func (j *judge) program(c effect.Call) {
	if plainPrograms.Has(c.Name) {
		return
	}
	p := j.usersPath(c.Site, "./", false)
	for _, arg := range c.Args {
		if !path.IsAbs(arg) {
			arg = arg[strings.IndexByte(arg, '=')+1:]
		}
		if p == "" && (path.IsAbs(arg) || strings.HasPrefix(arg, "../")) {
			p = j.usersPath(c.Site, arg, false)
		}
	}
	if p != "" {
		j.ask(word.Show(c.Name) + " may change " + word.Show(p) + ", which belongs to the user's own checkout")
	}
}

func (j *judge) rule(r ruling.Ruling) {
	if r.Layer = ruling.Run; r.Verdict == ruling.Ask {
		r.Class = ruling.GitConfirmation
	}
	if r.Instead == "" {
		r.Instead = "This run works only in " + word.Show(j.Tree) + ", on the branch " + j.Branch + ". Reading the user's files is free."
	}
	j.rulings = ruling.Add(j.rulings, r)
}

func (j *judge) refuse(why string) {
	j.rule(ruling.Ruling{Rule: OutsideWorkspace, Verdict: ruling.Deny, Why: why})
}

func (j *judge) ask(why string) {
	j.rule(ruling.Ruling{Rule: OutsideWorkspace, Verdict: ruling.Ask, Why: why})
}
