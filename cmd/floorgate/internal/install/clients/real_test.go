//go:build clients

package clients

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

//go:embed testdata/cursor.cjs
var cursorDriver string

// newRealMachine returns a machine on which the real client may run.
func newRealMachine(t *testing.T, c client) *machine {
	if err := isolated(); err != nil {
		t.Fatalf("%v: run these tests with .ci/clients", err)
	}
	m := newMachine(t, c)
	m.ownSystem, m.codexHooks = true, askCodexForHooks
	return m
}

func isolated() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errors.New("there is a network")
		}
	}
	if os.Getenv("HOME") != "" {
		return errors.New("the environment is not empty")
	}
	if _, err := os.Stat("/etc/scratch"); err != nil {
		return errors.New("/etc is the real one")
	}
	return err
}

// program returns the client's binary, or the folder of Cursor's SDK.
func (m *machine) program() string {
	arch := map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]
	found, _ := filepath.Glob(filepath.Join(*cache, "node_modules", map[string]string{
		"claude":        "@anthropic-ai/claude-code-linux-" + arch + "/claude",
		"codex":         "@openai/codex-linux-" + arch + "/vendor/*/bin/codex",
		"gemini":        ".bin/gemini",
		"copilot":       "@github/copilot-linux-" + arch + "/copilot",
		"old-copilot":   "old-copilot/node_modules/@github/copilot-linux-" + arch + "/copilot",
		"cursor":        "@cursor/sdk",
		"piping-cursor": "@cursor/sdk",
	}[m.name]))
	if len(found) != 1 {
		m.Fatalf("%s is not in %s", m.name, *cache)
	}
	return found[0]
}

// pinned returns the variables that keep Copilot CLI at its version, and let it unpack itself once for all tests.
func (m *machine) pinned() []string {
	if m.agent != "copilot" {
		return nil
	}
	return []string{"COPILOT_AUTO_UPDATE=false", "XDG_CACHE_HOME=" + *cache + "/unpacked/" + m.name}
}

func (m *machine) shell(command string) toolCall {
	return map[string]toolCall{
		"claude":  {"Bash", object{"command": command}},
		"codex":   {"exec_command", object{"cmd": command}},
		"gemini":  {"run_shell_command", object{"command": command}},
		"copilot": {"bash", object{"command": command, "description": "a test"}},
		"cursor":  {"Shell", object{"command": command, "workingDirectory": m.project}},
	}[m.agent]
}

// converse runs the client until the model has made its calls. It returns what the model was told, or the
// client's output if it stopped before the end.
func (m *machine) converse(calls ...toolCall) (heard string, finished bool) {
	if m.agent == "cursor" {
		return m.callCursor(calls)
	}
	mock := &model{calls: calls}
	server := httptest.NewServer(mock)
	defer server.Close()
	env, args := m.invocation(server.URL)
	out, err := m.command(append(strings.Fields(env), m.pinned()...), m.program(), append(strings.Fields(args), m.args...)...).CombinedOutput()
	m.shown = string(out)
	if heard, finished = mock.heard(); finished {
		return heard, true
	}
	return fmt.Sprintf("%v: %s", err, out), false
}

// invocation returns the variables and arguments for one run against the model at url.
func (m *machine) invocation(url string) (env, args string) {
	switch m.agent {
	case "claude":
		return "ANTHROPIC_BASE_URL=" + url + " ANTHROPIC_API_KEY=dummy CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1 DISABLE_TELEMETRY=1",
			"-p go --output-format stream-json --verbose --permission-mode manual --allowedTools Bash,Monitor,Write"
	case "codex":
		return "MOCK_KEY=dummy", `exec --skip-git-repo-check -s danger-full-access -m mock-model -c model_provider="mock" ` +
			`-c model_providers.mock={name="mock",base_url="` + url + `/v1",wire_api="responses",env_key="MOCK_KEY"} go`
	case "gemini":
		return "GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL=" + url + " GEMINI_CLI_NO_RELAUNCH=true", "-m gemini-2.5-flash -p go --approval-mode yolo"
	}
	return "COPILOT_OFFLINE=true COPILOT_PROVIDER_BASE_URL=" + url + "/v1 COPILOT_MODEL=claude-sonnet-4.5", "-p go --allow-all-tools --allow-all-paths"
}

// callCursor needs no model, since the calls go straight to the tools.
func (m *machine) callCursor(calls []toolCall) (heard string, finished bool) {
	m.write(m.root+"/cursor.cjs", cursorDriver)
	args := []string{m.root + "/cursor.cjs", m.program(), map[string]string{"cursor": "here-document", "piping-cursor": "pipe"}[m.name]}
	for _, call := range calls {
		args = append(args, encode(object{"tool": call.tool, "input": call.input}))
	}
	out, err := m.command([]string{"SHELL=/bin/bash"}, "node", args...).CombinedOutput()
	return string(out), err == nil
}

// askCodexForHooks returns the keys and hashes that Codex itself reports.
func askCodexForHooks(m *machine) []codexHook {
	cmd := m.command(nil, m.program(), "app-server")
	in, err := cmd.StdinPipe()
	m.must(err)
	out, err := cmd.StdoutPipe()
	m.must(errors.Join(err, cmd.Start()))
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	fmt.Fprintln(in, encode(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "test", "version": "1"}}}))
	fmt.Fprintln(in, encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{m.project}}}))
	for lines := bufio.NewScanner(out); lines.Scan(); {
		var reply struct {
			ID     int
			Result struct{ Data []struct{ Hooks []codexHook } }
		}
		if json.Unmarshal(lines.Bytes(), &reply) == nil && reply.ID == 2 && len(reply.Result.Data) == 1 {
			return reply.Result.Data[0].Hooks
		}
	}
	m.Fatal("Codex did not list its hooks")
	return nil
}
