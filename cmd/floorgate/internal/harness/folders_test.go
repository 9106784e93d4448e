package harness

import (
	"slices"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

func TestOnlyTheClientVouchesForAFolder(t *testing.T) {
	const call = `"cwd":"/work/lib","tool_name":"Bash","tool_input":{"command":"ls"}}`
	env := map[string]string{"CLAUDE_PROJECT_DIR": "/work/app", "CLAUDE_CODE_SESSION_ID": "one"}
	host := Host{Getenv: func(name string) string { return env[name] }, Getwd: func() (string, error) { return "/work/app", nil }}
	for name, c := range map[string]struct {
		payload string
		vouched bool
		others  []string
	}{
		"Claude Code":                   {`{"session_id":"one",` + call, true, nil},
		"another program inside it":     {`{"session_id":"two",` + call, false, nil},
		"a program without a session":   {`{` + call, false, nil},
		"Codex, whose model picks cwd":  {`{"session_id":"one","turn_id":"t",` + call, false, nil},
		"Cursor, which lists its roots": {`{"cursor_version":"3","workspace_roots":["/work/app","/work/lib"],` + call, false, []string{"/work/app", "/work/lib"}},
	} {
		req, err := Decode([]byte(c.payload), agents.Claude, host)
		if err != nil || req.DirIsVouchedFor != c.vouched || !slices.Equal(req.Others, c.others) {
			t.Errorf("%s: got %+v, %v; want vouched for: %t, others: %q", name, req, err, c.vouched, c.others)
		}
	}
}
