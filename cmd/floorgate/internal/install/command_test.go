//go:build unix

package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

const awkward = "it's $HOME ${PWD} \"é\" `a` * ! \\"

type exit struct {
	Code           int
	Stdout, Stderr string
}

func (s *scratch) shell(shell string, env ...string) exit {
	var stdout, stderr strings.Builder
	cmd := exec.Command(shell, "-c", s.hook.command(s.harness))
	cmd.Dir, cmd.Env = s.Root, append(env, "HOME="+s.Home, "PATH=/nowhere")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("payload\n"), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return exit{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (s *scratch) failOpens(stateDir string) int {
	tallies, err := FailOpens(stateDir)
	s.must(err)
	return tallies[s.harness].Count
}

func TestTheCommandUnderEachShell(t *testing.T) {
	for _, name := range []string{"sh", "bash", "zsh"} {
		t.Run(name, func(t *testing.T) {
			shell, err := exec.LookPath(name)
			if err != nil {
				t.Skip(err)
			}
			s := newScratch(t, agents.Gemini)
			s.hook = Hook{Program: s.Root + "/" + awkward, Args: []string{"--policy", awkward}}
			s.write(s.hook.Program, "#!/bin/sh\nread -r line; printf '%s|' \"$line\" \"$@\"; echo why >&2; [ $CODE != kill ] || kill -9 $$; exit $CODE\n")
			s.must(os.Chmod(s.hook.Program, 0o700))
			state := s.Home + "/.local/state/floorgate"
			for _, s.hook.FailClosed = range []bool{false, true} {
				for code, number := range map[string]int{"0": 0, "2": 2} {
					want := exit{number, "payload|hook|--harness|gemini|--policy|" + awkward + "|", "why\n"}
					if diff := cmp.Diff(want, s.shell(shell, "CODE="+code)); diff != "" {
						t.Errorf("(-want +got):\n%s", diff)
					}
				}
				for _, code := range []string{"1", "3", "127", "kill"} {
					got := s.shell(shell, "CODE="+code, "XDG_STATE_HOME=relative")
					if s.hook.FailClosed && (got.Code != 2 || !strings.Contains(got.Stderr, "could not run")) || !s.hook.FailClosed && got.Code != 0 {
						t.Errorf("exit %s with FailClosed = %t gave %+v", code, s.hook.FailClosed, got)
					}
				}
				if got := s.failOpens(state); got != 4 {
					t.Errorf("the count is %d, want 4", got)
				}
			}
			s.hook = Hook{Program: s.Root + "/missing"}
			if got := s.shell(shell, "XDG_STATE_HOME="+s.Home+"/"+awkward); got.Code != 0 || s.failOpens(s.Home+"/"+awkward+"/floorgate") != 1 {
				t.Errorf("a missing gate gave %+v, or was not counted", got)
			}
			if got := s.shell(shell, "XDG_STATE_HOME="+CounterPath(state)); got.Code != 0 || got.Stdout != "" {
				t.Errorf("a count that cannot be written gave %+v", got)
			}
		})
	}
}

// Cursor appends the payload to the command's text, and leaves standard input empty.
func TestTheCommandTakesAHereDocument(t *testing.T) {
	s := newScratch(t, agents.Cursor)
	s.write(s.hook.Program, "#!/bin/sh\nread -r line; echo \"$line\"\n")
	for _, s.hook.FailClosed = range []bool{false, true} {
		out, err := exec.Command("sh", "-c", s.hook.command(s.harness)+" <<'END'\npayload\nEND").Output()
		if err != nil || string(out) != "payload\n" {
			t.Errorf("the gate got %q, %v", out, err)
		}
	}
}

func TestFailingClosedGivesCopilotItsJSON(t *testing.T) {
	s := newScratch(t, agents.Copilot)
	s.hook = Hook{Program: s.Root + "/missing", FailClosed: true}
	var reply struct{ PermissionDecision string }
	if got := s.shell("sh"); json.Unmarshal([]byte(got.Stdout), &reply) != nil || reply.PermissionDecision != "deny" || got.Code != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestTheCountSurvivesDamage(t *testing.T) {
	s := newScratch(t, agents.Codex)
	s.write(CounterPath(s.Root), "\uFEFF1 2026-02-01T00:00:00Z codex\r\n\n1 2026-01-01T00:00:00Z codex\n2 codex\n1 2026-")
	got, err := FailOpens(s.Root)
	if s.must(err); got[agents.Codex].Count != 2 || got[agents.Codex].Last.Month() != 2 || got[""].Count != 2 {
		t.Errorf("got %+v", got)
	}
}

// A command reads back as it was written, and holds nothing that an agent would take for a variable.
func FuzzCommand(f *testing.F) {
	f.Add("/"+awkward, awkward, true)
	f.Add("/floorgate", "", false)
	variable := regexp.MustCompile(`\$(\w|\{\w+(\}|:-))`)
	f.Fuzz(func(t *testing.T, program, arg string, closed bool) {
		recognise(program, nil, arg)
		if !utf8.ValidString(program+arg) || strings.ContainsFunc(program+arg, unicode.IsControl) {
			return // Wire refuses these
		}
		want := Hook{Program: program, Args: []string{"--harness", "codex", arg}, FailClosed: closed}
		command := Hook{Program: program, Args: []string{arg}, FailClosed: closed}.command(agents.Codex)
		got, ok := recognise(command, nil, "")
		if diff := cmp.Diff(want, got.Hook); diff != "" || !ok || !got.onlyRunsTheGate() || !got.braced || strings.Contains(command, "/*") || strings.Contains(command, "*/") || variable.MatchString(command) {
			t.Errorf("%s (-want +got):\n%s", command, diff)
		}
	})
}
