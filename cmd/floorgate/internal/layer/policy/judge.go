package policy

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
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
	policy     Policy
	rulings    []ruling.Ruling
	work       int  // see maxWork
	madeFolder bool // an earlier mkdir may have made a destination that is not on the disk
	judged     map[touch]bool
	refused    map[gateconfig.Registry]nameIndex
	home       string // see realHome
	near       map[string][]place
	places     []place // nil until something is written
}

// Judge returns a ruling for each part of a command that the policy stops. It ignores the mode.
func Judge(a *shell.Analysis, p Policy, m Machine) []ruling.Ruling {
	j := &judge{Machine: m, policy: p}
	for _, c := range a.Calls {
		if c.Reach == shell.Here {
			c.Name = strings.TrimSuffix(c.Name, ".exe")
			j.install(c.Name, c.Args)
			j.ownVerb(c)
			j.settingsVerb(c)
			if j.work <= maxWork {
				j.fileOperands(c)
			}
		}
	}
	for _, w := range a.Writes {
		if w.Reach == shell.Here {
			j.change(w.Site, write, w.Target)
		}
	}
	for _, d := range a.Deletes {
		if d.Reach == shell.Here && !d.Unsure {
			j.change(d.Site, removeTree, d.Target)
		}
	}
	return j.rulings
}

// JudgeFiles is [Judge] for a tool that writes the named files from a site.
func JudgeFiles(site shell.Site, paths []string, p Policy, m Machine) []ruling.Ruling {
	j := &judge{Machine: m, policy: p}
	for _, path := range paths {
		j.change(site, write, path, j.fromWindows(path)) // some tools expand a tilde, too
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
