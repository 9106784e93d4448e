package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// runFlags say how hooks are run.
type runFlags struct {
	harness string
	jobs    int
	timeout time.Duration
	env     []string
	scratch string
}

const maxJobs = 256

func (f *runFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.harness, "harness", string(probe.Claude), "the agent to play: claude, codex, gemini, cursor or copilot")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "how many hooks run at once (default: two for each processor)")
	flags.DurationVar(&f.timeout, "timeout", probe.DefaultTimeout, "the time limit of one call")
	flags.StringArrayVar(&f.env, "env", nil, "add `NAME=VALUE` to the hook's environment, which is otherwise nearly empty")
	flags.StringVar(&f.scratch, "scratch", "", "a `folder` for fixtures, outside the temporary trees (default: $"+probe.ScratchVariable+", then your cache folder)")
}

var environmentEntry = regexp.MustCompile(`^[A-Za-z_]\w*=`)

func (f *runFlags) check() error {
	switch {
	case f.jobs < 0 || f.jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case f.timeout <= 0:
		return errors.New("--timeout must be positive, such as 10s")
	case slices.ContainsFunc(f.env, func(e string) bool { return !environmentEntry.MatchString(e) }):
		return errors.New("--env takes NAME=VALUE")
	case slices.ContainsFunc(f.env, func(e string) bool { return strings.HasPrefix(e, "HOME=") }):
		return errors.New("--env cannot set HOME: each fixture has a home of its own")
	}
	_, err := probe.ParseHarness(f.harness)
	return err
}

// hookFlags also choose the hooks: a gate binary, other people's commands, or both.
type hookFlags struct {
	runFlags
	gate     pathFlag
	commands []string
}

func (f *hookFlags) add(cmd *cobra.Command) {
	f.runFlags.add(cmd)
	cmd.Flags().Var(&f.gate, "gate", gateUsage)
	cmd.Flags().StringArrayVar(&f.commands, "hook", nil, "anybody's hook `command`, started through sh -c")
}

// open sets up the chosen hooks, the gate first. The caller closes the bench.
func (f *hookFlags) open() (*bench, error) {
	for i, command := range f.commands {
		if strings.TrimSpace(command) == "" || command == string(f.gate) || slices.Contains(f.commands[:i], command) {
			return nil, fmt.Errorf("--hook %q is empty or given twice", command)
		}
	}
	if f.gate == "" && len(f.commands) > 0 {
		return f.openBench(nil, nil, f.commands)
	}
	binary, err := loadGate(string(f.gate))
	if err != nil {
		return nil, err
	}
	gate, err := binary.constants()
	if err != nil {
		return nil, err
	}
	return f.openBench(&binary, gate, f.commands)
}

// A bench holds the hooks under test and the folders that they run in.
type bench struct {
	hooks   []probe.Hook
	inputs  []verify.Input
	scratch *probe.Scratch
	harness probe.Harness
	jobs    int
	// gate is what the one hook that is not foreign carries, or nil.
	gate *verify.Gate

	flags   *runFlags
	copyDir string
}

func (f *runFlags) openBench(binary *file, gate *verify.Gate, commands []string) (*bench, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	scratch, err := probe.NewScratch(f.scratch)
	if err != nil {
		return nil, err
	}
	b := &bench{scratch: scratch, harness: probe.Harness(f.harness), jobs: cmp.Or(f.jobs, probe.DefaultJobs()), gate: gate, flags: f}
	if binary != nil {
		path, err := b.copyGate(*binary)
		if err != nil {
			b.close()
			return nil, fmt.Errorf("cannot make a runnable copy of the gate: %w", err)
		}
		b.addHook(probe.Gate(path), binary.Input)
	}
	for _, command := range commands {
		b.addHook(probe.Shell(anchor(command)), verify.Input{Role: "hook", Name: command})
	}
	return b, nil
}

func (b *bench) addHook(hook probe.Hook, input verify.Input) {
	hook.Name, hook.Timeout, hook.Env = input.Name, b.flags.timeout, b.flags.env
	b.hooks, b.inputs = append(b.hooks, hook), append(b.inputs, input)
}

// copyGate writes the bytes that were inspected to a private folder. It tries
// two, since either may be on a volume that runs no programs.
func (b *bench) copyGate(binary file) (path string, err error) {
	for _, parent := range []string{b.scratch.Dir, os.TempDir()} {
		if b.copyDir, err = os.MkdirTemp(parent, "floorcheck-gate-"); err != nil {
			continue
		}
		path = filepath.Join(b.copyDir, filepath.Base(binary.Name))
		if err = os.WriteFile(path, binary.contents, 0o700); err != nil {
			continue
		}
		if _, err = exec.LookPath(path); err == nil {
			break
		}
	}
	return path, err
}

// close removes the fixtures and the copy of the gate. What cannot be removed
// changes no verdict.
func (b *bench) close() {
	_ = os.RemoveAll(b.copyDir)
	_ = b.scratch.Close()
}

var (
	shellWord  = regexp.MustCompile(`(?s)(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+`)
	homePrefix = regexp.MustCompile(`^(~|\$HOME|\$\{HOME\})/`)
)

// anchor makes absolute the words of a command that name a file here or in the
// user's home. The hook starts in a fixture with another home, where
// "python3 hook.py" would find nothing.
func anchor(command string) string {
	return shellWord.ReplaceAllStringFunc(command, func(word string) string {
		path := strings.NewReplacer(`\ `, " ", `"`, "", "'", "").Replace(word)
		if filepath.IsAbs(path) || !strings.ContainsAny(path, "./") {
			return word
		}
		if home, err := os.UserHomeDir(); err == nil && homePrefix.MatchString(path) {
			path = filepath.Join(home, homePrefix.ReplaceAllString(path, ""))
		}
		path, err := filepath.Abs(path)
		if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.Mode().IsRegular() {
			return word
		}
		return probe.Quote(path)
	})
}
