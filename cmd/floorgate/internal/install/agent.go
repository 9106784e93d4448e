// Package install wires the gate into the settings of coding agents, takes it out again, and tells whether
// an agent will really call it.
//
// [Wire] and [Unwire] plan a [Change] to one file. [Check] reads an agent's settings as that agent does.
// Every file is found through a [Site].
package install

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install/jsonedit"
)

// A Site is where settings are looked for.
type Site struct {
	Home    string
	Project string              // the folder in which the agent starts, or empty for the user's settings alone
	Root    string              // stands for / in the paths of system-wide settings; empty means /
	Getenv  func(string) string // the agent's environment; nil means an empty one
}

func (s Site) getenv(name string) string {
	if s.Getenv == nil {
		return ""
	}
	return s.Getenv(name)
}

// system returns the place of an administrator's settings, given its path on Linux, macOS and Windows.
func (s Site) system(linux, mac, windows string) string {
	switch runtime.GOOS {
	case "darwin":
		linux = mac
	case "windows":
		return filepath.Join(cmp.Or(s.Root, `C:\`), windows)
	}
	return filepath.Join(s.Root, linux)
}

// toWorkTree returns the project and the folders above it, up to the root of its git work tree.
func (s Site) toWorkTree() []string {
	if s.Project == "" {
		return nil
	}
	for dirs := []string{s.Project}; ; {
		dir := dirs[len(dirs)-1]
		if exists(filepath.Join(dir, ".git")) {
			return dirs
		}
		if dir == filepath.Dir(dir) {
			return dirs[:1]
		}
		dirs = append(dirs, filepath.Dir(dir))
	}
}

// An agent is what differs between the agents' settings.
type agent struct {
	name                  harness.Name
	title                 string
	programs              []string
	userDir               string
	userFile, projectFile string // under userDir and under the project
	syntax                jsonedit.Syntax
	flat                  bool // an event lists handlers, not groups of them, and the file has a version
	events                []event
	commandKey            string
	timeoutKey            string
	second                int // in the unit of the timeout
	inspect               func(*inspection)
}

// An event is one place in the settings where the gate belongs.
type event struct {
	name, matcher string
	shells, files []string // the tools that it must cover
}

func (s Site) agent(name harness.Name) agent {
	a := agent{name: name, programs: []string{string(name)}, commandKey: "command", timeoutKey: "timeout", second: 1}
	dir := filepath.Join(s.Home, "."+string(name))
	switch name {
	case harness.Claude:
		a.title, a.userDir, a.inspect = "Claude Code", cmp.Or(s.getenv("CLAUDE_CONFIG_DIR"), dir), (*inspection).claude
		a.userFile, a.projectFile, a.syntax = "settings.json", ".claude/settings.json", jsonedit.Syntax{ByteOrderMark: true, UTF16: true}
		a.events = []event{{"PreToolUse", "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit",
			[]string{"Bash", "PowerShell", "Monitor"}, []string{"Write", "Edit", "NotebookEdit"}}}
	case harness.Codex:
		a.title, a.userDir, a.inspect = "Codex", cmp.Or(s.getenv("CODEX_HOME"), dir), (*inspection).codex
		a.userFile, a.projectFile = "hooks.json", ".codex/hooks.json"
		a.events = []event{{"PreToolUse", "Bash|PowerShell|apply_patch", []string{"Bash"}, []string{"apply_patch"}}}
	case harness.Gemini:
		a.title, a.userDir, a.inspect = "Gemini CLI", filepath.Join(cmp.Or(s.getenv("GEMINI_CLI_HOME"), s.Home), ".gemini"), (*inspection).gemini
		a.userFile, a.projectFile, a.syntax.Comments, a.second = "settings.json", ".gemini/settings.json", true, 1000
		a.events = []event{{"BeforeTool", "^(run_shell_command|write_file|replace)$", []string{"run_shell_command"}, []string{"write_file", "replace"}}}
	case harness.Cursor:
		a.title, a.userDir, a.inspect = "Cursor", dir, (*inspection).cursor
		a.userFile, a.projectFile, a.flat, a.programs = "hooks.json", ".cursor/hooks.json", true, append(a.programs, "cursor-agent")
		// A matcher on the first event would test the command's text.
		a.events = []event{{"beforeShellExecution", "", []string{"Shell"}, nil}, {"preToolUse", "Write|Delete", nil, []string{"Write", "Delete"}}}
	case harness.Copilot:
		a.title, a.userDir, a.inspect = "Copilot CLI", cmp.Or(s.getenv("COPILOT_HOME"), dir), (*inspection).copilot
		a.userFile, a.projectFile, a.flat = "hooks/floorgate.json", ".github/hooks/floorgate.json", true
		a.commandKey, a.timeoutKey = "bash", "timeoutSec"
		a.events = []event{{"preToolUse", "bash|powershell|create|edit|str_replace_editor|apply_patch",
			[]string{"bash", "powershell"}, []string{"create", "edit", "str_replace_editor", "apply_patch"}}}
	}
	return a
}

// Title returns an agent's name as people write it.
func Title(name harness.Name) string { return Site{}.agent(name).title }

// Found reports whether an agent is present: it has settings here, or its program is on PATH.
func Found(name harness.Name, site Site) bool {
	a := site.agent(name)
	if exists(a.userDir) || site.Project != "" &&
		(exists(filepath.Join(site.Project, "."+string(name))) || exists(filepath.Join(site.Project, a.projectFile))) {
		return true
	}
	return slices.ContainsFunc(filepath.SplitList(site.getenv("PATH")), func(dir string) bool {
		return filepath.IsAbs(dir) && slices.ContainsFunc(a.programs, func(p string) bool { return executable(filepath.Join(dir, p)) })
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
