package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// gate reads no configuration yet, so that none can delay the floor.
func (sys system) gate(f gateconfig.Layers) *gate.Gate {
	g := &gate.Gate{Edges: edges.Load(), Vocabulary: edges.LoadVocabulary, Filesystem: locate.Disk{}, Home: sys.home(), TempDir: sys.getenv("TMPDIR")}
	if !f.FloorOnly {
		g.Layers = &gate.Layers{
			Policy: func() gateconfig.Loaded {
				return gateconfig.Load(smallfile.Read, f.PolicySource(sys.getenv), sys.now())
			},
			Own:           func() policy.Own { return sys.ownFiles(f) },
			Getenv:        sys.getenv,
			Now:           sys.now,
			Confirmations: sys.confirmations(),
			Run:           sys.runGates,
			Armed:         f.Tripwire,
			Tripwire: func() tripwire.World {
				return tripwire.World{Now: sys.now(), Entry: sys.ledgerDir(f.Ledger).Read, Disk: enumerate.Disk{}, LedgerFlag: f.Ledger}
			},
		}
	}
	return g
}

func (sys system) ownFiles(f gateconfig.Layers) policy.Own {
	binary, _ := os.Executable() // an unknown path is left out
	own := policy.Own{Binary: filepath.ToSlash(binary)}
	src := f.PolicySource(sys.getenv)
	for _, file := range []string{sys.configDir(), sys.stateDir(), src.File, src.SignatureFile(), src.Key} {
		if full, err := filepath.Abs(file); file != "" && err == nil {
			own.Files = append(own.Files, filepath.ToSlash(full))
		}
	}
	return own
}

// runGates learns of a supervised run from the hook's own environment, and never from the call.
func (sys system) runGates(dir string) (confirm.Gates, bool) {
	terms := supervise.TermsAt(sys.stateDir(), sys.getenv, dir)
	off := slices.DeleteFunc(confirm.Questions(), func(rule string) bool { return slices.Contains(terms.Gates, rule) })
	return confirm.Gates{Off: off, Trusted: terms.Trusted, KeepHooks: true}, terms.Supervised
}

func (sys system) confirmations() confirm.Store {
	if dir := sys.stateDir(); dir != "" {
		return confirm.Store{Dir: filepath.Join(dir, "confirmations")}
	}
	return confirm.Store{}
}
