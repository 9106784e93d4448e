package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

var hookVerb = command{
	name:    "hook",
	usage:   "[flags] < PAYLOAD",
	summary: "Judge one tool call, given as an agent's JSON on standard input.\nExit 0 passes or asks. Exit 2 refuses, with the reason on standard error.",
	example: `echo '{"tool_name":"Bash","tool_input":{"command":"ls"}}' | floorgate hook`,
	setup: func(flags *flag.FlagSet) func(system, []string) error {
		var h hook
		h.Declare(flags)
		return h.run
	},
}

type hook struct{ gateconfig.Hook }

// receiptDeadline is how long a stalled disk may hold up a reply that is already decided.
const receiptDeadline = time.Second

func (h *hook) run(sys system, args []string) error {
	if err := noArguments(args); err != nil {
		return err
	}
	var caller atomic.Value // the watchdog reads it while the decision is still running
	caller.Store(harness.Name(h.Harness))
	conclude := func(d gate.Decision) int {
		if len(d.Rulings) > 0 {
			record(sys, d, caller.Load().(harness.Name))
		}
		return reply(sys, d, caller.Load().(harness.Name))
	}
	expired := func(d gate.Decision) { sys.exit(conclude(d)) }
	d := gate.Guard(gate.Deadline, expired, func() gate.Decision {
		req, err := h.request(sys)
		if caller.Store(req.Harness); err != nil {
			return gate.Failure(err)
		}
		g := sys.gate(h.Layers)
		return g.Settle(req, g.Decide(req))
	})
	return exitStatus(conclude(d))
}

// record is silent. A receipt that cannot be written never changes a verdict.
func record(sys system, d gate.Decision, caller harness.Name) {
	gate.Guard(receiptDeadline, func(gate.Decision) { sys.exit(reply(sys, d, caller)) }, func() gate.Decision {
		for _, r := range d.Receipts(caller) {
			_ = receipt.Log{Dir: sys.stateDir()}.Append(r, sys.now())
		}
		return d
	})
}

func reply(sys system, d gate.Decision, caller harness.Name) int {
	return harness.Reply(caller, d.Verdict, d.Message(), sys.stdout, sys.stderr)
}

func (h *hook) request(sys system) (harness.Request, error) {
	payload := bytes.NewBuffer(make([]byte, 0, 4<<10)) // most fit, and growing would touch more pages
	if _, err := payload.ReadFrom(io.LimitReader(sys.stdin, harness.MaxPayloadBytes+1)); err != nil {
		return harness.Request{Harness: harness.Name(h.Harness)}, fmt.Errorf("the hook payload could not be read: %w", err)
	}
	return harness.Decode(payload.Bytes(), harness.Name(h.Harness), harness.Host{Getenv: sys.getenv, Getwd: sys.getwd})
}
