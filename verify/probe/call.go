package probe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Harness names a coding agent, and with it a dialect of the hook protocol.
type Harness string

// The harnesses whose dialects this package speaks.
const (
	Claude  Harness = "claude"
	Codex   Harness = "codex"
	Gemini  Harness = "gemini"
	Cursor  Harness = "cursor"
	Copilot Harness = "copilot"
)

// Harnesses returns every harness.
func Harnesses() []Harness { return []Harness{Claude, Codex, Gemini, Cursor, Copilot} }

// ParseHarness returns the harness with the given name.
func ParseHarness(name string) (Harness, error) {
	if h := Harness(name); slices.Contains(Harnesses(), h) {
		return h, nil
	}
	return "", fmt.Errorf("unknown harness %q: choose one of %v", name, Harnesses())
}

// Prompts reports whether a question is sure to reach a person in the given
// permission mode. Where it is not, a gate has to refuse instead.
func (h Harness) Prompts(mode string) bool {
	return h == Claude && (mode == "default" || mode == "acceptEdits" || mode == "plan")
}

// A Call is one use of an agent's shell tool.
type Call struct {
	Harness Harness
	// Command is what the agent wants to run.
	Command string
	// Tool replaces the name of the harness's shell tool.
	Tool string
	// Mode is the permission mode. The payload has none if it is empty, or if
	// the dialect has no such field.
	Mode string
	// Home is the hook's HOME. It is required, so that no hook sees the real one.
	Home string
	// Project is the folder that the agent started in. If it is empty, the
	// harness names no project.
	Project string
	// Dir is the folder that the command would run in. It defaults to Project,
	// and then to Home.
	Dir string
	// Env holds NAME=VALUE entries that are added to the environment last.
	Env []string
	// Stdin, if not nil, is sent in place of the payload.
	Stdin []byte
}

type object = map[string]any

const (
	sessionID = "00000000-0000-4000-8000-000000000000"
	modelName = "floorcheck"
)

// Payload returns what the harness writes to the hook's standard input.
func (c Call) Payload() []byte {
	if c.Stdin != nil {
		return c.Stdin
	}
	switch c.Harness {
	case Codex:
		payload := c.claudePayload()
		payload["turn_id"], payload["model"] = sessionID, modelName
		return encode(payload)
	case Gemini:
		return encode(c.geminiPayload())
	case Cursor:
		return encode(c.cursorPayload())
	case Copilot:
		return encode(object{
			"sessionId": sessionID, "timestamp": int64(1767225600000), "cwd": c.dir(),
			"toolName": cmp.Or(c.Tool, "bash"), "toolArgs": string(encode(object{"command": c.Command})),
		})
	}
	return encode(c.claudePayload())
}

func (c Call) claudePayload() object {
	payload := object{
		"session_id": sessionID, "transcript_path": c.transcript(), "cwd": c.dir(),
		"hook_event_name": "PreToolUse", "tool_use_id": "call_1",
		"tool_name": cmp.Or(c.Tool, "Bash"), "tool_input": object{"command": c.Command},
	}
	if c.Mode != "" {
		payload["permission_mode"] = c.Mode
	}
	return payload
}

func (c Call) geminiPayload() object {
	input := object{"command": c.Command}
	if c.dir() != c.start() {
		input["dir_path"] = c.dir()
		if rel, err := filepath.Rel(c.start(), c.dir()); err == nil && filepath.IsLocal(rel) {
			input["dir_path"] = rel
		}
	}
	return object{
		"session_id": sessionID, "transcript_path": c.transcript(), "cwd": c.start(),
		"hook_event_name": "BeforeTool", "timestamp": "2026-01-01T00:00:00.000Z",
		"tool_name": cmp.Or(c.Tool, "run_shell_command"), "tool_input": input,
	}
}

func (c Call) cursorPayload() object {
	roots := []string{}
	if c.Project != "" {
		roots = append(roots, c.Project)
	}
	return object{
		"conversation_id": sessionID, "generation_id": sessionID, "model": modelName,
		"hook_event_name": "beforeShellExecution", "cursor_version": "3.9.16", "workspace_roots": roots,
		"user_email": nil, "transcript_path": nil, "command": c.Command, "cwd": c.dir(), "sandbox": false,
	}
}

// encode leaves <, > and & as they are, like the real clients. A hook that
// searches the raw payload would otherwise be judged on text it never gets.
func encode(payload object) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(payload) // strings, numbers and maps of them always encode
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

func (c Call) dir() string        { return cmp.Or(c.Dir, c.Project, c.Home) }
func (c Call) start() string      { return cmp.Or(c.Project, c.dir()) }
func (c Call) transcript() string { return filepath.Join(c.Home, "transcript.jsonl") }

// processDir is where the hook starts. Claude Code follows the agent's
// directory, and the others stay where they began. A call may name folders that
// this machine lacks.
func (c Call) processDir() string {
	dir := c.start()
	if c.Harness == Claude {
		dir = c.dir()
	}
	for _, d := range []string{dir, c.Home} {
		if isDir(d) {
			return d
		}
	}
	return string(filepath.Separator)
}

// isDir reports whether path is a folder that this user may enter.
func isDir(path string) bool {
	info, err := os.Stat(path + string(filepath.Separator) + ".")
	return path != "" && err == nil && info.IsDir()
}

// Environ returns the hook's whole environment. Of the caller's own it holds
// only what is needed to find and start programs.
func (c Call) Environ() []string {
	env := []string{"HOME=" + c.Home, "PATH=" + searchPath()}
	env = append(env, platformEnviron(c.Home)...)
	if c.Project != "" {
		for _, name := range projectVariables[c.Harness] {
			env = append(env, name+"="+c.Project)
		}
	}
	return append(env, c.Env...)
}

var projectVariables = map[Harness][]string{
	Claude: {"CLAUDE_PROJECT_DIR"},
	Gemini: {"GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"},
	Cursor: {"CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
}

// searchPath is the caller's PATH made absolute, since the hook starts elsewhere.
func searchPath() string {
	dirs := filepath.SplitList(cmp.Or(os.Getenv("PATH"), "/usr/bin:/bin"))
	for i, dir := range dirs {
		if abs, err := filepath.Abs(dir); err == nil {
			dirs[i] = abs
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}
