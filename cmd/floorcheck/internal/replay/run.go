package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// maxTimeouts is how many calls in a row may time out before a replay gives up.
const maxTimeouts = 5

// A hookInput is all that a hook gets to see of an entry.
type hookInput struct{ command, dir, project string }

// A Command is one input for a hook, and where it was first recorded.
type Command struct {
	File  string
	Line  int
	id    string // unique within File
	times int
	hookInput
}

// Merge counts repeats, so that a hook is asked about each command once. A call
// that a resumed transcript repeats is not counted again. Entries that name no
// folder are taken to have run in dir, which may be empty.
func Merge(histories []*History, dir string) []Command {
	var commands []Command
	index, calls := map[hookInput]int{}, map[[2]string]bool{}
	for _, h := range histories {
		onLine := map[int]int{}
		for _, e := range h.Entries {
			call := [2]string{e.CallID, e.Command}
			if e.CallID != "" && calls[call] {
				continue
			}
			calls[call] = true
			q := hookInput{e.Command, cmp.Or(e.Dir, dir), e.Project}
			if _, ok := index[q]; !ok {
				id := "line " + strconv.Itoa(e.Line)
				if onLine[e.Line]++; onLine[e.Line] > 1 {
					id += ", call " + strconv.Itoa(onLine[e.Line])
				}
				index[q] = len(commands)
				commands = append(commands, Command{File: h.Name, Line: e.Line, id: id, hookInput: q})
			}
			commands[index[q]].times++
		}
	}
	return commands
}

// An Answer is a hook's reply to a command.
type Answer struct {
	Command
	Reply probe.Reply
}

// Ask puts the commands to the runner's hook in the given permission mode, and
// returns the answers in order. An error means that there are none.
func Ask(ctx context.Context, runner probe.Runner, mode string, commands []Command) ([]Answer, error) {
	s, err := newFolderMover(runner.Scratch)
	if err != nil {
		return nil, err
	}
	// Every folder exists before the first call, so that no verdict depends on the order of calls.
	calls := make([]probe.Call, len(commands))
	for i, c := range commands {
		if calls[i], err = s.call(c.hookInput); err != nil {
			return nil, fmt.Errorf("%s, %s: cannot rebuild its folder: %w", c.File, c.id, err)
		}
		calls[i].Harness, calls[i].Mode = runner.Harness, mode
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	answers := make([]Answer, len(commands))
	var next, timeouts atomic.Int64
	var workers sync.WaitGroup
	for range cmp.Or(runner.Jobs, probe.DefaultJobs()) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(calls) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				reply, err := runner.Hook.Run(ctx, calls[i])
				if err == nil && (reply.Effect != corpus.Pass || reply.Outcome.Faulty()) {
					err = runner.Scratch.CheckSpace()
				}
				switch {
				case err != nil:
					stop(err)
				case !reply.TimedOut:
					timeouts.Store(0)
				case timeouts.Add(1) >= maxTimeouts:
					stop(errors.New("the hook timed out five times in a row"))
				}
				reply.Reason, reply.Stdout, reply.Stderr = s.restore(reply.Reason), "", ""
				answers[i] = Answer{commands[i], reply}
				if runner.Progress != nil {
					runner.Progress()
				}
			}
		})
	}
	workers.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return answers, nil
}
