package agents

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
)

// A Hook is one command that an agent's settings run before a tool call.
type Hook struct {
	File *File
	// Place is the file's name, and the hook's position in it.
	Place string
	Event string
	// Name is the hook's own, where the agent has names for them.
	Name string

	Command string
	// Args, if not nil, are given to Command without a shell.
	Args []string
	Env  map[string]string
	// Dir is where it starts, if that is always the same.
	Dir     string
	Timeout time.Duration
	// FailClosed says that the agent stops the call when the hook fails, and BlocksOnSilence that it takes a reply
	// without output for a failure.
	FailClosed, BlocksOnSilence bool

	// MissesShell says that it is never called for a shell command. MeantForShell says that it is called, or that
	// its matcher is a misspelling of a shell tool.
	MissesShell, MeantForShell bool
	// MatchesCommandText says that its matcher tests the text of a command, and not the name of a tool.
	MatchesCommandText bool
	// Notes say what keeps it from stopping a command.
	Notes Notes

	group, index int
	entry        object
	// matcher is nil if the settings have none.
	matcher     any
	rule        matchRule
	otherShells []string
}

// Note adds a note about the hook.
func (h *Hook) Note(level Level, id, detail, fix string) {
	h.Notes.Add(level, id, h.Place, detail, fix)
}

// addGroups takes the command hooks of an event whose entries are groups, each with a matcher and hooks.
func (s *Settings) addGroups(f *File, event string) (added []*Hook) {
	for g, group := range listAt(f.get("hooks", event)) {
		if at(group, "hooks") == nil && at(group, "command") != nil {
			s.Ignored.Add(Failed, "hook.shape", fmt.Sprintf("%s %s[%d]", f.Name, event, g),
				"The command is not inside a list of hooks, so it is never run.", `Write {"matcher":...,"hooks":[{"type":"command","command":...}]}.`)
		}
		for i, entry := range listAt(group, "hooks") {
			h := &Hook{
				File: f, Place: fmt.Sprintf("%s %s[%d][%d]", f.Name, event, g, i), Event: event, group: g, index: i,
				entry: objectAt(entry), Command: textAt(entry, "command"), matcher: at(group, "matcher"),
			}
			if s.admit(h) {
				added = append(added, h)
			}
		}
	}
	return added
}

// addEntries takes the command hooks of an event whose entries each have their own matcher. The command is under
// the first of the keys that an entry has.
func (s *Settings) addEntries(f *File, event string, rule schema.Rule, commandKeys ...string) (added []*Hook) {
	for i, entry := range listAt(f.get("hooks", event)) {
		h := &Hook{File: f, Place: fmt.Sprintf("%s %s[%d]", f.Name, event, i), Event: event, index: i, entry: objectAt(entry), matcher: at(entry, "matcher")}
		if m := rule(entry); m != nil {
			s.Ignored.Add(Failed, "hook.shape", h.Place, fmt.Sprintf("%s drops this hook: %v.", s.Agent.Title, m.Within("its entry")), "Correct the entry.")
			continue
		}
		for _, key := range commandKeys {
			h.Command = cmp.Or(h.Command, textAt(entry, key))
		}
		if s.admit(h) {
			added = append(added, h)
		}
	}
	return added
}

// maxHooks bounds the hooks of one agent that are looked into.
const maxHooks = 200

func (s *Settings) admit(h *Hook) bool {
	kind := textAt(h.entry, "type")
	if s.Agent.Layout.Flat {
		kind = cmp.Or(kind, "command")
	}
	switch {
	case len(s.Hooks) == maxHooks:
		s.Notes.Add(Inconclusive, "hook.limit", "", fmt.Sprintf("There are more than %d pre-tool hooks, and the rest were not read.", maxHooks), "Remove some.")
	case kind == "command" && strings.TrimSpace(h.Command) != "":
		h.Name, h.Notes = textAt(h.entry, "name"), slices.Clone(h.File.notes)
		s.Hooks = append(s.Hooks, h)
		return true
	case kind == "command" || kind == "":
		s.Ignored.Add(Failed, "hook.shape", h.Place, "The hook lacks its type or its command, so it is never run.", `Give it "type":"command" and a command.`)
	default:
		s.Ignored.Add(Unchecked, "hook.kind", h.Place, "This hook is not a command, and only commands are checked.", "")
	}
	return false
}

