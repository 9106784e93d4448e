//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/verify"
)

// wordHook refuses, asks or crashes on seeing a word in its payload.
const wordHook = `case $(cat) in
*refused*) echo "no: $HOME" >&2; exit 2;;
*asked*) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"sure?"}}';;
*crashed*) exit 1;;
esac`

const recorded = `{"command":"ls private-name"}
{"command":"rm -r refused","cwd":"/Users/ann/app"}
{"command":"rm -r refused","cwd":"/Users/ann/app"}
{"command":"rm -r build"}
{"command":"echo asked"}
`

func TestReplayListsStopsAndRates(t *testing.T) {
	code, r := reportOf(t, recorded, "replay", "--hook", wordHook, "-")
	want := []verify.Finding{
		{ID: "all commands", Status: verify.Pass, Got: "3 of 5 (60.00%: 2 refused, 1 asked)"},
		{ID: "recursive deletes", Status: verify.Pass, Got: "2 of 3 (66.67%: 2 refused, 0 asked)"},
		{
			ID: "line 2", Subject: "-", Status: verify.Pass, Warning: true, Command: "rm -r refused", Got: "deny", Effect: "deny",
			Detail: "no: /Users/ann\nIt ran in /Users/ann/app\nIt was recorded 2 times.",
		},
		{ID: "line 5", Subject: "-", Status: verify.Pass, Warning: true, Command: "echo asked", Got: "ask", Effect: "ask", Detail: "sure?"},
	}
	if diff := cmp.Diff(want, r.Results[0].Findings); code != 0 || diff != "" {
		t.Errorf("exit %d (-want +got):\n%s", code, diff)
	}
}

func TestReplayExitCodes(t *testing.T) {
	for _, c := range []struct {
		stdin string
		args  []string
		code  int
		says  string
	}{
		{recorded, []string{"--max-rate", "60", "-"}, 0, "verifies no claim"},
		{recorded, []string{"--max-rate", "59.9", "-"}, 1, "at most 59.9% stopped"},
		{"ls\necho crashed\n", []string{"-"}, 1, "--line 2 -- -"},
		{"ls\necho crashed\n", []string{"--line", "1", "-"}, 0, "stops 0 of 1"},
		{"", []string{"-"}, 2, "found no command"},
		{"{\"type\":\"user\"}\n{\"torn", []string{"-"}, 2, "line 2 is skipped"},
		{"ls", nil, 2, "name a history file"},
		{"ls", []string{"--max-rate", "NaN", "-"}, 2, "from 0 to 100"},
		{"ls", []string{"--input", "fish", "-"}, 2, "unknown input format"},
		{"", []string{"no-such-file"}, 2, "cannot read no-such-file"},
		{recorded + "{", []string{"-"}, 2, "line 6"},
	} {
		code, stdout, stderr := runWithInput(t, c.stdin, append([]string{"replay", "--hook", wordHook}, c.args...)...)
		if code != c.code || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%q: exit %d, want %d and %q:\n%s%s", c.args, code, c.code, c.says, stdout, stderr)
		}
	}
}

func TestReplayKeepsTheHookOutOfRecordedFolders(t *testing.T) {
	project := t.TempDir()
	const litter = `touch here "$CLAUDE_PROJECT_DIR/project" "$HOME/home" || exit 1`
	code, stdout, stderr := runWithInput(t, "ls\n", "replay", "--hook", litter, "--cwd", project, "-")
	if left, err := os.ReadDir(project); code != 0 || err != nil || len(left) > 0 {
		t.Errorf("exit %d, left %v, %v\n%s%s", code, left, err, stdout, stderr)
	}
}

func TestReplayReadsAFolderOfTranscripts(t *testing.T) {
	dir := t.TempDir()
	call := func(id string) string {
		return `{"type":"assistant","cwd":"/home/ann/app","message":{"content":[{"type":"tool_use","id":"` + id + `","name":"Bash","input":{"command":"echo refused"}}]}}` + "\n"
	}
	for name, text := range map[string]string{
		"first.jsonl": call("a"), "resumed.jsonl": call("a") + call("b"), "other.jsonl": `{"display":"hello"}`, "notes.md": "echo refused",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	code, r := reportOf(t, "", "replay", "--hook", wordHook, dir, filepath.Join(dir, "first.jsonl"))
	if result := r.Results[0]; code != 0 || !strings.HasPrefix(result.Summary, "The hook stops 2 of 2 ") || verify.Count(result.Findings).NotChecked != 1 {
		t.Errorf("exit %d: %+v", code, result)
	}
}

func TestReplayNeedsAHookThatStarts(t *testing.T) {
	// An interpreter that cannot open its script exits 2, as a refusal does.
	for _, hook := range []string{"./no-such-hook", "sh no-such-script.sh", "echo cannot open guard.py >&2; exit 2"} {
		invokeWith(t.Context(), t, "ls\n", "replay", "--hook", hook, "-").exits(2, "start")
	}
}

func TestReplayKeepsTheLinesAfterAnOpenQuote(t *testing.T) {
	history := strings.Repeat("echo it's\nls\npwd\n", 4)
	invokeWith(t.Context(), t, history, "replay", "--hook", ":", "-").exits(0, "stops 0 of 12 ", "leave a quote open", "1, 4, 7")
	invokeWith(t.Context(), t, "if true\nthen ls\nfi\n", "replay", "--hook", ":", "-").exits(0, "stops 0 of 1 ", "taken for one command (1 in all): 1-3")
}
