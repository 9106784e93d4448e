package harness

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

var host = Host{
	Getenv: func(name string) string {
		return map[string]string{"CLAUDE_PROJECT_DIR": "/claude", "GEMINI_PROJECT_DIR": "/gemini"}[name]
	},
	Getwd: func() (string, error) { return "/start", nil },
}

var dialects = []struct {
	name, payload string
	want          Request
}{
	{
		"claude", `{"cwd":"/p","permission_mode":"plan","tool_name":"Monitor","tool_input":{"command":"ls"}}`,
		Request{Harness: agents.Claude, Tool: Shell, Command: "ls", Dir: "/p", Start: "/p", Project: "/claude", CanAsk: true},
	},
	{
		"keys in another case are ignored", `{"cwd":"/p","tool_name":"Bash","tool_input":{"command":"a","Command":"b"},"Permission_Mode":"plan"}`,
		Request{Harness: agents.Claude, Tool: Shell, Command: "a", Dir: "/p", Start: "/p", Project: "/claude"},
	},
	{
		"the last of two equal keys counts, as in the clients", `{"tool_name":"Bash","tool_input":{"command":"a","\u0063ommand":"b"}}`,
		Request{Harness: agents.Claude, Tool: Shell, Command: "b", Dir: "/start", Start: "/start", Project: "/claude"},
	},
	{
		"the last of two equal objects counts alone", `{"tool_name":"Write","tool_input":{"path":"a"},"tool_input":{"file_path":"b","n":1e999}}`,
		Request{Harness: agents.Claude, Tool: FileWrite, Paths: []string{"b"}, Dir: "/start", Start: "/start", Project: "/claude"},
	},
	{
		"a byte that is not UTF-8 is replaced, as the agents do before they send it", `{"cwd":"/caf` + "\xe9" + `","tool_name":"Bash","tool_input":{"command":"ls"}}`,
		Request{Harness: agents.Claude, Tool: Shell, Command: "ls", Dir: "/caf\uFFFD", Start: "/caf\uFFFD", Project: "/claude"},
	},
	{
		"a surrogate pair, and half of one", `{"tool_name":"Bash","tool_input":{"command":"\ud83d\ude00 \ud83d"}}`,
		Request{Harness: agents.Claude, Tool: Shell, Command: "\U0001F600 \uFFFD", Dir: "/start", Start: "/start", Project: "/claude"},
	},
	{
		"a patch as copilot's arguments", `{"cwd":"/p","toolName":"apply_patch","toolArgs":"*** Add File: a"}`,
		Request{Harness: agents.Copilot, Tool: FileWrite, Paths: []string{"a"}, Dir: "/p", Start: "/p"},
	},
	{
		"codex sends the call's folder", `{"turn_id":"1","cwd":"/p/sub","permission_mode":"default","tool_name":"Bash","tool_input":{"command":"ls"}}`,
		Request{Harness: agents.Codex, Tool: Shell, Command: "ls", Dir: "/p/sub", Start: "/start"},
	},
	{
		"a patch", `{"turn_id":"1","cwd":"/p","tool_name":"apply_patch","tool_input":{"command":"*** Update File: a\n*** Move to: b c\n+x"}}`,
		Request{Harness: agents.Codex, Tool: FileWrite, Paths: []string{"a", "b c"}, Dir: "/p", Start: "/start"},
	},
	{
		"gemini", `{"hook_event_name":"BeforeTool","cwd":"/p","tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"sub"}}`,
		Request{Harness: agents.Gemini, Tool: Shell, Command: "ls", Dir: "/p/sub", Start: "/p", Project: "/gemini"},
	},
	{
		"cursor's shell event", `{"cursor_version":"3","hook_event_name":"beforeShellExecution","workspace_roots":["/a",1,"/b"],"command":"ls","cwd":"/b/c"}`,
		Request{Harness: agents.Cursor, Tool: Shell, Command: "ls", Dir: "/b/c", Start: "/b/c", Project: "/b", Others: []string{"/a", "/b"}},
	},
	{
		"cursor with an empty cwd", `{"cursor_version":"3","workspace_roots":["/a"],"cwd":"","tool_name":"Shell","tool_input":{"command":"ls","cwd":"/etc"}}`,
		Request{Harness: agents.Cursor, Tool: Shell, Command: "ls", Dir: "/etc", Start: "/a", Project: "/a", Others: []string{"/a"}},
	},
	{
		"copilot's arguments as text", `{"cwd":"/p","toolName":"bash","toolArgs":"{\"command\":\"ls\"}"}`,
		Request{Harness: agents.Copilot, Tool: Shell, Command: "ls", Dir: "/p", Start: "/p"},
	},
	{
		"copilot in Claude's form", `{"hook_event_name":"PreToolUse","timestamp":1,"permission_mode":"default","cwd":"/p","tool_name":"Write","tool_input":{"file_path":"f"}}`,
		Request{Harness: agents.Copilot, Tool: FileWrite, Paths: []string{"f"}, Dir: "/p", Start: "/p"},
	},
}

func TestDialects(t *testing.T) {
	for _, c := range dialects {
		got, err := Decode([]byte(c.payload), agents.Claude, host)
		c.want.MayBePowerShell = !c.want.DirIsVouchedFor // both rest on the sender being Claude Code itself
		if diff := cmp.Diff(c.want, got, cmpopts.IgnoreTypes(Origin{})); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", c.name, err, diff)
		}
	}
}

func TestBadPayloadsNameTheCause(t *testing.T) {
	for payload, cause := range map[string]string{
		" \n":           "is empty",
		`{"tool_name":`: "not valid JSON",
		`{} {}`:         "not valid JSON",
		`[]`:            "not a JSON object",
		`null`:          "not a JSON object",
		`{"tool_name":"Bash","tool_input":{"command":null}}`: "no command",
		`{}`:                                   "names no tool",
		`{"tool_name":"Bash"}`:                 "no command",
		strings.Repeat("[", 1<<20):             "not valid JSON",
		strings.Repeat(" ", MaxPayloadBytes+1): "larger than",
	} {
		if _, err := Decode([]byte(payload), agents.Claude, host); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want an error with %q", payload, err, cause)
		}
	}
}

// The gate must judge the very command that the client runs, and never accept what is not JSON.
func FuzzDecode(f *testing.F) {
	for _, c := range dialects {
		f.Add(c.payload)
	}
	f.Fuzz(func(t *testing.T, text string) {
		req, err := Decode([]byte(text), agents.Claude, host)
		if err == nil && !json.Valid([]byte(strings.TrimPrefix(text, "\uFEFF"))) || req.CanAsk && req.Harness != agents.Claude {
			t.Errorf("%q gave %+v", text, req)
		}
		if !utf8.ValidString(text) {
			return
		}
		payload, err := json.Marshal(map[string]any{"tool_name": "Bash", "tool_input": map[string]string{"command": text}})
		if err != nil {
			t.Fatal(err)
		}
		if req, err := Decode(payload, agents.Claude, host); err != nil || req.Command != text {
			t.Errorf("%q came back as %q, %v", text, req.Command, err)
		}
	})
}
