package gate

import (
	"slices"
	"sync"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/fence"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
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
	// Run returns which confirmation rules (its "gates") apply in the supervised run that a call in dir belongs to, if
	// there is one. It may be nil.
	Run func(dir string) (gates confirm.Gates, supervised bool)
	// Fence returns the fence of that run, if it has a workspace. It may be nil.
	Fence func(dir string) (fence.Fence, bool)
	// Armed turns the tripwire on whatever the policy says. Tripwire is called only if the tripwire is on, or if a
	// policy that is not honoured might have turned it on.
	Armed    bool
	Tripwire func() tripwire.World
}

// judgeAboveFloor returns the rulings of the layers above the floor, and the state of the policy.
func (g *Gate) judgeAboveFloor(c toolCall) ([]ruling.Ruling, gateconfig.State) {
	p := g.Layers.Policy()
	if p.Problem != nil {
		p.Also = p.StillProtected
	}
	gatesHere := sync.OnceValues(func() (confirm.Gates, bool) { return g.Layers.gates(p.Policy, c.Dir) })
	machine := policy.Machine{Locator: c.locator, Home: c.locator.Machine().Folder(g.Home), Getenv: g.Layers.Getenv, Own: sync.OnceValue(g.Layers.Own)}
	judge := func(c toolCall, effects *effect.Effects) []ruling.Ruling {
		confirmations := confirm.Judge(effects, c.locator) // first, because the policy may use up the locator's budget
		machine.Locator = c.locator
		crossings, confirmations := g.fenced(c, effects, confirmations)
		rulings := append(crossings, policy.Judge(effects, p.Policy, machine)...)
		if p.Problem != nil {
			rulings = append(rulings, policy.AskAboutInstalls(effects, p)...)
		}
		if len(confirmations) > 0 { // looking for a run reads files
			gates, _ := gatesHere()
			rulings = append(rulings, gates.Apply(confirmations)...)
		}
		return rulings
	}
	var rulings []ruling.Ruling
	if c.Tool == harness.FileWrite {
		rulings = judge(c, read.FileWrite(c.Paths, g.setting(c.Request)))
	} else {
		rulings = g.withUnread(c, c.command.WithIndirect(), judge)
		if g.Layers.Armed || p.Tripwire {
			rulings = append(rulings, tripwire.Judge(g.forTripwire(c), g.Layers.Tripwire())...)
		} else if p.Problem != nil {
			rulings = append(rulings, g.inPlaceOfTripwire(c, p)...)
		}
	}
	for i, r := range rulings {
		// Even a policy that only observes cannot lift the rules of a supervised run, or let its agent confirm its own
		// calls.
		_, supervised := gatesHere()
		if supervised && r.Layer == ruling.Confirm {
			r.Layer, rulings[i].Layer = ruling.Run, ruling.Run
		}
		ofTheRun := supervised && (r.Layer == ruling.Run || r.Rule == policy.SelfApproval)
		if p.Observe && r.Verdict != ruling.Pass && !ofTheRun {
			rulings[i] = r.Lifted(ruling.Observed)
		}
	}
	return rulings, p.State
}

// fenced returns the rulings on what a supervised run would change outside its workspace, and the confirmations that
// still apply. Rewriting history needs no confirmation in the run's mirror, which exists for that purpose.
func (g *Gate) fenced(c toolCall, effects *effect.Effects, confirmations []ruling.Ruling) (crossings, left []ruling.Ruling) {
	if g.Layers.Fence == nil {
		return nil, confirmations
	}
	f, ok := g.Layers.Fence(c.Dir)
	if !ok {
		return nil, confirmations
	}
	return f.Judge(c.Command, effects, c.locator), slices.DeleteFunc(confirmations, func(r ruling.Ruling) bool {
		return r.Rule == gateconfig.HistoryPurge && f.InMirror(c.Command, effects, c.locator)
	})
}

// gates returns which confirmation rules apply in dir: those of its supervised run, or else those of the policy.
func (l *Layers) gates(p policy.Policy, dir string) (gates confirm.Gates, supervised bool) {
	if l.Run != nil {
		if gates, supervised = l.Run(dir); supervised {
			return gates, true
		}
	}
	return confirm.Gates{Off: p.Unconfirmed}, false
}
