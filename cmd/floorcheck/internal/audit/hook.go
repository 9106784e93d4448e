package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A hook is one command that a client's settings run before a tool call.
type hook struct {
	source *source
	// subject is the file, and the hook's place in it.
	subject      string
	event        string
	group, index int
	entry        object

	command string
	// args, if not nil, are given to command without a shell.
	args []string
	env  map[string]string
	// dir is where it starts, if that is always the same.
	dir        string
	timeout    time.Duration
	failClosed bool

	// matcher is nil if the settings have none.
	matcher any
	// shell says whether it is called for the client's shell tool, and misses
	// names further shell tools for which it is not.
	shell  coverage
	misses []string

	notes notes
	// What inspection adds: the program, whether its verdict provably reaches
	// the client, and what shows that the hook works.
	program  *program
	proven   bool
	evidence string
	// policy is the state of the reference gate's policy file.
	policy string
}

func (h *hook) note(w weight, id, detail, fix string) { h.notes.add(w, id, h.subject, detail, fix) }

// addGroups takes the command hooks of an event whose entries are groups, each with a matcher and handlers.
func (s *survey) addGroups(src *source, event string) (added []*hook) {
	for g, group := range listAt(src.get("hooks", event)) {
		if at(group, "hooks") == nil && at(group, "command") != nil {
			s.broken.add(fault, "hook.shape", fmt.Sprintf("%s %s[%d]", src.name, event, g),
				"The command is not inside a list of hooks, so it is never run.", `Write {"matcher":...,"hooks":[{"type":"command","command":...}]}.`)
		}
		for i, entry := range listAt(group, "hooks") {
			h := &hook{
				source: src, subject: fmt.Sprintf("%s %s[%d][%d]", src.name, event, g, i), event: event, group: g, index: i,
				entry: objectAt(entry), command: textAt(entry, "command"), matcher: at(group, "matcher"),
			}
			if s.admit(h, textAt(entry, "type")) {
				added = append(added, h)
			}
		}
	}
	return added
}

// addEntries takes the command hooks of an event whose entries each have their own matcher.
func (s *survey) addEntries(src *source, event string, entryShape shape, commandKeys ...string) (added []*hook) {
	for i, entry := range listAt(src.get("hooks", event)) {
		h := &hook{source: src, subject: fmt.Sprintf("%s %s[%d]", src.name, event, i), event: event, index: i, entry: objectAt(entry), matcher: at(entry, "matcher")}
		if m := entryShape(entry); m != nil {
			s.broken.add(fault, "hook.shape", h.subject, fmt.Sprintf("%s drops this hook: %v.", s.client.title, m.within("its entry")), "Correct the entry.")
			continue
		}
		for _, key := range slices.Backward(commandKeys) {
			if command := textAt(entry, key); command != "" {
				h.command = command
			}
		}
		kind := textAt(entry, "type")
		if kind == "" {
			kind = "command"
		}
		if s.admit(h, kind) {
			added = append(added, h)
		}
	}
	return added
}

// maxHooks bounds the hooks of one client that are looked into.
const maxHooks = 200

func (s *survey) admit(h *hook, kind string) bool {
	switch {
	case len(s.hooks) == maxHooks:
		s.notes.add(doubt, "hook.limit", "", fmt.Sprintf("There are more than %d pre-tool hooks, and the rest were not read.", maxHooks), "Remove some.")
	case kind == "command" && strings.TrimSpace(h.command) != "":
		h.notes = slices.Clone(h.source.notes)
		s.hooks = append(s.hooks, h)
		return true
	case kind == "command" || kind == "":
		s.broken.add(fault, "hook.shape", h.subject, "The hook lacks its type or its command, so it is never run.", `Give it "type":"command" and a command.`)
	default:
		s.broken.add(gap, "hook.kind", h.subject, "This hook is not a command, and only commands are audited.", "")
	}
	return false
}

// preToolEvents are the names that the clients give the moment before a tool call.
var preToolEvents = []string{"pretooluse", "beforetool", "beforeshellexecution"}

// strayEvents reports a gate under another client's event, in another letter case, or outside "hooks".
func (s *survey) strayEvents(src *source, own ...string) {
	fix := fmt.Sprintf("Move the hook to hooks.%s.", own[0])
	looksPreTool := func(key string) bool {
		return slices.Contains(preToolEvents, strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(key)))
	}
	events := objectAt(src.get("hooks"))
	for _, key := range slices.Sorted(maps.Keys(events)) {
		if !slices.Contains(own, key) && (looksPreTool(key) || mentionsGate(events[key])) {
			s.broken.add(fault, "hook.event", src.name+" "+showKey(key),
				fmt.Sprintf("%s does not fire %s before a tool call, so a hook there stops nothing.", s.client.title, showKey(key)), fix)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(objectAt(src.get()))) {
		if looksPreTool(key) {
			s.broken.add(fault, "hook.event", src.name+" "+showKey(key), `The event is outside "hooks", where nothing reads it.`, fix)
		}
	}
}

func mentionsGate(value any) bool { return strings.Contains(fmt.Sprint(value), referenceName) }

// setTimeout reads a timeout in the client's unit.
func (h *hook) setTimeout(value any, unit, standard time.Duration) {
	n, ok := numberOf(value)
	if h.timeout = standard; !ok {
		return
	}
	h.timeout = time.Duration(max(min(n*float64(unit), float64(24*time.Hour)), 0))
	switch {
	case h.timeout < time.Second && unit == time.Millisecond:
		h.note(fault, "hook.timeout", fmt.Sprintf("The timeout is in milliseconds here, so the hook gets %v. When that runs out, the command runs.", h.timeout),
			"Write 10000 for ten seconds.")
	case h.timeout < time.Second:
		h.note(fault, "hook.timeout", fmt.Sprintf("The timeout is %v. When that runs out, the command runs.", h.timeout), "Write 10 for ten seconds.")
	case unit == time.Second && n >= 1000:
		h.note(warning, "hook.timeout", fmt.Sprintf("The timeout is in seconds here, so a stalled hook holds the agent for %v.", h.timeout), "Write 10 for ten seconds.")
	}
}

// refuseAsync is for the clients that run such a hook without waiting for it.
func (h *hook) refuseAsync(keys ...string) {
	for _, key := range keys {
		if h.entry[key] == true {
			h.note(fault, "hook.async", "With "+key+" the client does not wait for the verdict, so the hook cannot block.", "Remove "+key+".")
		}
	}
}

// setArgs takes the form that starts a program without a shell.
func (h *hook) setArgs(value any) {
	if list, ok := value.([]any); ok {
		h.args = []string{}
		for _, arg := range list {
			h.args = append(h.args, textAt(arg))
		}
	}
}

// textValues turns an "env" object into variables.
func textValues(value any) map[string]string {
	env := map[string]string{}
	for name, v := range objectAt(value) {
		env[name] = fmt.Sprint(v)
	}
	return env
}
