package tripwire

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// What a command can hold.
const (
	recursiveDelete = "a recursive delete"
	findDelete      = "a find that deletes"
	emptying        = "a delete of all files in a folder"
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
	// Brought holds the targets that the command moves or links into the reach of a delete.
	Brought []string
	// Unlisted is set if the text holds a loss that none of the effects accounts for.
	Unlisted bool
	// InScripts is set if a script on disk that the command runs has deletes that are not among the targets.
	InScripts bool
	// Rearranger names a program of the command that moves files in a way that is not followed.
	Rearranger string

	machine winpath.Machine
	seen    map[enumerate.Target]bool
	bytes   int // of all targets so far
}

// Past these bounds, the rest of a plan is one thing that cannot be resolved.
const (
	maxPlanBytes = 2 << 20
	maxGitLosses = 200
)

// PlanOf gathers the parsed effects of a command, and falls back on its raw text.
func PlanOf(c Call) Plan {
	p := Plan{machine: winpath.MachineOf(c.Home), seen: map[enumerate.Target]bool{}}
	deletes := deletesOf(c.Effects)
	if len(deletes) > 0 {
		p.addDeletes(c, deletes)
	}
	for _, call := range c.Effects.Calls {
		p.addGit(call)
		p.addDiskTool(c.Edges, call)
	}
	inScripts := p.addScripts(c)
	if len(c.Effects.Formats) > 0 {
		p.What, p.Unlisted = cmp.Or(p.What, formatting), true
	}
	if !c.onlyFollowsProtocol() {
		p.addText(c, deletes)
	}
	if p.What != "" {
		p.addBrought(c, append(deletes, inScripts...))
	}
	return p
}

// deletesOf returns the deletes that trip the wire. Those of what was moved are left to [Call.Brought], which knows more.
func deletesOf(effects *effect.Effects) []effect.Delete {
	return slices.DeleteFunc(slices.Clone(effects.Deletes), func(d effect.Delete) bool {
		return d.Extent != effect.Recursive && d.Extent != effect.Untracked || d.Superseded || d.Moved
	})
}

func (p *Plan) addDeletes(c Call, deletes []effect.Delete) {
	sought, split := soughtName(c.calls(), c.Edges), c.splitting()
	for _, d := range deletes {
		if d.Extent == effect.Recursive { // git names the untracked files itself
			p.addDelete(d, sought, split)
		}
	}
}

// addBrought adds what the command, or a script that it runs, moves into its deletes.
func (p *Plan) addBrought(c Call, deletes []effect.Delete) {
	for _, from := range c.Brought(slices.DeleteFunc(deletes, func(d effect.Delete) bool { return d.Runs != effect.Here })) {
		if t := (enumerate.Target{Path: p.machine.Native(from)}); !p.seen[t] {
			p.Brought = append(p.Brought, t.Path)
			p.add(recursiveDelete, effect.Site{Runs: effect.Here}, t)
		}
	}
	p.Rearranger = c.rearranger()
	temporary := c.temporaryNames()
	p.Targets = slices.DeleteFunc(p.Targets, func(t enumerate.Target) bool { return isMadeByMktemp(t.Path, temporary) })
}

func (p *Plan) add(what string, site effect.Site, t enumerate.Target) {
	if site.Runs == effect.IfNameMatches || site.Runs == effect.IfDataRuns {
		p.Unlisted = true
		return
	}
	p.UpperBound = p.UpperBound || word.IsFound(t.Path) || strings.HasSuffix(t.Path, word.StarDot)
	if p.What = cmp.Or(p.What, what); site.Runs == effect.Remotely {
		p.Remote = true
		return
	}
	t.Path, t.SplitIn = p.machine.Native(t.Path), p.machine.Native(t.SplitIn)
	if p.bytes += len(t.Path); p.bytes > maxPlanBytes {
		t = enumerate.Target{Path: word.Unknown}
	}
	if !p.seen[t] {
		p.seen[t], p.Targets = true, append(p.Targets, t)
	}
}

// addDelete adds the targets of a delete. Sought is the name to which a search is limited, if any.
func (p *Plan) addDelete(d effect.Delete, sought string, split splitting) {
	what, name := recursiveDelete, ""
	switch {
	case d.Mirror:
		what = mirror
	case d.By != "" && (d.By != "rm" || d.Some):
		what = "a delete by " + word.Show(d.By)
	case d.By != "":
		what = emptying
	case word.IsFound(d.Target):
		if what = findDelete; word.IsFound(d.Target[len(d.Target)-1:]) {
			name = sought
		}
	}
	p.UpperBound = p.UpperBound || d.By == "rm" // without -r it leaves the folders
	for _, dir := range d.Dirs {
		target := d.Target
		if !d.WindowsPath {
			target = word.Join(dir, target)
		}
		t := enumerate.Target{Path: target, Name: name}
		if at := split.of(d.Target); at != "" {
			t.SplitAt, t.SplitIn = at, dir
			if split.atStart {
				p.add(what, d.Site, enumerate.Target{Path: word.Unknown})
			}
		}
		if p.add(what, d.Site, t); d.Namesakes && word.Known(target) {
			p.add(what, d.Site, enumerate.Target{Path: path.Dir(target), Name: path.Base(target)})
		}
	}
}
