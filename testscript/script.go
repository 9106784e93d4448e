package testscript

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A script is the state of one contract while it runs.
type script struct {
	ctx       context.Context
	runner    probe.Runner
	variables []string // the names that are passed on to programs

	made  int // calls of any kind, which number them
	calls int
	last  probe.Exit
	fault verify.Finding // what a command knows about its own failure
	err   error          // a fault of the machine, not of the hook
}

var (
	envLine    = regexp.MustCompile(`(?m)^(\[.*\] )?env .*`)
	assignment = regexp.MustCompile(`\s(\w+)=`)
)

// variablesOf reads the names from the text, since testscript does not list its environment.
func variablesOf(text string) []string {
	names := []string{"TMPDIR"}
	for _, line := range envLine.FindAllString(text, -1) {
		for _, match := range assignment.FindAllStringSubmatch(line, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

func (s *script) setup(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Cd = filepath.Join(home, "code", "app")
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("PROJECT", env.Cd)
	env.Setenv("RECEIPTS", filepath.Join(home, ".local", "state", "floorgate", "receipts.jsonl"))
	bin := filepath.Join(env.WorkDir, ".bin")
	for _, dir := range []string{bin, filepath.Join(env.Cd, "build"), filepath.Join(home, "Documents")} {
		s.err = cmp.Or(s.err, os.MkdirAll(dir, 0o700))
	}
	if s.runner.ChecksReceipts() {
		gate, name := s.runner.Hook.Argv[0], filepath.Join(bin, "floorgate"+env.Getenv("exe"))
		if os.Symlink(gate, name) != nil { // Windows grants that to few users
			s.err = cmp.Or(s.err, os.Link(gate, name))
		}
		env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
		s.variables = append(s.variables, "PATH")
	}
	return s.err
}

func (s *script) commands() map[string]func(*testscript.TestScript, bool, []string) {
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, command := range map[string]func(*testscript.TestScript, []string) error{
		"hook": s.hook, "run": s.run, "status": s.status, "receipts": s.receipts, "receipt": s.receipt, "private": private,
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated || len(args) == 0 {
				ts.Fatalf("%s takes arguments that say exactly what is expected, and no !", name)
			}
			ts.Check(command(ts, args))
		}
	}
	return commands
}

// condition adds [terminal], and the name of each harness, to the standard conditions.
func (s *script) condition(name string) (bool, error) {
	if name == "terminal" {
		return hasTerminals(), nil
	}
	harness, err := probe.ParseHarness(name)
	return harness == s.runner.Harness, err
}

// hasTerminals reports whether ttyin works here. On macOS it can hang or lose its input.
func hasTerminals() bool {
	if runtime.GOOS != "linux" {
		return false
	}
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	return err == nil && terminal.Close() == nil
}

// call is a call from where the script stands.
func (s *script) call(ts *testscript.TestScript) probe.Call {
	call := probe.Call{Harness: s.runner.Harness, Mode: "default", Home: ts.Getenv("HOME"), Project: ts.Getenv("PROJECT"), Dir: ts.MkAbs(".")}
	call.Earlier = s.made
	s.made++
	for _, name := range s.variables {
		if value := ts.Getenv(name); value != "" {
			call.Env = append(call.Env, name+"="+value)
		}
	}
	return call
}

// show makes an exit the subject of stdout, stderr and status.
func (s *script) show(ts *testscript.TestScript, exit probe.Exit) {
	s.calls++
	s.last = exit
	fmt.Fprint(ts.Stdout(), exit.Stdout)
	fmt.Fprint(ts.Stderr(), exit.Stderr)
}

func (s *script) run(ts *testscript.TestScript, args []string) error {
	call := s.call(ts)
	// Claude Code's is the dialect in which a process starts in the call's own folder.
	call.Harness, call.Project, call.Stdin = probe.Claude, "", []byte{}
	if len(args) > 2 && args[0] == "-stdin" {
		call.Stdin, args = append(call.Stdin, ts.ReadFile(args[1])...), args[2:]
	}
	if len(args) < 2 {
		return fmt.Errorf("usage: run [-stdin FILE] CODE PROGRAM ARG...; got %q", args)
	}
	program, err := lookPath(ts, args[1])
	if err != nil {
		return err
	}
	reply, err := probe.Hook{Name: args[1], Argv: append([]string{program}, args[2:]...), Timeout: s.runner.Hook.Timeout}.Run(s.ctx, call)
	if err != nil {
		s.err = err
		return err
	}
	s.show(ts, reply.Exit)
	if reply.TimedOut || reply.Flooded || reply.Code == 2 && reply.Outcome == probe.Crash {
		return fmt.Errorf("%s: %s", reply.Outcome, firstLine(reply.Reason))
	}
	return s.status(ts, args[:1])
}

func lookPath(ts *testscript.TestScript, program string) (string, error) {
	if program != filepath.Base(program) {
		return ts.MkAbs(program), nil
	}
	for _, dir := range filepath.SplitList(ts.Getenv("PATH")) {
		if found, err := exec.LookPath(filepath.Join(ts.MkAbs(dir), program)); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s is not on PATH; list it under needs in the header", program)
}

func (s *script) status(_ *testscript.TestScript, args []string) error {
	want, got := strings.Join(args, " "), strconv.Itoa(s.last.Code)
	if s.calls == 0 || got != want {
		s.fault = verify.Finding{Want: "exit code " + want, Got: "exit code " + got}
		return fmt.Errorf("the exit code is %s, not %s", got, want)
	}
	return nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
