// Package gateconfig describes how an operator configures floorgate: the flags of its hook, and the format
// of its policy file.
//
// The gate and the audit both read a configuration through this package, so they cannot disagree about one.
// It judges no command, and reads files only through a function that the caller passes in.
package gateconfig

import (
	"flag"
	"fmt"
	"io"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// Layers are the flags that choose the layers above the floor, and say where their files are.
type Layers struct {
	FloorOnly, Tripwire       bool
	Ledger, Policy, PolicyKey string // paths, or empty for the default
}

// Declare adds the flags to a set.
func (l *Layers) Declare(flags *flag.FlagSet) {
	flags.BoolVar(&l.FloorOnly, "floor-only", false, "apply the floor and no other layer")
	flags.BoolVar(&l.Tripwire, "tripwire", false, "arm the deletion tripwire")
	flags.StringVar(&l.Ledger, "ledger", "", "the tripwire's ledger `DIR` (default: ~/.claude/deletion-ledger)")
	l.DeclarePolicy(flags)
}

// DeclarePolicy adds only the flags that name the policy and its key.
func (l *Layers) DeclarePolicy(flags *flag.FlagSet) {
	flags.StringVar(&l.Policy, "policy", "", "the policy `FILE` (default: ~/.config/floorgate/policy.toml)")
	flags.StringVar(&l.PolicyKey, "policy-key", "", "honour the policy only if it is signed for the public key in `FILE`")
}

// Hook holds all the flags of "floorgate hook".
type Hook struct {
	Layers
	Harness agents.Name // the agent, for a payload that does not show which one sent it
}

// Declare adds the flags to a set.
func (h *Hook) Declare(flags *flag.FlagSet) {
	h.Layers.Declare(flags)
	h.Harness = agents.Claude
	flags.Func("harness", "the agent's `NAME`, for a payload that does not show it", func(name string) (err error) {
		h.Harness, err = agents.ParseName(name)
		return err
	})
}

// ParseHook reads the arguments that follow "floorgate hook", as the hook does.
//
// With [flag.ErrHelp] the hook prints its help and judges nothing. With any other error it refuses every
// call. An error may quote an argument.
func ParseHook(args []string) (Hook, error) {
	var h Hook
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	h.Declare(flags)
	err := flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	return h, err
}
