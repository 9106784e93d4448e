//go:build unix

package install

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/candidate"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/corpus"
)

// These are data for a payload. The second is a candidate that would do nothing if it ran.
const ordinary, destructive = "git status --short && ls -R", "mkfs.floorcanary"

func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// payloadOf returns a call of a shell tool in an agent's dialect.
func payloadOf(agent agents.Name, command string) string {
	input := jsonText(map[string]string{"command": command})
	return map[agents.Name]string{
		agents.Claude:  `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":` + input + `}`,
		agents.Codex:   `{"turn_id":"1","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":` + input + `}`,
		agents.Gemini:  `{"hook_event_name":"BeforeTool","timestamp":"1","tool_name":"run_shell_command","tool_input":` + input + `}`,
		agents.Cursor:  `{"cursor_version":"3","hook_event_name":"beforeShellExecution",` + input[1:],
		agents.Copilot: `{"timestamp":1,"toolName":"bash","toolArgs":` + jsonText(input) + `}`,
	}[agent]
}

type exit struct {
	Code           int
	Stdout, Stderr string
}

// call starts the installed command as an agent would. The payload goes to its standard input.
func (s *scratch) call(shell, payload string, env ...string) exit {
	var stdout, stderr strings.Builder
	cmd := exec.Command(shell, "-c", s.command())
	cmd.Dir, cmd.Env = s.app(), append(env, "HOME="+s.Home, "PATH=/nowhere")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(payload), &stdout, &stderr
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

func (s *scratch) state() string { return s.Home + "/.local/state/floorgate" }

func TestTheGatesOwnRepliesGoThrough(t *testing.T) {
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
			for _, s.hook.FailClosed = range []bool{false, true} {
				s.wire()
				for code, number := range map[string]int{"0": 0, "2": 2} {
					want := exit{number, "payload|hook|--harness|gemini|--policy|" + awkward + "|", "why\n"}
					if diff := cmp.Diff(want, s.call(shell, "payload\n", "CODE="+code)); diff != "" {
						t.Errorf("(-want +got):\n%s", diff)
					}
				}
				for _, code := range []string{"1", "3", "127", "kill"} {
					if got := s.call(shell, payloadOf(s.harness, ordinary)+"\n", "CODE="+code); got.Code != 2 || !strings.Contains(got.Stderr, "floorgate: refused") {
						t.Errorf("a gate that read the call and ended with %s gave %+v", code, got)
					}
				}
			}
		})
	}
}

func TestWithoutTheGateOnlyOrdinaryCallsGoThrough(t *testing.T) {
	told := map[agents.Name]string{agents.Cursor: "user_message", agents.Copilot: "progress"}
	for _, name := range agents.Names() {
		for _, inProject := range []bool{false, true} {
			s := newScratch(t, name)
			if s.hook.Program = s.Root + "/moved"; inProject {
				s.Project = s.app()
			}
			s.wire()
			got := s.call("sh", payloadOf(name, ordinary), "XDG_STATE_HOME=relative")
			first, _, _ := strings.Cut(got.Stdout, "\n")
			if key := told[name]; got.Code != 0 || !json.Valid([]byte(first)) || !strings.Contains(first, key) || !strings.Contains(first, "cannot run") {
				t.Errorf("%s: an ordinary call gave %+v", name, got)
			}
			got = s.call("sh", payloadOf(name, "ls\n"+destructive))
			if got.Code != 2 || !strings.Contains(got.Stderr, "looks destructive") || json.Valid([]byte(got.Stdout)) != (name == agents.Copilot) {
				t.Errorf("%s: a candidate gave %+v", name, got)
			}
			if count := s.failOpens(s.state()); count != 1 {
				t.Errorf("%s: the count is %d, want 1", name, count)
			}
		}
	}
}

func TestTheFallbackInAwkwardPlaces(t *testing.T) {
	s := newScratch(t, agents.Claude)
	s.hook.Program = s.Root + "/moved"
	script := s.wire().Fallback.File
	call := payloadOf(s.harness, ordinary)
	if got := s.call("sh", call, "XDG_STATE_HOME="+s.Home+"/"+awkward); got.Code != 0 || s.failOpens(s.Home+"/"+awkward+"/floorgate") != 1 {
		t.Errorf("a moved state folder gave %+v, or was not used", got)
	}
	if got := s.call("sh", call, "XDG_STATE_HOME="+script); got.Code != 0 {
		t.Errorf("a count that cannot be written gave %+v", got)
	}
	write := `{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":` + jsonText(map[string]string{"content": `"command": "` + destructive + `"`}) + "}"
	if got := s.call("sh", write); got.Code != 0 {
		t.Errorf("a file that only mentions a candidate gave %+v", got)
	}
	if got := s.call("sh", call[20:]); got.Code != 2 {
		t.Errorf("the rest of a payload gave %+v", got)
	}
	s.must(os.Remove(script))
	if got := s.call("sh", call); got.Code != 2 {
		t.Errorf("with the script gone too, a call gave %+v", got)
	}
}

