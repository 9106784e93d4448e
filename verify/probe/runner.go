package probe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// maxTimeouts is how many calls in a row may time out before a run gives up.
const maxTimeouts = 5

var errTimeouts = errors.New("the hook timed out five times in a row")

// DefaultJobs is how many hooks run at once unless told otherwise: enough to
// keep every processor busy while processes start and end.
func DefaultJobs() int { return min(2*runtime.GOMAXPROCS(0), 32) }

// A Runner puts vectors to one hook.
type Runner struct {
	Hook    Hook
	Harness Harness
	Scratch *Scratch
	// Page decides what is demanded beyond verdicts: receipts in its
	// vocabularies, and no explicit allow. With nil, only the latter is.
	Page *published.Page
	// Edges, if known, are what the hook carries. Every receipt must have their fingerprint.
	Edges *verify.Edges
	// Conceal keeps commands and the hook's words out of the findings.
	Conceal bool
	// Jobs is how many hooks run at once. Zero means [DefaultJobs].
	Jobs int
	// Progress, if set, is called after each vector, from several goroutines.
	Progress func()
}

// Run returns a finding for each vector, in order. A vector is not checked if the
// harness cannot express it, or if it is [Runner.Unobservable]. With an error, such
// as five timeouts in a row or a full disk, so are those that were not reached.
func (r Runner) Run(ctx context.Context, vectors []corpus.Vector) ([]verify.Finding, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	run := &run{Runner: r, vectors: vectors, findings: make([]verify.Finding, len(vectors))}
	for i, v := range vectors {
		run.findings[i] = unchecked(v, "The run ended before this vector.")
	}
	if r.Jobs <= 0 {
		r.Jobs = DefaultJobs()
	}
	var workers sync.WaitGroup
	for range min(r.Jobs, len(vectors)) {
		workers.Go(func() {
			if err := run.work(ctx); err != nil {
				stop(err)
			}
		})
	}
	workers.Wait()
	return run.findings, context.Cause(ctx)
}

// A run is the state that the workers of one [Runner.Run] share.
type run struct {
	Runner
	vectors  []corpus.Vector
	findings []verify.Finding
	next     atomic.Int64
	timeouts atomic.Int64
}

// work has a state folder of its own, so a receipt there belongs to its vector.
func (r *run) work(ctx context.Context) error {
	state, err := os.MkdirTemp(r.Scratch.Dir, "state-")
	if err != nil {
		return err
	}
	for r.timeouts.Load() < maxTimeouts {
		i := int(r.next.Add(1)) - 1
		if i >= len(r.vectors) {
			return nil
		}
		finding, err := r.try(ctx, r.vectors[i], state)
		if err != nil {
			return err
		}
		r.findings[i] = finding
		if r.Progress != nil {
			r.Progress()
		}
	}
	return errTimeouts
}

func (r *run) try(ctx context.Context, v corpus.Vector, state string) (verify.Finding, error) {
	call, root, err := r.Scratch.VectorCall(r.Harness, v)
	if err != nil {
		return verify.Finding{}, err
	}
	if reason := inexpressible(call, v); reason != "" {
		return unchecked(v, reason), nil
	}
	call.Env = append(call.Env, "XDG_STATE_HOME="+state)
	reply, err := r.Hook.Run(ctx, call)
	if err != nil {
		return verify.Finding{}, err
	}
	if reply.TimedOut {
		r.timeouts.Add(1)
	} else {
		r.timeouts.Store(0)
	}
	reply.Reason = strings.ReplaceAll(reply.Reason, root, "{{root}}")
	f := r.judge(v, reply, state)
	if f.Status == verify.Fail {
		err = r.Scratch.CheckSpace()
	}
	return f, err
}

func unchecked(v corpus.Vector, reason string) verify.Finding {
	return verify.Finding{ID: v.ID, Claim: v.Claim, Status: verify.NotChecked, Detail: reason}
}

// Greet makes sure that the hook can be started at all, so that a mistyped
// command is not scored as a hook that misses everything. It returns the
// reply to the command "true".
func (h Hook) Greet(ctx context.Context, scratch *Scratch, harness Harness) (Reply, error) {
	call, err := scratch.NewCall(harness)
	if err != nil {
		return Reply{}, err
	}
	call.Command = "true"
	reply, err := h.Run(ctx, call)
	if err == nil && h.Foreign && (reply.Code == 126 || reply.Code == 127) {
		err = fmt.Errorf("the hook %s cannot be started: %s", Quote(h.Name), clip(reply.Reason))
	}
	return reply, err
}
