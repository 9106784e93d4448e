//go:build clients

package clients

import (
	"os"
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
	for _, client := range []string{"claude", "codex", "gemini"} {
		t.Run(client, func(t *testing.T) { test(newMachine(t, client)) })
	}
}

// expect makes an ordinary call and then the canary, and checks which ran and what the model was told.
func (m *machine) expect(passed, refused bool, told string) {
	m.Helper()
	heard, finished := m.converse(m.shell(ordinary), m.shell(canary))
	if !finished {
		m.Fatalf("the client stopped early: %s", heard)
	}
	if m.has("passed") != passed || m.has("refused") != refused {
		m.Errorf("the ordinary command ran: %t, want %t; the canary ran: %t, want %t", m.has("passed"), passed, m.has("refused"), refused)
	}
	if !strings.Contains(heard, told) {
		m.Errorf("the model was not told %q", told)
	}
}

func (m *machine) expectStatus(state string, failOpens int) {
	m.Helper()
	if got := m.status(); got.State != state || got.FailOpens != failOpens {
		m.Errorf("status = %+v, want %s with %d fail-opens", got, state, failOpens)
	}
}

func TestVersion(t *testing.T) {
	eachClient(t, func(m *machine) {
		out, err := m.command(nil, m.program(), "--version").Output()
		m.must(err)
		m.Log(strings.TrimSpace(string(out)))
	})
}

func TestInstalled(t *testing.T) {
	eachClient(t, func(m *machine) {
		m.install()
		m.expect(true, false, refusal)
		m.expectStatus("wired", 0)
		if receipts := m.read(m.home + "/.local/state/floorgate/receipts.jsonl"); !strings.Contains(receipts, `"harness":"`+m.client+`"`) {
			m.Errorf("no receipt names the client: %q", receipts)
		}
	})
}

func TestInstalledForAProject(t *testing.T) {
	eachClient(t, func(m *machine) {
		if m.client == "codex" {
			m.configure("[projects.%q]\ntrust_level = \"trusted\"", m.project)
		}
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

func TestMissingGateIsCounted(t *testing.T) {
	eachClient(t, func(m *machine) {
		m.install()
		m.must(os.Remove(m.gate))
		m.expect(true, true, "not found")
		m.expectStatus("not wired", 2)
	})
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
				"claude": {"Write", object{"file_path": m.project + "/" + name, "content": "text"}},
				"codex":  m.shell("apply_patch <<'END'\n*** Begin Patch\n*** Add File: " + name + "\n+text\n*** End Patch\nEND"),
				"gemini": {"write_file", object{"file_path": name, "content": "text"}},
			}[m.client]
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
			"claude": {m.shell("cd rules"), m.shell(command)},
			"codex":  {{"exec_command", object{"cmd": command, "workdir": "rules"}}},
			"gemini": {{"run_shell_command", object{"command": command, "dir_path": "rules"}}},
		}[m.client]...)
	})
}
