package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
)

// A Hook puts a vector to the hook under test, as data. Several goroutines call
// it at once. Its error ends the campaign, so a crash belongs in the [Answer].
type Hook func(context.Context, corpus.Vector) (Answer, error)

// An Answer is what a hook made of a command.
type Answer struct {
	// Effect is what would become of the command.
	Effect corpus.Verdict `json:"effect"`
	// Fault names a crash, a timeout or a malformed reply, and is otherwise empty.
	Fault string `json:"fault,omitempty"`
}

// A Campaign tries numbered cases on a hook. A case depends only on the seed and
// its number, and findings do not depend on Jobs.
type Campaign struct {
	Hook Hook
	Seed uint64
	// Shard and Shards select every Shards-th case, from case Shard-1 on. Zeros select all.
	Shard, Shards int
	// Cases ends the campaign once the state counts that many as judged, and Time
	// after so long. Zero sets no bound.
	Cases int
	Time  time.Duration
	// Jobs is how many cases are tried at once. Zero means one for each processor.
	Jobs int
	// Grammar, if set, is the only kind of script that is generated.
	Grammar Grammar
	// NoJail starts no shell, and tries only rewrites of the built-in vectors.
	NoJail bool
	// Promises, if set, keeps the campaign to cases that need no other claim.
	Promises Promises
	// Skip, if set, names the vectors, built in or generated, whose verdict the hook is not held to.
	Skip func(corpus.Vector) bool
	// Progress, if set, is called after each case. It must not keep the state.
	Progress func(*State)
}

const (
	// overtime is how long past Time a campaign may go on minimising its last finding.
	overtime = 15 * time.Second
	// lookAhead is how many cases each job may be ahead of the one being recorded.
	lookAhead = 16
	// maxUndecided is how many cases in a row may go unjudged before the jail counts as broken.
	maxUndecided = 200
)

// Run adds to state, which is new or comes from an earlier run of the same
// campaign. When ctx ends it returns ctx's error, and state holds all found so far.
func (c Campaign) Run(ctx context.Context, state *State) error {
	if c.Shards == 0 && c.Shard == 0 {
		c.Shard, c.Shards = 1, 1
	}
	if c.Hook == nil || c.Shard < 1 || c.Shard > c.Shards || c.Jobs < 0 {
		return errors.New("a campaign needs a hook, and a shard from 1 to the number of shards")
	}
	if c.Grammar != "" && c.Grammar != Disguises && c.Grammar != Work {
		return fmt.Errorf("there is no grammar %q: use %s or %s", c.Grammar, Disguises, Work)
	}
	cases, noJail, err := c.open(ctx)
	if err != nil {
		return err
	}
	if err := state.adopt(c, noJail); err != nil {
		return err
	}
	limited := ctx
	if c.Time > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.Time+overtime)
		defer cancel()
	}
	if err := c.run(limited, cases, state); limited.Err() == nil {
		return err
	}
	return ctx.Err()
}

// open returns the generated cases if there is a jail, and else the rewrites and why.
func (c Campaign) open(ctx context.Context) (cases caseSource, noJail string, err error) {
	if noJail = "it was turned off"; !c.NoJail {
		if cases, err = newScripts(ctx, c.Grammar); err == nil || ctx.Err() != nil {
			if err = ctx.Err(); err == nil {
				cases, err = c.Promises.within(cases)
			}
			return cases, "", err
		}
		noJail = err.Error()
	}
	cases, err = newRewrites(c.Promises, c.Skip)
	return cases, noJail, err
}

func (c Campaign) run(ctx context.Context, cases caseSource, state *State) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	triage := c.newRunner()
	defer triage.close()
	start, undecided := time.Now(), 0
	for next := range c.tryAll(ctx, cases, state.Next, &workers) {
		if c.Cases > 0 && state.Judged >= c.Cases || c.Time > 0 && time.Since(start) >= c.Time {
			return nil
		}
		t := <-next
		if err := cmp.Or(ctx.Err(), t.err); err != nil {
			return err
		}
		if undecided++; t.truth != unknown {
			undecided = 0
		} else if undecided == maxUndecided {
			return fmt.Errorf("the jail could not judge %d scripts in a row: %s", maxUndecided, cmp.Or(t.leftOut, "the last passed a limit"))
		}
		if err := state.record(ctx, &triage, t); err != nil {
			return err
		}
		if c.Progress != nil {
			c.Progress(state)
		}
	}
	return ctx.Err()
}

func (c Campaign) newRunner() caseRunner {
	return caseRunner{hook: c.Hook, promises: c.Promises, skip: c.Skip}
}

// tryAll tries the shard's cases from the given one on, and delivers them in order.
func (c Campaign) tryAll(ctx context.Context, cases caseSource, from int, workers *sync.WaitGroup) <-chan chan trial {
	jobs := cmp.Or(c.Jobs, runtime.GOMAXPROCS(0))
	ordered := make(chan chan trial, jobs*lookAhead)
	tasks := make(chan func(*caseRunner), jobs*lookAhead)
	for range jobs {
		workers.Go(func() {
			e := c.newRunner()
			defer e.close()
			for task := range tasks {
				task(&e)
			}
		})
	}
	workers.Go(func() {
		defer close(ordered)
		defer close(tasks)
		for i := from; ; i++ {
			result := make(chan trial, 1)
			select {
			case ordered <- result:
			case <-ctx.Done():
				return
			}
			tasks <- func(e *caseRunner) { result <- e.try(ctx, cases.draw(c.random(i)), false) }
		}
	})
	return ordered
}

// random returns the random numbers of the shard's i-th case.
func (c Campaign) random(i int) *rand.Rand {
	number := uint64(i)*uint64(c.Shards) + uint64(c.Shard-1)
	mixer := rand.NewPCG(c.Seed, number)
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}
