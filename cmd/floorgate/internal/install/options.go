package install

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// Options are what an install can be told about the hook.
type Options struct {
	gateconfig.Layers
	FailClosed bool
}

// Options returns what a hook was installed with. Flags that the gate would not accept count as none.
func (h Hook) Options() Options {
	flags, err := gateconfig.ParseHook(h.Args)
	if err != nil {
		return Options{FailClosed: h.FailClosed}
	}
	return Options{flags.Layers, h.FailClosed}
}

// With returns o, changed by those of the newer options whose flags were given.
func (o Options) With(newer Options, given []string) Options {
	take(&o.FloorOnly, newer.FloorOnly, given, "floor-only")
	take(&o.Tripwire, newer.Tripwire, given, "tripwire")
	take(&o.Ledger, newer.Ledger, given, "ledger")
	take(&o.Policy, newer.Policy, given, "policy")
	take(&o.PolicyKey, newer.PolicyKey, given, "policy-key")
	take(&o.FailClosed, newer.FailClosed, given, "fail-closed")
	switch {
	case newer.FloorOnly:
		o.Layers = newer.Layers
	case newer.Layers != gateconfig.Layers{}:
		o.FloorOnly = false
	}
	return o
}

func take[T any](kept *T, newer T, given []string, flag string) {
	if slices.Contains(given, flag) {
		*kept = newer
	}
}

// Hook returns the hook that starts a program with these options.
func (o Options) Hook(program string) Hook {
	hook := Hook{Program: program, FailClosed: o.FailClosed}
	if o.FloorOnly {
		hook.Args = append(hook.Args, "--floor-only")
	}
	if o.Tripwire {
		hook.Args = append(hook.Args, "--tripwire")
	}
	for _, flag := range [][]string{{"--ledger", o.Ledger}, {"--policy", o.Policy}, {"--policy-key", o.PolicyKey}} {
		if flag[1] != "" {
			hook.Args = append(hook.Args, flag...)
		}
	}
	return hook
}

// String says what is in force.
func (o Options) String() string {
	layers, failure := "the floor and the default layers", "only destructive-looking calls are refused"
	if o.FloorOnly {
		layers = "the floor alone"
	}
	if args := o.Hook("").Args; len(args) > 0 {
		layers += ", with " + strings.Join(args, " ")
	}
	if o.FailClosed {
		failure = "every call is refused (--fail-closed)"
	}
	return layers + ". If the gate cannot run, " + failure
}
