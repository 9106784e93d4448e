// Package hook takes one tool call through the gate: it reads the payload, builds the gate that the flags describe,
// writes the receipts and replies. Start with [Process.Run]. [Process.Explain] decides in the same way, but only prints
// the result.
package hook

import (
	"fmt"
	"io"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// A Process is all that the hook takes from the process in which it runs.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Env            gateconfig.Env
	Getwd          func() (string, error)
	Now            func() time.Time
	Exit           func(code int) // only a watchdog calls it
}

// receiptDeadline is how long a stalled disk may hold up a reply that is already decided.
const receiptDeadline = time.Second

// Run judges the call on standard input, and returns the exit code.
func (p Process) Run(flags gateconfig.Hook) int {
	var caller atomic.Value // the watchdog reads it while the decision is still running
	caller.Store(flags.Harness)
	conclude := func(d gate.Decision) int { return p.conclude(d, caller.Load().(agents.Name)) }
	expired := func(d gate.Decision) { p.Exit(conclude(d)) }
	return conclude(gate.Guard(gate.Deadline, expired, func() gate.Decision {
		req, err := p.request(flags.Harness)
		if caller.Store(req.Harness); err != nil {
			return gate.Failure(err)
		}
		g := p.Gate(flags.Layers)
		return g.Settle(req, g.Decide(req))
	}))
}

func (p Process) request(fallback agents.Name) (harness.Request, error) {
	payload, err := io.ReadAll(io.LimitReader(p.Stdin, harness.MaxPayloadBytes+1))
	if err != nil {
		return harness.Request{Harness: fallback}, fmt.Errorf("the hook payload could not be read: %w", err)
	}
	return harness.Decode(payload, fallback, harness.Host{Getenv: p.Env, Getwd: p.Getwd})
}

// conclude writes the receipts and the reply. An ordinary command has neither.
func (p Process) conclude(d gate.Decision, caller agents.Name) int {
	if len(d.Rulings) > 0 {
		p.record(d, caller)
	}
	return p.reply(d, caller)
}

// record writes the receipts and ignores errors: a receipt that cannot be written never changes a verdict.
func (p Process) record(d gate.Decision, caller agents.Name) {
	stalled := func(gate.Decision) { p.Exit(p.reply(d, caller)) }
	gate.Guard(receiptDeadline, stalled, func() gate.Decision {
		for _, r := range d.Receipts(caller) {
			_ = receipt.Log{Dir: p.Env.StateDir()}.Append(r, p.Now())
		}
		return d
	})
}

func (p Process) reply(d gate.Decision, caller agents.Name) int {
	if d.Verdict != ruling.Pass { // a pass writes nothing
		SurviveBrokenPipes()
	}
	return harness.Reply(caller, p.Env, d.Verdict, d.Message(), p.Stdout, p.Stderr)
}

// SurviveBrokenPipes makes a write to a closed pipe return an error instead of killing the process with SIGPIPE. An
// agent would take a killed hook for a broken one, and let the call through. Child processes inherit the change.
func SurviveBrokenPipes() { signal.Ignore(syscall.SIGPIPE) }
