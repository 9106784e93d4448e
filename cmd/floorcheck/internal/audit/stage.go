package audit

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A stagedHook is a hook that is ready to be run on this machine, under a scratch home.
type stagedHook struct {
	*agentAudit
	hook    *hook
	program probe.Hook
	call    probe.Call
	// folders are where the agent may stand when it calls the hook.
	folders []folder
}

type folder struct{ name, dir string }

func (s *agentAudit) stage(h *hook) (run *stagedHook, err error) {
	if s.all.scratch == nil {
		if s.all.scratch, err = probe.NewScratch(s.all.options.Scratch); err != nil {
			return nil, err
		}
	}
	run = &stagedHook{agentAudit: s, hook: h}
	if run.call, err = s.all.scratch.NewCall(s.harness()); err != nil {
		return nil, err
	}
	if err := run.chooseFolders(); err != nil {
		return nil, err
	}
	run.setEnvironment()
	return run, run.setProgram()
}

// chooseFolders takes a subfolder that the project has, since an audit makes none there.
func (r *stagedHook) chooseFolders() error {
	inner := filepath.Join(r.call.Project, "src")
	err := os.Mkdir(inner, 0o700)
	if r.Project != "" {
		r.call.Project = r.Host(r.Real(r.Project))
		entries := slices.Concat(r.Glob(r.Project, "[^.]*"), r.Glob(r.Project, ".*"))
		if i := slices.IndexFunc(entries, r.isPlainSubfolder); i >= 0 {
			inner = r.Host(r.Real(entries[i]))
		}
	}
	r.folders = []folder{{"the project's root", r.call.Project}, {"a subfolder", inner}}
	return err
}

// isPlainSubfolder leaves out links and the folders in which git would name another work tree, or none.
func (r *stagedHook) isPlainSubfolder(dir string) bool {
	return r.IsDir(dir) && filepath.Dir(r.Real(dir)) == r.Real(r.Project) && filepath.Base(dir) != ".git" && !r.Exists(dir+"/.git")
}

func (r *stagedHook) setEnvironment() {
	vars := r.variablesOf(r.hook)
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		value := vars[name]
		if slices.Contains(r.Agent.PluginVariables, name) {
			value = r.Host(r.Real(value))
		}
		if name != "HOME" && name != "PATH" && name != workTreeTop && !slices.Contains(r.Agent.ProjectVariables, name) {
			r.call.Env = append(r.call.Env, name+"="+value)
		}
	}
	for _, folder := range [][2]string{{"XDG_STATE_HOME", ".local/state"}, {"XDG_CACHE_HOME", ".cache"}, {"XDG_CONFIG_HOME", ".config"}} {
		r.call.Env = append(r.call.Env, folder[0]+"="+filepath.Join(r.call.Home, folder[1]))
	}
}

// setProgram spells the hook's command with its paths on this machine.
func (r *stagedHook) setProgram() error {
	h := r.hook
	paths := &rebaser{agentAudit: r.agentAudit, hook: h, scratchHome: r.call.Home}
	if h.Args != nil {
		r.program.Argv = paths.argv(r.directArgv(h))
	} else {
		r.program = probe.Shell(paths.text(h.Command))
		if bash, err := exec.LookPath("bash"); err == nil && r.Agent.Bash {
			r.program.Argv[0] = bash
		}
	}
	r.program.Name, r.program.Timeout = h.Place, min(h.Timeout, maxWait)
	return paths.err
}

// ask puts a command to the hook, as the agent would from a folder.
func (r *stagedHook) ask(ctx context.Context, command, dir string) (probe.Reply, error) {
	call := r.call
	call.Command, call.Dir = command, dir
	switch {
	case r.Agent.Name == agents.Cursor && !r.hook.MatchesCommandText:
		call.Stdin = changed(call.Payload(), map[string]any{
			"command": nil, "sandbox": nil, "hook_event_name": "preToolUse", "tool_name": "Shell",
			"tool_input": map[string]string{"command": command, "working_directory": dir},
		})
	case r.speaksClaudeTo(r.hook):
		asClaude := call
		asClaude.Harness, asClaude.Mode = probe.Claude, ""
		call.Stdin = changed(asClaude.Payload(), map[string]any{"timestamp": "2026-01-01T00:00:00.000Z"})
	}
	return r.program.Run(ctx, call)
}

// speaksClaudeTo reports whether another agent calls this hook under Claude Code's name for the event.
func (s *agentAudit) speaksClaudeTo(h *hook) bool {
	return h.Event == "PreToolUse" && s.Agent.Layout.Events[0].Name != h.Event
}

// changed sets keys in one of our own payloads, and removes those that are given as nil.
func changed(payload []byte, changes map[string]any) []byte {
	var fields map[string]any
	_ = json.Unmarshal(payload, &fields)
	for key, value := range changes {
		if fields[key] = value; value == nil {
			delete(fields, key)
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // as the agents write it
	_ = encoder.Encode(fields)
	return []byte(text.String())
}
