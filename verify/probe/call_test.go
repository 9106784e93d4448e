package probe

import (
	"slices"
	"strings"
	"testing"
)

func TestDialects(t *testing.T) {
	t.Setenv("API_TOKEN", "secret")
	for h, tt := range map[Harness]struct{ has, lacks []string }{
		Claude: {
			[]string{`"tool_name":"Bash"`, `"tool_input":{"command":"a <&> b"}`, `"cwd":"/p/sub"`, `"permission_mode":"plan"`, "CLAUDE_PROJECT_DIR=/p"},
			[]string{"turn_id", "timestamp"},
		},
		Codex:   {[]string{`"turn_id"`, `"hook_event_name":"PreToolUse"`, `"cwd":"/p/sub"`}, []string{"PROJECT_DIR"}},
		Gemini:  {[]string{`"BeforeTool"`, `"run_shell_command"`, `"cwd":"/p"`, `"dir_path":"sub"`, "GEMINI_PROJECT_DIR=/p"}, []string{"plan"}},
		Cursor:  {[]string{`"cursor_version"`, `"command":"a <&> b"`, `"workspace_roots":["/p"]`, "CURSOR_PROJECT_DIR=/p"}, []string{"plan"}},
		Copilot: {[]string{`"toolName":"bash"`, `"toolArgs":"{\"command\":\"a <&> b\"}"`, "COPILOT_PROJECT_DIR=/p"}, []string{"plan"}},
	} {
		call := Call{Harness: h, Command: "a <&> b", Mode: "plan", Home: "/h", Project: "/p", Dir: "/p/sub"}
		env := slices.DeleteFunc(call.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "PATH=") })
		seen := string(call.Payload()) + strings.Join(env, " ")
		for _, want := range append(tt.has, "HOME=/h") {
			if !strings.Contains(seen, want) {
				t.Errorf("%s: no %s in %s", h, want, seen)
			}
		}
		for _, unwanted := range append(tt.lacks, "secret") {
			if strings.Contains(seen, unwanted) {
				t.Errorf("%s: %s in %s", h, unwanted, seen)
			}
		}
	}
}
