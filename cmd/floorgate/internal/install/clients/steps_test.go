package clients

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// A step changes a machine on which the gate has just been installed.
type step func(*machine)

func all(steps ...step) step {
	return func(m *machine) {
		for _, s := range steps {
			s(m)
		}
	}
}

func replace(old, text string) step {
	return func(m *machine) {
		before := m.read(m.settings())
		if !strings.Contains(before, old) {
			m.Fatalf("the settings do not hold %q:\n%s", old, before)
		}
		m.write(m.settings(), strings.Replace(before, old, text, 1))
	}
}

// edit replaces text in the installed settings. On Codex the user then reviews the result.
func edit(old, text string) step { return all(replace(old, text), review) }

// later changes the settings after the review, so that a lack of trust cannot hide another cause.
func later(old, text string) step { return all(review, replace(old, text)) }

// setting adds a member at the top of the settings, and event one to "hooks".
func setting(member string) step { return later("{", "{"+member+",") }
func event(member string) step   { return later(`"hooks": {`, `"hooks": {`+member+",") }

// field adds a member to the gate's hook.
func field(member string) step { return edit(`"timeout`, member+`, "timeout`) }

// neighbour adds an entry before the gate's, under the event for shell commands.
func neighbour(text string) step {
	return func(m *machine) {
		name := map[string]string{"claude": "PreToolUse", "codex": "PreToolUse", "copilot": "preToolUse", "cursor": "beforeShellExecution"}[m.agent]
		edit(`"`+name+`": [`, `"`+name+`": [`+text+",")(m)
	}
}

// path resolves a name in the project, in the home after ~, or under /etc.
func (m *machine) path(name string) string {
	switch {
	case strings.HasPrefix(name, "~/"):
		return m.home + name[1:]
	case !filepath.IsAbs(name):
		return m.project + "/" + name
	case m.ownSystem:
		m.Cleanup(func() { m.must(os.RemoveAll(name)) })
		return name
	case runtime.GOOS == "darwin":
		const mac = "/Library/Application Support/"
		name = strings.NewReplacer("/etc/claude-code", mac+"ClaudeCode", "/etc/cursor", mac+"Cursor",
			"/etc/github-copilot/managed", mac+"GitHubCopilot/managed").Replace(name)
	}
	return m.root + name
}

func file(name, text string) step { return func(m *machine) { m.write(m.path(name), text) } }

func movedTo(name string) step {
	return func(m *machine) {
		m.write(m.path(name), m.read(m.settings()))
		m.must(os.Remove(m.settings()))
	}
}

func undecided(m *machine) { m.undecided = true }
func blocksAll(m *machine) { m.blocksAll = true }

// withoutBraces leaves a command after which Cursor's here-document reaches only the last part.
var withoutBraces = all(replace(`"{ `, `"`), edit(`; }"`, `"`))

func linked(m *machine) {
	m.must(os.Rename(m.settings(), m.home+"/dotfile"))
	m.must(os.Symlink(m.home+"/dotfile", m.settings()))
	review(m)
}

func crlf(m *machine) {
	m.write(m.settings(), strings.ReplaceAll(m.read(m.settings()), "\n", "\r\n"))
	review(m)
}

func utf16(m *machine) {
	text := []byte{0xFF, 0xFE}
	for _, r := range m.read(m.settings()) {
		text = append(text, byte(r), byte(r>>8))
	}
	m.write(m.settings(), string(text))
	review(m)
}

// variable sets one as a user does, in a startup file too. ~ in the value is the home.
func variable(name, value string) step {
	return func(m *machine) {
		assignment := name + "=" + strings.Replace(value, "~", m.home, 1)
		m.env = append(m.env, assignment)
		m.write(m.home+"/.profile", "export "+assignment+"\n")
	}
}

// movedFolder moves the agent's settings, and tells it so.
func movedFolder(m *machine) {
	m.must(os.Mkdir(m.home+"/moved", 0o700))
	folder := "/moved/." + m.agent
	m.must(os.Rename(m.home+"/."+m.agent, m.home+folder))
	if m.agent == "gemini" { // whose variable names a home
		folder = "/moved"
	}
	variable(map[string]string{"claude": "CLAUDE_CONFIG_DIR", "gemini": "GEMINI_CLI_HOME", "copilot": "COPILOT_HOME"}[m.agent], "~"+folder)(m)
}

