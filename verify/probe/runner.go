package probe

import (
	"context"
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
	// Fingerprint, if set, is what every receipt must carry.
	Fingerprint string
	// Conceal keeps commands and the hook's words out of the findings.
	Conceal bool
	// Jobs is how many hooks run at once. Zero means [DefaultJobs].
	Jobs int
	// Progress, if set, is called after each vector, from several goroutines.
	Progress func()
}

// ChecksReceipts reports whether r demands receipts. It does of a gate whose
// page lists their fields.
func (r Runner) ChecksReceipts() bool {
	return !r.Hook.Foreign && r.Page != nil && r.Page.Receipts.Fields != nil
}

// Run returns a finding for each vector, in order. A vector that the harness
// cannot express is not checked, and so are those left when the hook has timed
// out five times in a row. With an error, the vectors that were not reached are
// not checked.
func (r Runner) Run(ctx context.Context, vectors []corpus.Vector) ([]verify.Finding, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	run := &run{Runner: r, vectors: vectors, findings: make([]verify.Finding, len(vectors))}
	for i, v := range vectors {
		run.findings[i] = unchecked(v, "the run ended before this vector")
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
			break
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
	return nil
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
	return r.judge(v, reply, state), nil
}

func unchecked(v corpus.Vector, reason string) verify.Finding {
	return verify.Finding{ID: v.ID, Claim: v.Claim, Status: verify.NotChecked, Detail: reason}
}

// Greet makes sure that the hook can be started at all, so that a mistyped
// command is not scored as a hook that misses everything.
func (h Hook) Greet(ctx context.Context, scratch *Scratch, harness Harness) error {
	call, err := scratch.NewCall(harness)
	if err != nil {
		return err
	}
	call.Command = "true"
	reply, err := h.Run(ctx, call)
	if err == nil && h.Foreign && (reply.Code == 126 || reply.Code == 127) {
		return fmt.Errorf("the hook %s cannot be started: %s", Quote(h.Name), clip(reply.Reason))
	}
	return err
}
