//go:build clients

package clients

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

var cache = flag.String("cache", "", "the folder that holds node_modules and the built floorgate")

func TestMain(m *testing.M) {
	flag.Parse()
	if err := isolated(); err != nil {
		fmt.Fprintf(os.Stderr, "%v: run these tests with .ci/clients\n", err)
		os.Exit(2)
	}
	os.Exit(m.Run())
}

func isolated() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errors.New("there is a network")
		}
	}
	if *cache == "" || os.Getenv("HOME") != "" {
		return errors.New("the environment is not empty, or -cache is missing")
	}
	return err
}

// A machine is a scratch home and project with one client and a copy of the gate.
type machine struct {
	*testing.T
	client, root, home, project, gate string
	env                               []string
}

func newMachine(t *testing.T, client string) *machine {
	root := t.TempDir()
	m := &machine{T: t, client: client, root: root, home: root + "/home", project: root + "/home/app"}
	// No agent and no shell may act on any part of this name.
	m.gate = root + "/it's $HOME ${CLAUDE_PROJECT_DIR} $GEMINI_CWD \"é\" `a` \\/floorgate"
	m.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.home, "TMPDIR=" + root + "/tmp"}
	m.write(m.project+"/README", "")
	m.write(root+"/tmp/keep", "")
	m.must(os.Mkdir(filepath.Dir(m.gate), 0o700))
	m.must(os.Symlink(*cache+"/floorgate", m.gate))
	switch client {
	case "claude":
		m.write(m.settings(), "{\n  \"includeCoAuthoredBy\": false\n}\n")
	case "codex":
		m.write(m.home+"/.codex/config.toml", "check_for_update_on_startup = false\n[analytics]\nenabled = false\n")
	case "gemini":
		m.write(m.home+"/.gemini/trustedFolders.json", encode(object{m.project: "TRUST_FOLDER"}))
		m.write(m.settings(), `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`)
	}
	return m
}

func (m *machine) settings() string {
	if m.client == "codex" {
		return m.home + "/.codex/hooks.json"
	}
	return m.home + "/." + m.client + "/settings.json"
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func (m *machine) write(path, text string) {
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	m.must(os.WriteFile(path, []byte(text), 0o600))
}

func (m *machine) has(name string) bool {
	_, err := os.Stat(filepath.Join(m.project, name))
	return err == nil
}

func (m *machine) command(env []string, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(m.Context(), 2*time.Minute)
	m.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = m.project, append(env, m.env...), time.Second
	return cmd
}

func (m *machine) floorgate(verb string, args ...string) {
	m.Helper()
	if verb == "install" {
		args = append(args, "--program", m.gate)
	}
	if out, err := m.command(nil, *cache+"/floorgate", append([]string{verb, "--harness", m.client, "--root", m.root}, args...)...).CombinedOutput(); err != nil {
		m.Fatalf("floorgate %s: %v\n%s", verb, err, out)
	}
}

// install also takes the step that floorgate leaves to the user.
func (m *machine) install(args ...string) {
	m.floorgate("install", args...)
	m.review()
}

type status struct {
	State     string
	Problems  []struct{ Cause string }
	FailOpens int `json:"fail_opens"`
}

func (m *machine) status() status {
	out, _ := m.command(nil, *cache+"/floorgate", "status", "--harness", m.client, "--root", m.root, "--json").Output()
	var report struct{ Agents []status }
	m.must(json.Unmarshal(out, &report))
	return report.Agents[0]
}

// review approves every hook as /hooks does, with the keys and hashes that Codex itself reports.
func (m *machine) review() {
	if m.client != "codex" {
		return
	}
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
			Result struct {
				Data []struct {
					Hooks []struct{ Key, CurrentHash string }
				}
			}
		}
		if json.Unmarshal(lines.Bytes(), &reply) == nil && reply.ID == 2 && len(reply.Result.Data) == 1 {
			for _, hook := range reply.Result.Data[0].Hooks {
				m.configure("[hooks.state.%q]\ntrusted_hash = %q", hook.Key, hook.CurrentHash)
			}
			return
		}
	}
	m.Fatal("Codex did not list its hooks")
}

// configure adds lines to Codex's config.toml.
func (m *machine) configure(format string, args ...any) {
	path := m.home + "/.codex/config.toml"
	m.write(path, m.read(path)+fmt.Sprintf(format, args...)+"\n")
}

func (m *machine) program() string {
	arch := map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]
	found, _ := filepath.Glob(filepath.Join(*cache, "node_modules", map[string]string{
		"claude": "@anthropic-ai/claude-code-linux-" + arch + "/claude",
		"codex":  "@openai/codex-linux-" + arch + "/vendor/*/bin/codex",
		"gemini": ".bin/gemini",
	}[m.client]))
	if len(found) != 1 {
		m.Fatalf("%s is not in %s", m.client, *cache)
	}
	return found[0]
}

func (m *machine) shell(command string) toolCall {
	return map[string]toolCall{
		"claude": {"Bash", object{"command": command}},
		"codex":  {"exec_command", object{"cmd": command}},
		"gemini": {"run_shell_command", object{"command": command}},
	}[m.client]
}

// converse runs the client until the model has made its calls. It returns what the model was told, or the
// client's output if it stopped before the end.
func (m *machine) converse(calls ...toolCall) (heard string, finished bool) {
	mock := &model{calls: calls}
	server := httptest.NewServer(mock)
	defer server.Close()
	var env, args string
	switch m.client {
	case "claude":
		env = "ANTHROPIC_BASE_URL=URL ANTHROPIC_API_KEY=dummy CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1 DISABLE_TELEMETRY=1"
		args = "-p go --output-format json --permission-mode manual --allowedTools Bash,Write"
	case "codex":
		env = "MOCK_KEY=dummy"
		args = `exec --skip-git-repo-check -s danger-full-access -m mock-model -c model_provider="mock" ` +
			`-c model_providers.mock={name="mock",base_url="URL/v1",wire_api="responses",env_key="MOCK_KEY"} go`
	case "gemini":
		env = "GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL=URL GEMINI_CLI_NO_RELAUNCH=true"
		args = "-m gemini-2.5-flash -p go --approval-mode yolo"
	}
	out, err := m.command(strings.Fields(strings.ReplaceAll(env, "=URL", "="+server.URL)), m.program(),
		strings.Fields(strings.ReplaceAll(args, "URL", server.URL))...).CombinedOutput()
	if heard, finished = mock.heard(); finished {
		return heard, true
	}
	return fmt.Sprintf("%v: %s", err, out), false
}