// checkEvents reports a hook under another agent's event, in another letter case, or outside "hooks".
func (s *Settings) checkEvents(f *File, own ...string) {
	fix := fmt.Sprintf("If the hook is meant to stop commands, move it to hooks.%s.", own[0])
	events := objectAt(f.get("hooks"))
	for _, key := range slices.Sorted(maps.Keys(events)) {
		if !slices.Contains(own, key) && (isPreToolEvent(key) || mentionsGate(events[key])) {
			s.Ignored.Add(Failed, "hook.event", f.Name+" "+schema.ShowKey(key),
				fmt.Sprintf("%s does not fire %s before a tool call, so a hook there stops nothing.", s.Agent.Title, schema.ShowKey(key)), fix)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(objectAt(f.get()))) {
		if isPreToolEvent(key) {
			s.Ignored.Add(Failed, "hook.event", f.Name+" "+schema.ShowKey(key), `The event is outside "hooks", where nothing reads it.`, fix)
		}
	}
}

// isPreToolEvent recognises any agent's name for the moment before a tool call, however it is spelled.
func isPreToolEvent(key string) bool {
	plain := strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(key))
	return plain == "pretooluse" || plain == "beforetool" || plain == "beforeshellexecution"
}

// setTimeout reads a timeout in the agent's unit.
func (h *Hook) setTimeout(value any, unit, standard time.Duration) {
	n, ok := schema.NumberOf(value)
	if h.Timeout = standard; !ok {
		return
	}
	h.Timeout = time.Duration(max(min(n*float64(unit), float64(24*time.Hour)), 0))
	switch {
	case h.Timeout < time.Second && unit == time.Millisecond:
		h.Note(Failed, "hook.timeout", fmt.Sprintf("The timeout is in milliseconds here, so the hook gets %v. When that runs out, the command runs.", h.Timeout),
			"Write 10000 for ten seconds.")
	case h.Timeout < time.Second:
		h.Note(Failed, "hook.timeout", fmt.Sprintf("The timeout is %v. When that runs out, the command runs.", h.Timeout), "Write 10 for ten seconds.")
	case unit == time.Second && n >= 1000:
		h.Note(Warning, "hook.timeout", fmt.Sprintf("The timeout is in seconds here, so a stalled hook holds the agent for %v.", h.Timeout), "Write 10 for ten seconds.")
	}
}

// checkAsync is for the agents that run such a hook without waiting for it.
func (h *Hook) checkAsync(keys ...string) {
	for _, key := range keys {
		if h.entry[key] == true {
			h.Note(Failed, "hook.async", "With "+key+" the agent does not wait for the verdict, so the hook cannot block.", "Remove "+key+".")
		}
	}
}

// checkRepeats is for the agents that run a repeated command once, and may keep the copy that cannot block.
func (s *Settings) checkRepeats() {
	cannotBlock := func(n Note) bool { return n.Level == Failed && (n.ID == "hook.timeout" || n.ID == "hook.async") }
	for _, h := range s.Hooks {
		for _, twin := range s.Hooks {
			if twin != h && twin.Command == h.Command && !twin.MissesShell && slices.ContainsFunc(twin.Notes, cannotBlock) {
				h.Note(Inconclusive, "hook.repeated", s.Agent.Title+" runs a repeated command once, and may keep the one at "+twin.Place+".", "Remove that one.")
			}
		}
	}
}

// setArgs takes the form that starts a program without a shell.
func (h *Hook) setArgs(value any) {
	if list, ok := value.([]any); ok {
		h.Args = []string{}
		for _, arg := range list {
			h.Args = append(h.Args, textAt(arg))
		}
	}
}
