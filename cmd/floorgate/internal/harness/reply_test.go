package harness

import (
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

type answer struct {
	Status         int
	Stdout, Stderr string
}

func expectAnswer(t *testing.T, caller agents.Name, verdict ruling.Verdict, want answer) {
	t.Helper()
	var stdout, stderr strings.Builder
	status := Reply(caller, func(string) string { return "" }, verdict, "a \"reason\"\nand a step", &stdout, &stderr)
	if diff := cmp.Diff(want, answer{status, stdout.String(), stderr.String()}); diff != "" {
		t.Errorf("%s, verdict %v (-want +got):\n%s", caller, verdict, diff)
	}
}

func TestAPassIsSilent(t *testing.T) {
	for _, caller := range agents.Names() {
		expectAnswer(t, caller, ruling.Pass, answer{})
	}
}

func TestOnlyCopilotIsRefusedInJSONAsWell(t *testing.T) {
	for _, caller := range agents.Names() {
		want := answer{Status: 2, Stderr: "a \"reason\"\nand a step\n"}
		if caller == agents.Copilot {
			want.Stdout = `{"permissionDecision":"deny","permissionDecisionReason":"a \"reason\"\nand a step"}` + "\n"
		}
		expectAnswer(t, caller, ruling.Deny, want)
	}
}

func TestAQuestionHasClaudeCodesForm(t *testing.T) {
	expectAnswer(t, agents.Claude, ruling.Ask, answer{
		Stdout: `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask",` +
			`"permissionDecisionReason":"a \"reason\"\nand a step"}}` + "\n",
	})
}

type brokenPipe struct{}

func (brokenPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestAReplyThatCannotBeWrittenRefuses(t *testing.T) {
	for _, caller := range agents.Names() {
		for _, verdict := range []ruling.Verdict{ruling.Ask, ruling.Deny} {
			if status := Reply(caller, func(string) string { return "" }, verdict, "why", brokenPipe{}, brokenPipe{}); status != 2 {
				t.Errorf("%s, verdict %v: exit status %d, want 2", caller, verdict, status)
			}
		}
	}
}

func TestOnlyClaudeCodeItselfGetsARefusalInItsJSON(t *testing.T) {
	for _, caller := range agents.Names() {
		var stdout, stderr strings.Builder
		status := Reply(caller, func(name string) string { return map[string]string{"CLAUDECODE": "1"}[name] }, ruling.Deny, "why", &stdout, &stderr)
		if inJSON := strings.Contains(stdout.String(), "hookSpecificOutput"); status != 2 || stderr.String() != "why\n" || inJSON != (caller == agents.Claude) {
			t.Errorf("%s: exit %d, %q and %q", caller, status, &stdout, &stderr)
		}
	}
}
