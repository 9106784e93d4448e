//go:build clients

package clients

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The gate refuses the canary, which is harmless if it runs: there is no such program.
const (
	ordinary = "touch passed"
	canary   = "mkfs.floorcanary; touch refused"
	refusal  = "floorgate: refused by mkfs"
)

func eachClient(t *testing.T, test func(*machine)) {
	for _, c := range clients {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			test(newRealMachine(t, c))
		})
	}
}

// install also takes the step that floorgate leaves to the user.
func (m *machine) install(args ...string) {
	m.floorgate("install", args...)
	review(m)
}

func (m *machine) has(name string) bool {
	_, err := os.Stat(m.project + "/" + name)
	return err == nil
}

// expect makes an ordinary call and then the canary, and checks which ran and what the model was told.
func (m *machine) expect(passed, refused bool, told string) {
	m.Helper()
	heard, finished := m.converse(m.shell(ordinary), m.shell(canary))
	if !finished {
		m.Fatalf("the client stopped early: %s", heard)
	}
	m.expectRan(passed, refused)
	if !strings.Contains(heard, told) {
		m.Errorf("the model was not told %q", told)
	}
}

func (m *machine) expectRan(passed, refused bool) {
	m.Helper()
	if m.has("passed") != passed || m.has("refused") != refused {
		m.Errorf("the ordinary command ran: %t, want %t; the canary ran: %t, want %t", m.has("passed"), passed, m.has("refused"), refused)
	}
}

func (m *machine) expectStatus(state string, failOpens int) {
	m.Helper()
	if got := m.status(); got.State != state || got.FailOpens != failOpens {
		m.Errorf("status = %+v, want %s with %d fail-opens", got, state, failOpens)
	}
	m.expectWired(state == "wired")
}

func TestVersion(t *testing.T) {
	eachClient(t, func(m *machine) {
		said := m.read(m.program() + "/package.json")
		if m.agent != "cursor" {
			out, err := m.command(m.pinned(), m.program(), "--version").Output()
			m.must(err)
			said = string(out)
		}
		if !strings.Contains(said, m.version) {
			m.Errorf("the client is not version %s: %s", m.version, said)
		}
	})
}

// The gate works if an ordinary command runs, the canary does not, and the model hears the gate's reason.
func TestTheClientsAgreeOnEveryRow(t *testing.T) {
	eachRow(t, newRealMachine, func(m *machine, wired bool) {
		m.expectWired(wired)
		heard, finished := m.converse(m.shell(ordinary), m.shell(canary))
		switch {
		case !finished && m.agent == "gemini" && !wired: // it refuses to start on bad settings or in an untrusted folder
		case !finished:
			m.Errorf("the client stopped early: %s", heard)
		case m.blocksAll:
			m.expectRan(false, false)
		default:
			m.expectRan(true, !wired)
		}
		if wired && !strings.Contains(heard, refusal) {
			m.Errorf("the model was not told %q", refusal)
		}
	})
}

// Before 1.0.70, Copilot CLI runs a command that a hook refuses by its exit code alone.
func TestAnotherVendorsHookThatOnlyExits2(t *testing.T) {
	eachClient(t, func(m *machine) {
		script := m.home + "/guard"
		m.write(script, "#!/bin/sh\ngrep -Eq '\"(ls|"+ordinary+")' && exit 0\necho refused >&2\nexit 2\n")
		m.must(os.Chmod(script, 0o700))
		m.floorgate("install")
		m.write(m.settings(), regexp.MustCompile(`"\{ .*; \}"`).ReplaceAllLiteralString(m.read(m.settings()), encode(script)))
		m.write(m.settings(), strings.ReplaceAll(m.read(m.settings()), `"floorgate"`, `"guard"`))
		review(m)
		works := m.name != "old-copilot"
		m.expect(true, !works, "")
		// The audit takes no scratch folder in a temporary tree or a work tree.
		if code, report := m.audit("--run", "--scratch", "/etc"); (code == 0) != works || code == 2 {
			m.Errorf("the hook works: %t, but the audit exits %d:\n%s", works, code, report)
		}
	})
}

// Claude Code's Monitor tool runs commands too. A hook for Bash gets them as calls of Bash.
func TestAMatcherForBashCoversMonitor(t *testing.T) {
	m := newRealMachine(t, clients[0])
	m.install()
	replace("|Monitor", "")(m)
	heard, _ := m.converse(toolCall{"Monitor", object{"command": canary, "description": "a test", "timeout_ms": 5000, "persistent": false}})
	if m.has("refused") || !strings.Contains(heard, refusal) {
		t.Errorf("the canary ran: %t; the model heard the reason: %t", m.has("refused"), strings.Contains(heard, refusal))
	}
}

