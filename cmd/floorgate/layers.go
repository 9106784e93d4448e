package main

import (
	"flag"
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
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise"
)

// layerFlags choose the layers above the floor, and say where their files are.
type layerFlags struct {
	floorOnly, tripwire       bool
	ledger, policy, policyKey string
}

func (f *layerFlags) declare(flags *flag.FlagSet) {
	flags.BoolVar(&f.floorOnly, "floor-only", false, "apply the floor and no other layer")
	flags.BoolVar(&f.tripwire, "tripwire", false, "arm the deletion tripwire")
	flags.StringVar(&f.ledger, "ledger", "", "the tripwire's ledger `DIR` (default: ~/.claude/deletion-ledger)")
	f.declarePolicy(flags)
}

func (f *layerFlags) declarePolicy(flags *flag.FlagSet) {
	flags.StringVar(&f.policy, "policy", "", "the policy `FILE` (default: ~/.config/floorgate/policy.toml)")
	flags.StringVar(&f.policyKey, "policy-key", "", "honour the policy only if it is signed for the public key in `FILE`")
}

// policySource names no file if there is neither a flag nor a home.
func (f *layerFlags) policySource(sys system) policy.Source {
	src := policy.Source{File: f.policy, Key: f.policyKey}
	if dir := sys.configDir(); src.File == "" && dir != "" {
		src.File = filepath.Join(dir, "policy.toml")
	}
	return src
}

// gate reads no configuration yet, so that none can delay the floor.
func (f *layerFlags) gate(sys system) *gate.Gate {
	g := &gate.Gate{Edges: edges.Load(), Vocabulary: edges.LoadVocabulary, Filesystem: locate.Disk{}, Home: sys.home(), TempDir: sys.getenv("TMPDIR")}
	if !f.floorOnly {
		g.Layers = &gate.Layers{
			Policy:        func() policy.Loaded { return policy.Load(f.policySource(sys), sys.now()) },
			Own:           func() policy.Own { return f.ownFiles(sys) },
			Getenv:        sys.getenv,
			Now:           sys.now,
			Confirmations: sys.confirmations(),
			Run:           sys.runGates,
			Armed:         f.tripwire,
			Tripwire: func() tripwire.World {
				return tripwire.World{Now: sys.now(), Entry: sys.ledgerDir(f.ledger).Read, Disk: enumerate.Disk{}, LedgerFlag: f.ledger}
			},
		}
	}
	return g
}

func (f *layerFlags) ownFiles(sys system) policy.Own {
	binary, _ := os.Executable() // an unknown path is left out
	own := policy.Own{Binary: filepath.ToSlash(binary)}
	src := f.policySource(sys)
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
