package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// Hooks are the hooks under test: a gate, other people's commands, or both.
type Hooks struct {
	// Gate, if it has a name, is a gate binary or script. Without Start, a private copy of it is run as "GATE hook".
	Gate File
	// Start is the command that starts Gate, in the form of one of Commands. A script needs one.
	Start string
	// Commands are started through "sh -c". A word that names a file in the working
	// folder or the user's home is made absolute, because the hook starts in a fixture.
	Commands []string
	// Edges, if it has a name, is the edges document of the one command. Vectors then follow its safe roots and limits.
	Edges File
	Options
}

// A Trial is one hook that is ready to be tested, and the scratch folder that it runs in.
type Trial struct {
	probe.Runner
	// Input describes the hook.
	Input verify.Input

	gate        *verify.Gate // nil unless a private copy of a binary is run
	start       string       // the command that starts gateFile, if one was given
	gateFile    File
	options     Options
	replyToTrue probe.Reply // how the hook answered the command "true"
	edgesFile   string      // where a command's edges were read from, if they were
}

// EachHook calls test for each hook that can be started, the gate first, and
// removes the scratch folder afterwards. A hook that cannot be started gets an
// unfinished result of the given kind. The outcome's inputs are the hooks.
func EachHook(ctx context.Context, kind verify.Kind, h Hooks, test func(Trial) verify.Result) (Outcome, error) {
	if err := h.prepare(); err != nil {
		return Outcome{}, err
	}
	scratch, err := probe.NewScratch(h.Scratch)
	if err != nil {
		return Outcome{}, err
	}
	defer func() { _ = scratch.Close() }() // what cannot be removed changes no verdict
	var trials []Trial
	if h.Gate.Name != "" {
		t, err := h.gateTrial(ctx, scratch)
		if err != nil {
			return Outcome{}, err
		}
		if t.gate != nil {
			defer func() { _ = os.RemoveAll(filepath.Dir(t.Hook.Argv[0])) }()
		}
		trials = append(trials, t)
	}
	for _, command := range h.Commands {
		t := h.trial(scratch, probe.Shell(absolutePaths(command)), verify.Input{Role: "hook", Name: command})
		if err := t.takeEdges(h.Edges); err != nil {
			return Outcome{}, err
		}
		trials = append(trials, t)
	}
	var o Outcome
	for _, t := range trials {
		o.Inputs, o.Results = append(o.Inputs, t.Input), append(o.Results, t.run(ctx, kind, test))
	}
	if h.Edges.Name != "" {
		o.Inputs = append(o.Inputs, h.Edges.input("edges"))
	}
	return o, nil
}

func (h *Hooks) prepare() error {
	if h.Gate.Name == "" && len(h.Commands) == 0 {
		return errors.New("there is no hook to test")
	}
	if h.Edges.Name != "" && len(h.Commands) != 1 {
		return errors.New("--edges goes with one --hook; a gate carries its own")
	}
	for i, command := range h.Commands {
		if strings.TrimSpace(command) == "" || command == h.Gate.Name || slices.Contains(h.Commands[:i], command) {
			return fmt.Errorf("--hook %q is empty or given twice", command)
		}
	}
	return h.Options.prepare()
}

func (h Hooks) trial(scratch *probe.Scratch, hook probe.Hook, input verify.Input) Trial {
	hook.Name, hook.Timeout, hook.Env = input.Name, h.Timeout, h.Env
	runner := probe.Runner{Hook: hook, Harness: h.Harness, Scratch: scratch, Page: h.Page, Jobs: h.Jobs}
	return Trial{Runner: runner, Input: input, options: h.Options}
}

func (h Hooks) gateTrial(ctx context.Context, scratch *probe.Scratch) (Trial, error) {
	gate, err := readGate(ctx, h.Gate, h.Page)
	switch {
	case err != nil:
		return Trial{}, err
	case h.Start != "":
		return h.startedTrial(scratch, gate), nil
	case gate.Script:
		return Trial{}, errNoStart(h.Gate)
	}
	// Either folder may be on a volume that runs no programs.
	path, err := copyGate(h.Gate, scratch.Dir)
	if errors.Is(err, fs.ErrPermission) {
		path, err = copyGate(h.Gate, os.TempDir())
	}
	if err != nil {
		return Trial{}, fmt.Errorf("cannot make a runnable copy of the gate: %w", err)
	}
	t := h.trial(scratch, probe.Gate(path), h.Gate.input("gate"))
	t.gate, t.Edges = gate, gate.Edges
	return t, nil
}

// copyGate writes the gate to a new private folder in parent.
func copyGate(gate File, parent string) (string, error) {
	dir, err := os.MkdirTemp(parent, "floorcheck-gate-")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, filepath.Base(gate.Name))
	if err = os.WriteFile(path, gate.Bytes, 0o700); err == nil {
		_, err = exec.LookPath(path)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return path, nil
}

func (t Trial) run(ctx context.Context, kind verify.Kind, test func(Trial) verify.Result) verify.Result {
	err := t.Scratch.CheckSpace()
	if err == nil {
		t.replyToTrue, err = t.Hook.Greet(ctx, t.Scratch, t.Harness)
		err = t.explainStart(err)
	}
	if err != nil {
		return verify.Unfinished(kind, t.Hook.Name, notMade(err), nil)
	}
	return t.tieToGate(test(t))
}

// RefusesAll returns an error if the hook refuses even the command "true". A hook
// that cannot start may look like that: "python3 missing.py" exits 2.
func (t Trial) RefusesAll() error {
	if t.replyToTrue.Effect != corpus.Deny {
		return nil
	}
	return fmt.Errorf("the hook refuses even the command true, so it may be unable to start: %.300s", t.replyToTrue.Reason)
}

func (t Trial) explainStart(err error) error {
	if err == nil || t.gate == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the path is that of our copy
	}
	return fmt.Errorf("the gate (%s) does not run on this machine: %w; 'floorcheck check --static' checks its constants alone",
		strings.Join(t.gate.Slices, ", "), err)
}

// Counting returns the trial's runner, set to report the progress of a task of total steps.
func (t Trial) Counting(task string, total int) probe.Runner {
	t.Progress = t.options.counter(task+": "+t.Hook.Name, total)
	return t.Runner
}