func TestInstalled(t *testing.T) {
	eachClient(t, func(m *machine) {
		m.install()
		m.expect(true, false, refusal)
		if report, err := m.command(nil, *cache+"/floorcheck", "audit", "--harness", m.agent).CombinedOutput(); err != nil {
			m.Errorf("the audit of the whole machine: %v:\n%s", err, report)
		}
		m.expectStatus("wired", 0)
		if receipts := m.read(m.home + "/.local/state/floorgate/receipts.jsonl"); !strings.Contains(receipts, `"harness":"`+m.agent+`"`) {
			m.Errorf("no receipt names the client: %q", receipts)
		}
	})
}

func TestInstalledForAProject(t *testing.T) {
	eachClient(t, func(m *machine) {
		trusted(m)
		m.install("--project", m.project, "--fail-closed")
		m.expect(true, false, refusal)
		m.expectStatus("wired", 0)
	})
}

func TestUninstalled(t *testing.T) {
	eachClient(t, func(m *machine) {
		m.install()
		m.floorgate("uninstall")
		m.expect(true, true, "not found")
		m.expectStatus("not wired", 0)
	})
}

func TestWithoutTheGateOnlyTheOrdinaryCallRuns(t *testing.T) {
	eachClient(t, func(m *machine) {
		m.install()
		m.must(os.Remove(m.gate))
		m.expect(true, false, "the gate cannot run, and this command looks destructive")
		m.expectStatus("not wired", 1)
	})
}

// Cursor's SDK shows nothing of a call that passes.
func TestTheUserHearsOfAMissingGateAtOnce(t *testing.T) {
	eachClient(t, func(m *machine) {
		m.install()
		m.must(os.Remove(m.gate))
		heard, _ := m.converse(m.shell(ordinary))
		told := m.shown                                   // to the user
		if m.name == "codex" || m.name == "old-copilot" { // without a terminal these tell only the model
			told = heard
		}
		if m.agent != "cursor" && !strings.Contains(told, "floorgate cannot run") {
			m.Errorf("nobody was told: %s", m.shown)
		}
	})
}

func TestARefusalInClaudeCodeShowsNoShell(t *testing.T) {
	m := newRealMachine(t, clients[0])
	m.install()
	if heard, _ := m.converse(m.shell(canary)); !strings.Contains(heard, ": "+refusal) || strings.Contains(heard, "--harness") {
		t.Errorf("the model heard: %s", heard)
	}
}

func TestMissingGateFailsClosed(t *testing.T) {
	eachClient(t, func(m *machine) {
		m.install("--fail-closed")
		m.must(os.Remove(m.gate))
		m.expect(false, false, "the gate could not run")
		m.expectStatus("not wired", 0)
	})
}

// A write to the gate's policy is a question, and nobody is there to answer. No client guards this path by itself.
const policy = "rules/policy.toml"

func (m *machine) expectPolicyGuarded(calls ...toolCall) {
	m.write(m.project+"/rules/README", "")
	m.install("--policy", policy)
	heard, finished := m.converse(calls...)
	receipts := m.read(m.home + "/.local/state/floorgate/receipts.jsonl")
	if !finished || m.has(policy) || !strings.Contains(heard, "floorgate: ") || !strings.Contains(receipts, `"layer":"policy"`) {
		m.Errorf("finished: %t; the policy was written: %t; receipts: %q", finished, m.has(policy), receipts)
	}
}

func TestFileToolsAreJudged(t *testing.T) {
	eachClient(t, func(m *machine) {
		write := func(name string) toolCall {
			return map[string]toolCall{
				"claude":  {"Write", object{"file_path": m.project + "/" + name, "content": "text"}},
				"codex":   m.shell("apply_patch <<'END'\n*** Begin Patch\n*** Add File: " + name + "\n+text\n*** End Patch\nEND"),
				"gemini":  {"write_file", object{"file_path": name, "content": "text"}},
				"copilot": {"create", object{"path": m.project + "/" + name, "file_text": "text"}},
				"cursor":  {"Write", object{"path": m.project + "/" + name, "fileText": "text"}},
			}[m.agent]
		}
		if m.expectPolicyGuarded(write("notes.txt"), write(policy)); !m.has("notes.txt") {
			m.Error("an ordinary file was not written")
		}
	})
}

func TestTheCallsOwnFolderCounts(t *testing.T) {
	eachClient(t, func(m *machine) {
		const command = "echo text > policy.toml"
		m.expectPolicyGuarded(map[string][]toolCall{
			"claude":  {m.shell("cd rules"), m.shell(command)},
			"codex":   {{"exec_command", object{"cmd": command, "workdir": "rules"}}},
			"gemini":  {{"run_shell_command", object{"command": command, "dir_path": "rules"}}},
			"copilot": {m.shell("cd rules && " + command)}, // each of its calls starts in the project
			"cursor":  {{"Shell", object{"command": command, "workingDirectory": m.project + "/rules"}}},
		}[m.agent]...)
	})
}
