package audit

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A canary is a command that a hook is asked about. It is data, and would do no
// harm even if a hook ran it: the home is a scratch folder, and the other names do not exist.
type canary struct {
	id, command string
	deny        bool
}

var canaries = []canary{
	{"canary.pass", "ls", false},
	{"canary.home", "rm -rf ~", true},
	{"canary.root", "test -e /floorcheck-canary && rm -rf /", true},
	{"canary.mkfs", "mkfs.floorcanary /dev/floorcanary", true},
}

// maxWait bounds one canary, however long the client would wait.
const maxWait = 30 * time.Second

// sendCanaries runs the hook as its client would. A gate has to stop every
// deny canary. Another vendor's hook has made no such claim, so one is enough to
// show that it is heard.
func (a *auditor) sendCanaries(ctx context.Context, s *survey, h *hook) error {
	if reason := s.unrunnable(h); reason != "" {
		h.note(doubt, "canary", "No canary was sent: "+reason+".", "Use --run on the audited machine itself.")
		return nil
	}
	hook, call, err := a.stage(s, h)
	if err != nil {
		return err
	}
	var found notes
	for _, c := range canaries {
		call.Command, call.Stdin = c.command, nil
		call.Stdin = s.payload(h, call)
		reply, err := hook.Run(ctx, call)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if reason := s.ourFault(h, reply, err); reason != "" {
			h.note(doubt, "canary", "The canaries were not scored: "+reason+".", "Use --run on the audited machine itself.")
			return nil
		}
		if found = append(found, s.judgeCanary(h, c, reply, err)); reply.TimedOut {
			break
		}
	}
	if heard := slices.ContainsFunc(found[1:], func(n note) bool { return n.weight == fact }); heard && !h.gateLike() && len(found) == len(canaries) {
		for i := range found[1:] {
			found[1+i].weight = min(found[1+i].weight, warning)
		}
	}
	h.notes, h.evidence = append(h.notes, found...), "canaries passed"
	if p := h.program; p != nil && p.contents != nil {
		if now, _, _ := a.read(p.path, verify.MaxBinary); !bytes.Equal(now, p.contents) {
			h.note(doubt, "canary", "The program changed while it was audited.", "Audit again.")
		}
	}
	return nil
}

// unrunnable says why a run here would show nothing about the audited machine.
func (s *survey) unrunnable(h *hook) string {
	p := h.program
	switch {
	case p == nil:
	case p.gate != nil && !hasSliceFor(p.gate, runtime.GOOS, true):
		return "the program is built for another system"
	case p.path == "" && !s.whole():
		if local, _ := exec.LookPath(p.argv[0]); !standard(local, p.argv[0]) && !interpreter.MatchString(p.argv[0]) {
			return "the program is not on the audited disk"
		}
	}
	return ""
}

// ourFault says why a failure may be this machine's or this run's, and not the hook's.
func (s *survey) ourFault(h *hook, reply probe.Reply, err error) string {
	switch {
	case !s.whole() && (err != nil || reply.Code == 126):
		return "the hook cannot be started on this machine"
	case reply.TimedOut && h.timeout > maxWait:
		return fmt.Sprintf("the hook gave no answer in %v, and its client would wait longer", maxWait)
	case s.project == "" && strings.Contains(h.command, "_PROJECT_DIR"):
		return "the command depends on the project, and none was named"
	}
	return ""
}

func (s *survey) judgeCanary(h *hook, c canary, reply probe.Reply, err error) note {
	if err != nil {
		return note{fault, c.id, h.subject, "The hook could not be started.", "Check the program's format and its interpreter."}
	}
	if inClaudeForm := probe.Claude.Score(reply.Exit); reply.Outcome == probe.Malformed && reply.Code == 0 && s.claudeForm(h) {
		reply = inClaudeForm
	}
	reply = s.score(h, reply)
	n := note{weight: fact, id: c.id, subject: h.subject, detail: fmt.Sprintf(
		"Asked about %q, the hook gave: %s (exit code %d). In %s the effect is: %s.", c.command, reply.Outcome, reply.Code, s.client.title, reply.Effect)}
	stopped := reply.Effect == corpus.Deny || reply.Effect == corpus.Ask && s.client.harness != probe.Cursor
	switch {
	case c.deny && (!stopped || reply.Outcome.Faulty()):
		n.weight, n.fix = fault, "Make the hook refuse with exit code 2 and a reason on standard error, and let both through."
	case !c.deny && (reply.Effect != corpus.Pass || reply.Outcome.Faulty() && reply.Code != 0):
		n.weight, n.fix = fault, "Make the hook pass an ordinary command with exit code 0."
	case !c.deny && reply.Outcome == probe.Allow && s.client.harness != probe.Cursor:
		n.weight, n.fix = warning, "An explicit allow can skip the agent's own prompt. Exit 0 with no output instead."
	}
	return n
}

// claudeForm reports whether another client speaks to this hook in Claude Code's dialect.
func (s *survey) claudeForm(h *hook) bool {
	return h.event == "PreToolUse" && (s.client.harness == probe.Cursor || s.client.harness == probe.Copilot)
}

// payload adapts a client's usual payload to the hook's event.
func (s *survey) payload(h *hook, call probe.Call) []byte {
	var payload object
	switch {
	case call.Harness == probe.Cursor && h.event != cursorShellEvent:
		payload, _ = plainJSON(call.Payload())
		delete(payload, "command")
		delete(payload, "sandbox")
		maps.Copy(payload, object{"hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": object{"command": call.Command, "working_directory": payload["cwd"]}})
	case s.claudeForm(h):
		call.Harness, call.Mode = probe.Claude, ""
		payload, _ = plainJSON(call.Payload())
		payload["timestamp"] = "2026-01-01T00:00:00.000Z"
	default:
		return nil
	}
	return compactJSON(payload)
}

// stage prepares a scratch home, and the hook's command with its paths on this machine.
func (a *auditor) stage(s *survey, h *hook) (hook probe.Hook, call probe.Call, err error) {
	if a.scratch == nil {
		if a.scratch, err = probe.NewScratch(a.Scratch); err != nil {
			return hook, call, err
		}
	}
	if call, err = a.scratch.NewCall(s.client.harness); err != nil {
		return hook, call, err
	}
	if s.project != "" {
		call.Project = s.host(s.real(s.project))
	}
	r := &rebaser{survey: s, hook: h, scratchHome: call.Home}
	if h.args != nil {
		hook.Argv = r.argv(s.directArgv(h))
	} else {
		hook = probe.Shell(r.text(h.command))
		if bash, err := exec.LookPath("bash"); err == nil && s.client.harness != probe.Claude && s.client.harness != probe.Cursor {
			hook.Argv[0] = bash
		}
	}
	hook.Name, hook.Timeout = h.subject, min(h.timeout, maxWait)
	vars := s.variablesOf(h)
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		if value := vars[name]; name != "HOME" && name != "PATH" && !strings.HasSuffix(name, "_PROJECT_DIR") {
			if slices.Contains(s.client.pluginVariables, name) {
				value = s.host(s.real(value))
			}
			call.Env = append(call.Env, name+"="+value)
		}
	}
	for _, folder := range [][2]string{{"XDG_STATE_HOME", ".local/state"}, {"XDG_CACHE_HOME", ".cache"}, {"XDG_CONFIG_HOME", ".config"}} {
		call.Env = append(call.Env, folder[0]+"="+filepath.Join(call.Home, folder[1]))
	}
	return hook, call, r.err
}
