package policy

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// The rules.
const (
	NamedInstall = "named_install"
	ConfigWrite  = "executable_config_write"
	SelfApproval = "self_approval"
)

// A Machine is what the rules know of their surroundings. Paths are absolute, with slashes.
type Machine struct {
	Locator *locate.Locator
	Home    string
	Getenv  func(string) string // for the variables that move a program's settings
	Own     func() Own          // called only when a rule needs it
}

// Own says where the gate itself is kept.
type Own struct {
	Binary string
	Files  []string // and folders
}

// judge collects the rulings on one tool call.
type judge struct {
	Machine
	policy  Policy
	rulings []ruling.Ruling
	work    int // see maxWork
	judged  map[touch]bool
	refused map[gateconfig.Registry]nameIndex
	home    string // see realHome
	near    map[string][]place
	places  []place // nil until something is written

	also, except []pattern // see listed
}

// Judge returns a ruling for each effect that the policy stops. It ignores the mode, and the effects that are not sure to
// happen on this machine.
func Judge(effects *effect.Effects, p Policy, m Machine) []ruling.Ruling {
	j := &judge{Machine: m, policy: p}
	for _, c := range effects.Calls {
		if c.Runs == effect.Here {
			c.Name = strings.TrimSuffix(c.Name, ".exe")
			j.install(c.Name, c.Args)
			j.ownVerb(c)
			j.settingsVerb(c)
		}
	}
	for _, move := range effects.Moves {
		j.move(move)
	}
	for _, w := range effects.Writes {
		if w.ModeOnly {
			j.change(w.Site, setMode, w.Target)
		} else {
			j.change(w.Site, write, w.Target)
		}
	}
	for _, d := range effects.Deletes {
		switch d.Extent {
		case effect.OneEntry:
			j.change(d.Site, remove, d.Target)
		case effect.Recursive, effect.RecursiveIfConfirmed:
			j.change(d.Site, removeTree, d.Target)
		}
	}
	return j.rulings
}

func (j *judge) rule(r ruling.Ruling) {
	r.Layer = ruling.Policy
	j.rulings = ruling.Add(j.rulings, r)
}

func (j *judge) ask(why string) {
	j.rule(ruling.Ruling{
		Rule: ConfigWrite, Verdict: ruling.Ask, Class: ruling.ConfigWrite, Why: why,
		Instead: "Reading it is free. A change needs the user's consent, or the user can make it.",
	})
}
