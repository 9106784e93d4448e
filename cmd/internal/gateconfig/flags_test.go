package gateconfig

import (
	"strings"
	"testing"
)

func TestParseHook(t *testing.T) {
	for args, want := range map[string]Hook{
		"":                                   {Harness: "claude"},
		"--harness codex -floor-only":        {Layers{FloorOnly: true}, "codex"},
		"--tripwire=true --ledger=/l --":     {Layers{Tripwire: true, Ledger: "/l"}, "claude"},
		"--floor-only --floor-only=false":    {Harness: "claude"},
		"--policy --help --policy-key k.pub": {Layers{Policy: "--help", PolicyKey: "k.pub"}, "claude"},
	} {
		if got, err := ParseHook(strings.Fields(args)); got != want || err != nil {
			t.Errorf("%q: got %+v, %v; want %+v", args, got, err, want)
		}
	}
	for args, want := range map[string]string{
		"--harness vim": "unknown harness", "--policy": "needs an argument", "--off": "not defined", "now": "unexpected argument", "-h": "help requested",
	} {
		if _, err := ParseHook(strings.Fields(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", args, err, want)
		}
	}
}
