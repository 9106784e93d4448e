package probe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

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
	// Added is a further working folder that the user gave the client, with Dir
	// inside it. Only Claude Code and Cursor let a hook know.
	Added string
	// Env holds NAME=VALUE entries that are added to the environment last.
	Env []string
	// Stdin, if not nil, is sent in place of the payload.
	Stdin []byte
	// Earlier counts the calls before this one in its session. An agent gives
	// each call an id or a time of its own.
	Earlier int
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
	return encode(c.Harness.dialect().payload(c))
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

// processDir is where the hook starts. A call may name folders that this machine lacks.
func (c Call) processDir() string {
	dir := c.start()
	if c.Harness.dialect().followsDirectory {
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
		for _, name := range c.Harness.dialect().projectVariables {
			env = append(env, name+"="+c.Project)
		}
	}
	if c.Added != "" && c.Harness == Claude {
		env = append(env, "CLAUDE_CODE_SESSION_ID="+sessionID)
	}
	return append(env, c.Env...)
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