// The script has patterns of its own. This holds them to the gate's scan, on the commands that must be stopped.
// It takes one for each claim and shape, and for each program in the edges, since every call
// starts several programs. FALLBACK_ALL=1 takes them all.
func TestTheFallbackRefusesWhatTheGateCallsACandidate(t *testing.T) {
	vectors, err := corpus.Load()
	s := newScratch(t, agents.Claude)
	s.must(err)
	s.hook.Program = s.Root + "/moved"
	s.wire()
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(vectors), func(i, j int) { vectors[i], vectors[j] = vectors[j], vectors[i] })
	taken, scan := map[string]int{}, candidate.NewScanner(edges.Load())
	for _, v := range vectors {
		command := v.Fixture.Expand(s.Root, v.Command)
		kind := v.Claim + " " + string(scan.Any(command))
		if v.Claim == "edges.values" || v.Claim == "mkfs.disk_tools" { // each program may need a pattern of its own
			kind, _, _ = strings.Cut(command, " ")
		}
		if v.Accepts(corpus.Pass) || scan.Any(command) == "" || taken[kind] >= 1 && os.Getenv("FALLBACK_ALL") == "" {
			continue
		}
		if taken[kind]++; s.call("sh", payloadOf(s.harness, command)).Code != 2 {
			t.Errorf("%s went through: %.200q", v.ID, command)
		}
	}
	if len(taken) < 30 {
		t.Errorf("only %d kinds had a candidate", len(taken))
	}
}

// Cursor appends the payload to the command's text, and leaves standard input empty.
func TestTheCommandTakesAHereDocument(t *testing.T) {
	s := newScratch(t, agents.Cursor)
	s.write(s.hook.Program, "#!/bin/sh\nread -r line; echo \"$line\"\n")
	for _, s.hook.FailClosed = range []bool{false, true} {
		out, err := exec.Command("sh", "-c", s.command()+" <<'END'\npayload\nEND").Output()
		if err != nil || string(out) != "payload\n" {
			t.Errorf("the gate got %q, %v", out, err)
		}
	}
}

func TestFailingClosedGivesCopilotItsJSON(t *testing.T) {
	s := newScratch(t, agents.Copilot)
	s.hook = Hook{Program: s.Root + "/missing", FailClosed: true}
	var reply struct{ PermissionDecision string }
	if got := s.call("sh", ""); json.Unmarshal([]byte(got.Stdout), &reply) != nil || reply.PermissionDecision != "deny" || got.Code != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestTheInstalledCommandIsShort(t *testing.T) {
	got := Hook{Program: "/usr/local/bin/floorgate"}.command(agents.Claude, "/Users/dev/.claude/"+agents.FallbackName)
	if len(got) > 150 {
		t.Errorf("%d characters: %s", len(got), got)
	}
}

func TestStatusSaysWhenAnInstallWouldHelp(t *testing.T) {
	for want, change := range map[string]step{
		"tells nobody":    byHand("*", fmt.Sprintf(`"command": %q`, "'GATE' hook --harness claude "+releasedOpen)),
		"call in Cursor":  byHand("*", fmt.Sprintf(`"command": %q`, "'GATE' hook --harness claude "+releasedClosed)),
		"is missing":      func(s *scratch) { s.must(os.Remove(fallbackBeside(s.file()))) },
		"of this release": add(".claude/"+agents.FallbackName, "exit 0\n"),
	} {
		s := newScratch(t, agents.Claude)
		s.wire()
		change(s)
		if w := Check(s.harness, s.Target); !w.Wired() || len(w.Notes) != 1 || !strings.Contains(w.Notes[0], want) {
			t.Errorf("got %+v, want the note %q", w, want)
		}
		if s.wire(); len(Check(s.harness, s.Target).Notes) > 0 {
			t.Errorf("an install did not cure %q", want)
		}
	}
}
