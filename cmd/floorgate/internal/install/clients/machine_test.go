package clients

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// A client is one version of an agent's program.
type client struct{ name, agent, version string }

// Cursor's hook runner appends the payload to the command as a here-document, unless its host asks for a pipe.
var clients = []client{
	{"claude", "claude", "2.1.358"},
	{"codex", "codex", "0.177.3"},
	{"gemini", "gemini", "0.72.0"},
	{"copilot", "copilot", "1.0.102"},
	{"old-copilot", "copilot", "1.0.69"},
	{"cursor", "cursor", "1.5.3"},
	{"piping-cursor", "cursor", "1.5.3"},
}

// A machine is a scratch home and project with one client and a copy of the gate.
type machine struct {
	*testing.T
	client
	root, home, project, gate string
	env                       []string
	args                      []string // for the client, after its usual ones
	// ownSystem says that /etc belongs to this test. Otherwise system-wide settings lie under root.
	ownSystem bool
	// undecided says that the outcome cannot be read from the files, so that the audit can neither pass nor fail.
	undecided bool
	// blocksAll says that the client refuses every command, where a broken hook usually lets all of them run.
	blocksAll bool
	// shown is what the client last printed for its user.
	shown string
	// codexHooks lists the hooks that Codex would ask the user to approve.
	codexHooks func(*machine) []codexHook
}

func newMachine(t *testing.T, c client) *machine {
	m := &machine{T: t, client: c, codexHooks: hashCodexHooks}
	root, err := filepath.EvalSymlinks(t.TempDir())
	m.must(err)
	m.root, m.home, m.project = root, root+"/home", root+"/home/app"
	m.env = []string{"PATH=" + m.home + "/.local/bin:" + os.Getenv("PATH"), "HOME=" + m.home, "TMPDIR=" + root + "/tmp"}
	m.write(m.project+"/README", "")
	m.write(root+"/tmp/keep", "")
	if runtime.GOOS == "darwin" {
		m.write(root+"/System/Library/CoreServices/SystemVersion.plist", "")
	}
	// No agent and no shell may act on any part of this name.
	m.gate = m.home + "/*it's $HOME ${CLAUDE_PROJECT_DIR} $GEMINI_CWD \"é\" `a` \\*/floorgate"
	m.must(os.Mkdir(filepath.Dir(m.gate), 0o700))
	m.copyGate()
	m.addPackage()
	m.addFirstSettings()
	return m
}

func (m *machine) copyGate() {
	if os.Link(*cache+"/floorgate", m.gate) != nil { // the cache is on another disk
		m.must(m.command(nil, "cp", *cache+"/floorgate", m.gate).Run())
	}
}

// addPackage lays the client out as npm does, which is how its presence and version show. This program is never run.
func (m *machine) addPackage() {
	m.write(m.home+"/.local/lib/client/package.json", encode(object{"version": m.version}))
	m.write(m.home+"/.local/lib/client/main.js", "")
	m.must(os.Mkdir(m.home+"/.local/bin", 0o700))
	m.must(os.Symlink("../lib/client/main.js", m.home+"/.local/bin/"+m.agent))
}

func (m *machine) addFirstSettings() {
	switch m.agent {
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
}

// settings returns the file into which "floorgate install" writes.
func (m *machine) settings() string {
	name := map[string]string{"codex": "hooks.json", "cursor": "hooks.json", "copilot": "hooks/floorgate.json"}[m.agent]
	if name == "" {
		name = "settings.json"
	}
	return m.home + "/." + m.agent + "/" + name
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

func (m *machine) command(env []string, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(m.Context(), 2*time.Minute)
	m.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = m.project, append(env, m.env...), time.Second
	return cmd
}

// gateCommand is a command of floorgate about the machine's agent.
func (m *machine) gateCommand(verb string, args ...string) *exec.Cmd {
	args = append([]string{verb, "--harness", m.agent}, args...)
	if !m.ownSystem {
		args = append(args, "--root", m.root)
	}
	return m.command(nil, *cache+"/floorgate", args...)
}

func (m *machine) floorgate(verb string, args ...string) {
	m.Helper()
	if verb == "install" {
		args = append(args, "--program", m.gate)
	}
	if out, err := m.gateCommand(verb, args...).CombinedOutput(); err != nil {
		m.Fatalf("floorgate %s: %v\n%s", verb, err, out)
	}
}

type status struct {
	State     string
	Problems  []struct{ Cause string }
	FailOpens int `json:"fail_opens"`
}

func (m *machine) status() status {
	out, _ := m.gateCommand("status", "--json").Output()
	var report struct{ Agents []status }
	m.must(json.Unmarshal(out, &report))
	return report.Agents[0]
}

// audit returns the exit code and the report of "floorcheck audit" for the project, where the client runs.
func (m *machine) audit(args ...string) (code int, report string) {
	args = append([]string{"audit", "--harness", m.agent, "--project", m.project}, args...)
	if !m.ownSystem {
		args = append(args, "--root", m.root, "--home", m.home)
	}
	cmd := m.command(nil, *cache+"/floorcheck", args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		m.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

type object = map[string]any

func encode(value any) string {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}
