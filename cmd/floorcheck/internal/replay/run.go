package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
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

// A tally counts repeats, so that a hook is asked about each command once.
type tally struct {
	commands []Command
	index    map[hookInput]int
	calls    map[[16]byte]struct{} // by a digest of the id and the command, since there may be millions
	onLine   int                   // the commands so far that start on the line of the last one
}

// add counts an entry of a file, unless it is a call that a resumed transcript repeats.
func (t *tally) add(file string, e Entry) {
	if e.CallID != "" {
		digest := sha256.Sum256([]byte(e.CallID + "\x00" + e.Command))
		if _, repeated := t.calls[[16]byte(digest[:])]; repeated {
			return
		}
		t.calls[[16]byte(digest[:])] = struct{}{}
	}
	q := hookInput{e.Command, e.Dir, e.Project}
	if _, ok := t.index[q]; !ok {
		t.index[q] = len(t.commands)
		t.commands = append(t.commands, Command{File: file, Line: e.Line, id: t.nextID(file, e.Line), hookInput: q})
	}
	t.commands[t.index[q]].times++
}

func (t *tally) nextID(file string, line int) string {
	if last := len(t.commands) - 1; last < 0 || t.commands[last].File != file || t.commands[last].Line != line {
		t.onLine = 1
		return "line " + strconv.Itoa(line)
	}
	t.onLine++
	return fmt.Sprintf("line %d, call %d", line, t.onLine)
}

// An Answer is a hook's reply to a command.
type Answer struct {
	*Command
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
	for _, c := range commands {
		if err := makeFolders(s.call(c.hookInput)); err != nil {
			return nil, fmt.Errorf("%s, %s: cannot rebuild its folder: %w", c.File, c.id, err)
		}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	answers := make([]Answer, len(commands))
	var next, timeouts atomic.Int64
	var workers sync.WaitGroup
	for range cmp.Or(runner.Jobs, probe.DefaultJobs()) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(commands) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				call := s.call(commands[i].hookInput)
				call.Harness, call.Mode = runner.Harness, mode
				reply, err := runner.Hook.Run(ctx, call)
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
				answers[i] = Answer{&commands[i], reply}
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