// startedBelow makes the project a git work tree, and starts the client in a subfolder of it.
func startedBelow(m *machine) {
	m.must(m.command(nil, "git", "init", "--quiet").Run())
	inSubfolder(m)
}

func inSubfolder(m *machine) {
	m.project += "/sub"
	m.write(m.project+"/README", "")
}

// forProject installs the gate for the project in place of the user.
func forProject(m *machine) {
	m.floorgate("uninstall")
	m.floorgate("install", "--project", m.project)
}

// forClaude installs the gate for Claude Code in place of the machine's agent, and takes further steps there.
func forClaude(steps ...step) step {
	return func(m *machine) {
		m.floorgate("uninstall")
		claude := *m
		claude.agent = "claude"
		claude.floorgate("install")
		all(steps...)(&claude)
	}
}

// trusted records the user's trust in the project, for the agents that have none to begin with.
func trusted(m *machine) {
	switch m.agent {
	case "codex":
		m.configure("[projects.%q]\ntrust_level = \"trusted\"", m.project)
	case "copilot":
		m.write(m.home+"/.copilot/config.json", "// Copilot CLI writes a comment here.\n"+encode(object{"trustedFolders": []string{m.project}}))
	}
}

// disabledIn lists the key of the gate's hook in Copilot CLI's disabledHooks.
func disabledIn(name string) step {
	return func(m *machine) {
		var settings struct {
			Hooks struct {
				PreToolUse []struct { // in the order in which the client hashes them
					Type       string `json:"type"`
					Bash       string `json:"bash"`
					TimeoutSec int    `json:"timeoutSec"`
					Matcher    string `json:"matcher"`
				}
			}
		}
		m.must(json.Unmarshal([]byte(m.read(m.settings())), &settings))
		key := sha256.Sum256([]byte("preToolUse\x00" + encode(settings.Hooks.PreToolUse[0])))
		m.write(m.path(name), fmt.Sprintf(`{"disabledHooks": ["%x"]}`, key))
	}
}

// A codexHook is what Codex records when the user approves a hook.
type codexHook struct{ Key, CurrentHash string }

// review approves every hook, as /hooks does in Codex. The other agents ask for no review.
func review(m *machine) {
	if m.agent == "codex" {
		for _, hook := range m.codexHooks(m) {
			m.configure("[hooks.state.%q]\ntrusted_hash = %q", hook.Key, hook.CurrentHash)
		}
	}
}

// hashCodexHooks stands in for Codex's own list where Codex is not at hand.
func hashCodexHooks(m *machine) (hooks []codexHook) {
	for _, path := range []string{m.settings(), m.project + "/.codex/hooks.json"} {
		var settings struct {
			Hooks struct {
				PreToolUse []struct {
					Matcher string
					Hooks   []object
				}
			}
		}
		_ = json.Unmarshal([]byte(m.read(path)), &settings) // Codex lists nothing from a file that it cannot read
		for i, group := range settings.Hooks.PreToolUse {
			for j, hook := range group.Hooks {
				hook["async"] = hook["async"] == true
				identity := encode(object{"event_name": "pre_tool_use", "matcher": group.Matcher, "hooks": []object{hook}})
				hooks = append(hooks, codexHook{fmt.Sprintf("%s:pre_tool_use:%d:%d", path, i, j), fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(identity)))})
			}
		}
	}
	return hooks
}

// configure adds lines to Codex's config.toml.
func (m *machine) configure(format string, args ...any) {
	path := m.home + "/.codex/config.toml"
	m.write(path, m.read(path)+fmt.Sprintf(format, args...)+"\n")
}

func configured(lines string) step { return func(m *machine) { review(m); m.configure("%s", lines) } }

// installedManaged moves the gate from the user's settings to the system's. A package's paths lead nowhere
// until it is installed, so without the real /etc they are put back under the root.
func installedManaged(m *machine) {
	m.floorgate("uninstall")
	m.floorgate("install", "--managed")
	if m.ownSystem {
		m.Cleanup(func() { m.must(exec.Command(*cache+"/floorgate", "uninstall", "--managed").Run()) })
		return
	}
	m.must(filepath.WalkDir(m.root, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".json") && !strings.HasPrefix(path, m.home) {
			m.write(path, strings.ReplaceAll(m.read(path), "{ '/home/", "{ '"+m.home+"/"))
		}
		return err
	}))
}
