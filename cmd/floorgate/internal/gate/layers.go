package gate

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/gitcall"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// Layers holds what the layers above the floor depend on. Nothing in it is called before the floor has
// been decided, or at all if the floor refuses.
type Layers struct {
	Policy        func() gateconfig.Loaded
	Own           func() policy.Own
	Getenv        func(string) string
	Now           func() time.Time
	Confirmations confirm.Store
	// Run returns the gates of the supervised run that a call in dir belongs to, if there is one. It may be nil.
	Run func(dir string) (gates confirm.Gates, supervised bool)
	// Armed arms the tripwire whatever the policy says. Tripwire is called only if it is armed.
	Armed    bool
	Tripwire func() tripwire.World
}

// above returns the rulings of the layers above the floor.
func (g *Gate) above(c call) ([]ruling.Ruling, gateconfig.State) {
	p := g.Layers.Policy()
	gatesHere := sync.OnceValues(func() (confirm.Gates, bool) { return g.Layers.gates(p.Policy, c.Dir) })
	machine := policy.Machine{Locator: c.locator, Home: absolute(g.Home), Getenv: g.Layers.Getenv, Own: sync.OnceValue(g.Layers.Own)}
	var rulings []ruling.Ruling
	if c.Tool == harness.FileWrite {
		site := shell.Site{Dirs: []string{cmp.Or(absolute(c.Dir), word.Unknown)}, Reach: shell.Here}
		rulings = policy.JudgeFiles(site, c.Paths, p.Policy, machine)
	} else {
		effects := g.effects(c)
		confirmations := confirm.Judge(effects, c.locator) // before the policy spends more of the locator
		rulings = policy.Judge(effects, p.Policy, machine)
		if len(confirmations) > 0 { // looking for a run reads files
			gates, _ := gatesHere()
			rulings = append(rulings, gates.Apply(confirmations)...)
		}
		if g.Layers.Armed || p.Tripwire {
			rulings = append(rulings, tripwire.Judge(g.forTripwire(c), g.Layers.Tripwire())...)
		}
	}
	for i, r := range rulings {
		// No policy lifts a run's gates, or lets its agent answer them.
		_, supervised := gatesHere()
		ofTheRun := supervised && (r.Layer == ruling.Confirm || r.Layer == ruling.Run || r.Rule == policy.SelfApproval)
		if p.Observe && r.Verdict != ruling.Pass && !ofTheRun {
			rulings[i] = r.Lifted(ruling.Observed)
		}
	}
	return rulings, p.State
}

func (l *Layers) gates(p policy.Policy, dir string) (gates confirm.Gates, supervised bool) {
	if l.Run != nil {
		if gates, supervised = l.Run(dir); supervised {
			return gates, true
		}
	}
	return confirm.Gates{Off: p.Unconfirmed}, false
}

// maxStarted bounds the commands of git and of runners that are followed, for one call.
const maxStarted = 256

// effects returns what a command does, with the commands that git and project runners start for it. The
// floor only guesses at those, and only when they hold one of its candidates.
func (g *Gate) effects(c call) *shell.Analysis {
	var all shell.Analysis
	add := func(a *shell.Analysis) {
		all.Calls, all.Deletes, all.Writes = join(all.Calls, a.Calls), join(all.Deletes, a.Deletes), join(all.Writes, a.Writes)
		all.Work = max(all.Work, a.Work)
	}
	if c.analysis != nil {
		add(c.analysis)
	}
	if c.windows != nil {
		for _, native := range c.windows.Native {
			add(native.Analysis)
		}
		add(cmdlets(c))
	}
	for i, n := 0, 0; i < len(all.Calls) && n < maxStarted; i++ {
		parent := all.Calls[i]
		if parent.Reach != shell.Here {
			continue
		}
		if argv := started(parent); len(argv) > 0 {
			n++
			all.Calls = append(all.Calls, shell.Call{Site: parent.Site, Name: word.Program(argv[0]), Args: argv[1:], Input: parent.Input})
		}
		git, _ := gitcall.Read(parent)
		for _, text := range git.Scripts() {
			if n++; n <= maxStarted && all.Work < g.Edges.Delete.Reading.Budgets.Steps && len(git.Dirs) > 0 {
				setting := g.setting(c, git.Dirs[0])
				setting.Spent = all.Work
				add(shell.Analyze(word.Literal(text), setting))
			}
		}
	}
	return &all
}

// cmdlets returns what PowerShell's own commands do to files. Its calls carry no folder, so the first serves.
func cmdlets(c call) *shell.Analysis {
	a := shell.Analysis{Work: c.windows.Work}
	site := shell.Site{Dirs: []string{cmp.Or(absolute(c.Dir), word.Unknown)}, Reach: shell.Here}
	for _, cmdlet := range c.windows.Calls {
		if c.Tool == harness.PowerShell && policy.IsCmdlet(cmdlet.Name) {
			a.Calls = append(a.Calls, shell.Call{Site: site, Name: cmdlet.Name, Args: cmdlet.Args})
		}
	}
	for _, d := range c.windows.Deletes {
		if d.Reach == shell.Here && !d.Namesakes && absolute(d.Target) != "" {
			a.Deletes = append(a.Deletes, shell.Delete{Site: site, Target: d.Target})
		}
	}
	return &a
}

// join appends without a copy to nothing, and never writes into the first slice that it is given.
func join[T any](list, more []T) []T {
	if len(list) == 0 {
		return slices.Clip(more)
	}
	return append(list, more...)
}

// started returns the command that a project's runner starts, if the call is one.
func started(c shell.Call) []string {
	var verb string
	switch c.Name {
	case "xcrun":
	case "uv", "poetry", "pipenv", "pdm", "conda":
		verb = "run"
	case "bundle", "pnpm", "yarn", "direnv", "mise":
		verb = "exec"
	default:
		return nil
	}
	args := c.Args
	if verb != "" {
		if len(args) == 0 || args[0] != verb {
			return nil
		}
		args = args[1:]
	}
	if c.Name == "mise" {
		return args[slices.Index(args, "--")+1:]
	} else if c.Name == "direnv" && len(args) > 0 {
		return args[1:] // after its folder
	}
	_, argv := getopt.Spec{Valued: []string{"-n", "-p", "--name", "--python", "--with", "--sdk", "--project", "--directory"}}.Split(args)
	return argv
}
