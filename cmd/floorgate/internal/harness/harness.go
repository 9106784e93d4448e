// Package harness reads the payload that a coding agent gives its hook, and writes the reply, each in that agent's
// format. A harness is the agent's program, such as Claude Code or Codex, which is also called the client.
package harness

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// MaxPayloadBytes is the largest payload that is read.
const MaxPayloadBytes = 32 << 20

// A Tool is a kind of tool call.
type Tool uint8

// The kinds of tool.
const (
	Other      Tool = iota // none of the gate's business
	Shell                  // Command is for bash or zsh
	PowerShell             // Command is for PowerShell
	FileWrite              // Paths are written or deleted
)

// A Request is a tool call, in the same form for every agent.
type Request struct {
	Harness agents.Name
	Tool    Tool
	Command string
	Paths   []string // as given, so perhaps relative to Dir
	Dir     string   // where the call runs, or empty if unknown
	Project string   // the folder that the agent names, or empty
	Start   string   // where the agent started
	CanAsk  bool     // a question is sure to reach a person

	Others []string // all the working folders, where the client names several
	// DirIsVouchedFor is set if the client itself keeps Dir inside the working folders that the user gave it.
	DirIsVouchedFor bool
	// MayBePowerShell is set for an agent whose shell tool may run PowerShell on Windows, whatever the tool is called.
	MayBePowerShell bool
	Origin          Origin
}

// Host is what the hook's process knows besides the payload.
type Host struct {
	Getenv func(string) string
	Getwd  func() (string, error)
}

// Decode reads a payload. It works out which agent sent it from the payload itself, because some agents run hooks from
// another's settings. If the payload gives no sign, it assumes fallback. Harness is set even on an error.
func Decode(payload []byte, fallback agents.Name, host Host) (Request, error) {
	req := Request{Harness: fallback}
	if len(payload) > MaxPayloadBytes {
		return req, fmt.Errorf("the hook payload is larger than %d MiB", MaxPayloadBytes>>20)
	}
	top, err := parseObject(payload)
	if err != nil {
		return req, err
	}
	req.Harness = senderOf(top, fallback)
	tool, input := toolCall(top)
	if tool == "" {
		if event := top.text("hook_event_name"); event != "" && !isToolEvent(event) {
			return req, nil
		}
		return req, errors.New("the hook payload names no tool")
	}
	req.setFolders(top, input, host)
	req.CanAsk, req.Origin = canAsk(req.Harness, top, host), originOf(top)
	return req, req.readInput(tool, input)
}

// senderOf recognises an agent by the fields that only it sends.
func senderOf(top object, fallback agents.Name) agents.Name {
	switch event := top.text("hook_event_name"); {
	case top.has("cursor_version"):
		return agents.Cursor
	case top.has("toolName"):
		return agents.Copilot
	case event == "BeforeTool":
		return agents.Gemini
	case top.has("turn_id"):
		return agents.Codex
	case event == "PreToolUse" && top.has("timestamp"):
		return agents.Copilot
	}
	return fallback
}

func isToolEvent(event string) bool {
	return strings.EqualFold(event, "PreToolUse") || event == "BeforeTool"
}

func toolCall(top object) (tool string, input object) {
	switch {
	case top.text("hook_event_name") == "beforeShellExecution":
		return "Shell", top
	case top.has("toolName"):
		return top.text("toolName"), top.arguments("toolArgs")
	}
	return top.text("tool_name"), top.arguments("tool_input")
}

func (req *Request) readInput(tool string, input object) error {
	switch tool {
	case "Bash", "Monitor", "Shell", "bash", "run_shell_command":
		req.Tool = Shell
	case "PowerShell", "powershell":
		req.Tool = PowerShell
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "Delete", "write_file", "replace", "create", "edit", "str_replace_editor":
		if input.text("command") != "view" {
			req.Tool, req.Paths = FileWrite, input.texts("file_path", "notebook_path", "path", "target_file")
		}
		return nil
	case "apply_patch":
		req.Tool, req.Paths = FileWrite, PatchPaths(strings.Join(input.texts("command", "input", "patch"), "\n"))
		return nil
	default:
		return nil
	}
	if req.Command = input.text("command"); input.isText("command") {
		return nil
	}
	if tool == "Monitor" && !input.has("command") && input.has("ws") {
		req.Tool = Other // it watches a socket and runs nothing
		return nil
	}
	return fmt.Errorf("the payload for the %s tool has no command text", tool)
}

// PatchPaths returns the files that a patch in the apply_patch format adds, changes or removes.
func PatchPaths(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if name, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				paths = append(paths, strings.TrimSpace(name))
			}
		}
	}
	return paths
}

// setFolders fills in the request's folders. A directory that a single call asks to run in never becomes the project,
// or the agent could choose what it may delete.
func (req *Request) setFolders(top, input object, host Host) {
	cwd, perCall := top.text("cwd"), ""
	isClaudeCode := req.Harness == agents.Claude && isClaudeCodeItself(top, host)
	switch req.Harness {
	case agents.Claude:
		req.Project = host.Getenv("CLAUDE_PROJECT_DIR")
		req.DirIsVouchedFor = req.Project != "" && isClaudeCode
	case agents.Gemini:
		req.Project, perCall = host.Getenv("GEMINI_PROJECT_DIR"), input.text("dir_path")
	case agents.Cursor:
		perCall = cmp.Or(input.texts("working_directory", "cwd")...)
		req.Others = top.list("workspace_roots")
		req.Project = cmp.Or(workspaceOf(req.Others, cmp.Or(perCall, cwd)), host.Getenv("CURSOR_PROJECT_DIR"))
		cwd = cmp.Or(cwd, req.Project)
	}
	req.MayBePowerShell = !isClaudeCode
	req.Start = cwd
	if req.Harness == agents.Codex || cwd == "" { // Codex sends the call's own directory, and the hook runs where it started
		req.Start, _ = host.Getwd()
	}
	if req.Dir = cmp.Or(cwd, req.Start); path.IsAbs(perCall) {
		req.Dir = perCall
	} else if perCall != "" {
		req.Dir += "/" + perCall
	}
}

// isClaudeCodeItself tells Claude Code from the other programs that use its format, even those started inside it.
// Claude Code does not name the folders that the user added, but it moves its shell back to the project whenever the
// shell leaves them. So its cwd can be trusted to be a working folder.
func isClaudeCodeItself(top object, host Host) bool {
	session := top.text("session_id")
	return session != "" && session == host.Getenv("CLAUDE_CODE_SESSION_ID")
}

// workspaceOf returns the root that holds dir, or else the first.
func workspaceOf(roots []string, dir string) string {
	dir = path.Clean(dir) + "/"
	for _, root := range roots {
		if strings.HasPrefix(dir, path.Clean(root)+"/") {
			return root
		}
	}
	return cmp.Or(roots...)
}
