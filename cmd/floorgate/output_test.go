package main

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	refusedCall    = `{"tool_name":"Bash","tool_input":{"command":"rm -rf ~"}}`
	questionedCall = `{"tool_name":"Bash","permission_mode":"default","tool_input":{"command":"git push --force"}}`
)

func TestTheHookRefusesWhenNobodyReadsItsReply(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGPIPE")
	}
	self, errSelf := os.Executable()
	reader, brokenPipe, errPipe := os.Pipe()
	if err := errors.Join(errSelf, errPipe, reader.Close()); err != nil {
		t.Fatal(err)
	}
	defer brokenPipe.Close() //nolint:errcheck // nothing can be written to it
	for name, c := range map[string]struct{ args, payload string }{
		"a refusal":       {"hook", refusedCall},
		"a question":      {"hook", questionedCall},
		"a bad payload":   {"hook", "{"},
		"a wrong flag":    {"hook --off", refusedCall},
		"a wrong command": {"hock", refusedCall},
		"no command":      {"", refusedCall},
	} {
		gate := exec.Command(self, strings.Fields(c.args)...)
		gate.Dir = t.TempDir()
		gate.Env = []string{"BE_THE_HOOK=1", "HOME=" + gate.Dir}
		gate.Stdin, gate.Stdout, gate.Stderr = strings.NewReader(c.payload), brokenPipe, brokenPipe
		if err := gate.Run(); gate.ProcessState.ExitCode() != 2 {
			t.Errorf("%s: got %v, want exit status 2", name, err)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestOutputThatCannotBeWrittenIsAFailure(t *testing.T) {
	home := t.TempDir()
	expect := func(want int, args ...string) {
		t.Helper()
		var stderr strings.Builder
		got := run(args, system{
			stdin: strings.NewReader(questionedCall), stdout: fullDisk{}, stderr: &stderr, now: time.Now,
			getenv: func(name string) string { return map[string]string{"HOME": home}[name] },
			getwd:  func() (string, error) { return home, nil },
		})
		if got != want || strings.Count(stderr.String(), "no space left") != 1 {
			t.Errorf("%q: got exit %d and %q; want %d, with the cause once", args, got, &stderr, want)
		}
	}
	expect(2, "hook")
	expect(1, "ledger", "add", "--asked", "a", "--confirmed", "b", "rm -r old")
	expect(1, "enumerate", "rm -r old")
	for _, args := range []string{"help", "--version", "explain ls", "history", "history --json", "ledger list", "policy show", "policy keygen"} {
		expect(1, strings.Fields(args)...)
	}
	for _, c := range commands {
		expect(1, "help", c.name)
	}
}

func TestAnErrorStartsNoWorkflowCommand(t *testing.T) {
	var out strings.Builder
	printLines(&out, "cannot read %s\n", "a\n  ::error::b\r::c")
	if want := "cannot read a\n  \\x3a:error::b\\r::c\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
