package hook

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/fence"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// Gate builds the gate that the flags describe. It reads no configuration yet, so that none can delay the floor.
func (p Process) Gate(flags gateconfig.Layers) *gate.Gate {
	g := &gate.Gate{Edges: edges.Load(), Vocabulary: edges.LoadVocabulary, Filesystem: locate.Disk{}, Home: p.Env.Home(), TempDir: p.Env("TMPDIR")}
	if !flags.FloorOnly {
		g.Layers = p.layers(flags)
	}
	return g
}

func (p Process) layers(flags gateconfig.Layers) *gate.Layers {
	return &gate.Layers{
		Policy:        func() gateconfig.Loaded { return policy.Load(flags.PolicySource(p.Env), p.Now()) },
		Own:           func() policy.Own { return p.ownFiles(flags) },
		Getenv:        p.Env,
		Now:           p.Now,
		Confirmations: confirm.StoreIn(p.Env.StateDir()),
		Run:           p.gatesOfRun,
		Fence:         func(dir string) (fence.Fence, bool) { return supervise.FenceAt(p.Env.StateDir(), p.Env, dir) },
		Armed:         flags.Tripwire,
		Tripwire: func() tripwire.World {
			entries := ledger.Find(flags.Ledger, p.Env.Home())
			return tripwire.World{Now: p.Now(), Entry: entries.Read, Disk: enumerate.Disk{}, LedgerFlag: flags.Ledger}
		},
	}
}

// ownFiles returns the gate's program, settings and records, which the policy layer guards.
func (p Process) ownFiles(flags gateconfig.Layers) policy.Own {
	binary, _ := os.Executable() // an unknown path is left out
	own := policy.Own{Binary: filepath.ToSlash(binary)}
	src := flags.PolicySource(p.Env)
	for _, file := range []string{p.Env.ConfigDir(), p.Env.StateDir(), src.File, src.SignatureFile(), src.Key} {
		if full, err := filepath.Abs(file); file != "" && err == nil {
			own.Files = append(own.Files, filepath.ToSlash(full))
		}
	}
	return own
}

// gatesOfRun returns which confirmation rules apply if the call belongs to a supervised run. It learns of the run from
// the hook's own environment, and never from the command.
func (p Process) gatesOfRun(dir string) (gates confirm.Gates, supervised bool) {
	terms := supervise.TermsAt(p.Env.StateDir(), p.Env, dir)
	off := slices.DeleteFunc(gateconfig.RunGates(), func(rule string) bool { return slices.Contains(terms.Gates, rule) })
	return confirm.Gates{Off: off, Trusted: terms.Trusted, KeepHooks: true}, terms.Supervised
}
