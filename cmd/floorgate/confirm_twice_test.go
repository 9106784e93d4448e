package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
)

// gateIn runs the gate in a scratch home, and returns both of its streams.
func gateIn(home, input string, env []string, args ...string) (output string, ok bool) {
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = home, append(env, "BE_THE_HOOK=1", "HOME="+home), strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func grantOffered(t *testing.T, home, refusal string) {
	t.Helper()
	id := regexp.MustCompile(`floorgate confirm (\w+)`).FindStringSubmatch(refusal)
	if id == nil {
		t.Fatalf("no id in %q", refusal)
	}
	store := confirm.StoreIn(filepath.Join(home, ".local", "state", "floorgate"))
	request, err := store.Find(id[1], time.Now())
	if err == nil {
		err = store.Grant(request, time.Now())
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestOneConfirmationServesEveryRunOfTheGateForOneCall(t *testing.T) {
	const (
		input  = `"tool_input":{"command":"git push -f"}}`
		claude = `{"session_id":"s","tool_use_id":"1","tool_name":"Bash",` + input
		gemini = `{"session_id":"s","hook_event_name":"BeforeTool","timestamp":"1","tool_name":"run_shell_command",` + input
		cursor = `{"cursor_version":"3","generation_id":"s","hook_event_name":"beforeShellExecution","command":"git push -f"}`
		// Cursor and Copilot also run the hooks in Claude Code's settings.
		cursorAgain  = `{"cursor_version":"3","generation_id":"s","hook_event_name":"preToolUse","tool_use_id":"1","tool_name":"Shell",` + input
		copilot      = `{"sessionId":"s","timestamp":1,"toolName":"bash","toolArgs":{"command":"git push -f"}}`
		copilotAgain = `{"session_id":"s","hook_event_name":"PreToolUse","timestamp":"1","tool_name":"Bash",` + input
	)
	for first, second := range map[string]string{claude: claude, gemini: gemini, cursor: cursorAgain, copilot: copilotAgain} {
		home := t.TempDir()
		_, refusal := hooksAtOnce(t, 1, home, first)
		grantOffered(t, home, refusal)
		for _, step := range []struct {
			payload      string
			hooks, wants int
		}{
			{first, 1, 1},
			{strings.Replace(second, `"s"`, `"another session"`, 1), 1, 0},
			{second, 4, 4},
			{strings.Replace(first, "1", "2", 1), 1, 0},
			{strings.Replace(second, "1", "2", 1), 1, 0},
		} {
			if passed, _ := hooksAtOnce(t, step.hooks, home, step.payload); passed != step.wants {
				t.Errorf("%s passed %d times, want %d", step.payload, passed, step.wants)
			}
		}
	}
}

func TestAQuestionUnderPrintModeWaitsInTheList(t *testing.T) {
	const payload = `{"permission_mode":"acceptEdits","tool_name":"Bash","tool_input":{"command":"git push -f\necho \u001b"}}`
	for _, variable := range []string{"CLAUDE_CODE_SESSION_ATTENDED=0", "CLAUDE_CODE_ENTRYPOINT=sdk-cli"} {
		home := t.TempDir()
		if out, ok := gateIn(home, payload, []string{"CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli"}, "hook"); !ok || !strings.Contains(out, `"ask"`) {
			t.Errorf("in a terminal: %s", out)
		}
		refusal, _ := gateIn(home, payload, []string{variable}, "hook")
		list, ok := gateIn(home, "", nil, "confirm")
		if !ok || !strings.Contains(refusal, "floorgate confirm "+list[:12]) || !strings.Contains(list, "\n  git push -f ...\n  force_push: ") {
			t.Errorf("with %s, the refusal is %q and the list is %q", variable, refusal, list)
		}
		grantOffered(t, home, refusal)
		if list, ok := gateIn(home, "", nil, "confirm"); !ok || !strings.HasPrefix(list, "No call waits") {
			t.Errorf("after the confirmation, the list is %q", list)
		}
	}
}
