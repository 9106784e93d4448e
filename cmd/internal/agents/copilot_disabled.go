package agents

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
)

// copilotDisabledHooks applies the user's list of hooks that are switched off one by one.
func (s *Settings) copilotDisabledHooks(user *File) {
	const setting = "disabledHooks"
	if len(listAt(user.get(setting))) == 0 {
		return
	}
	s.switchOff(user, setting, func(h *Hook) bool { return unmanaged(h) && holds(user.get(setting), copilotHash(h)) })
	for _, h := range s.Hooks {
		if unmanaged(h) && len(h.Env) > 1 { // the hash depends on the order of the variables, which is not kept
			h.Notes.Add(Inconclusive, "off."+setting, user.Name, "This file switches some hooks off, and this one may be among them.", "Remove "+setting+".")
		}
	}
}

// copilotHash is the name under which Copilot CLI records that a hook is switched off.
func copilotHash(h *Hook) string {
	members := []string{`"type":"command"`}
	add := func(key string, value any) {
		if value != nil {
			members = append(members, fmt.Sprintf("%q:%s", key, compactJSON(value)))
		}
	}
	for _, shell := range []string{"bash", "powershell"} {
		if command := cmp.Or(textAt(h.entry, shell), textAt(h.entry, "command")); command != "" {
			add(shell, command)
		}
	}
	for _, key := range []string{"exec", "args", "cwd", "env"} {
		add(key, h.entry[key])
	}
	add("timeoutSec", copilotTimeout(h))
	add("matcher", h.matcher)
	if h.Event == "PreToolUse" {
		add("_vsCodeCompat", h.Event)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte("preToolUse\x00{"+strings.Join(members, ",")+"}")))
}
