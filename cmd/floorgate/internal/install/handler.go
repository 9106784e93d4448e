package install

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
)

// A handler is one entry of a settings file that starts the gate.
type handler struct {
	call
	layer    *layer
	event    string
	group    table // holds the matcher; the same as fields where there are no groups
	fields   table
	position [2]int // of the group, and in it
}

func (a agent) callOf(fields table, home string) (call, bool) {
	var args []string
	if a.name == harness.Claude {
		for _, arg := range fields.list("args") {
			args = append(args, fmt.Sprint(arg))
		}
	}
	return parseCall(cmp.Or(fields.text(a.commandKey), fields.text("command")), args, home)
}

func (in *inspection) handlers(l *layer) []handler {
	var handlers []handler
	hooks := asTable(l.data["hooks"])
	for _, event := range slices.Sorted(maps.Keys(hooks)) {
		for i, group := range hooks.list(event) {
			members := asTable(group).list("hooks")
			if in.flat {
				members = []any{group}
			}
			for j, fields := range members {
				if c, ok := in.callOf(asTable(fields), in.site.Home); ok {
					c.File = l.path
					handlers = append(handlers, handler{c, l, event, asTable(group), asTable(fields), [2]int{i, j}})
				}
			}
		}
	}
	return handlers
}

// faults returns what is wrong with a handler on any agent.
func (in *inspection) faults(h handler) (problems []Problem) {
	add := func(format string, args ...any) {
		problems = append(problems, Problem{Cause: "the hook in " + h.File + " " + fmt.Sprintf(format, args...), Fix: fixInstall})
	}
	if !slices.ContainsFunc(in.events, func(ev event) bool { return ev.name == h.event }) {
		add("is under the event %q, not %q", h.event, in.events[0].name)
	}
	if kind := h.fields["type"]; kind != "command" && (kind != nil || in.name != harness.Cursor) {
		add(`does not have the type "command"`)
	}
	if !h.removable() {
		problems = append(problems, Problem{
			Cause: "the hook in " + h.File + " does more than run the gate, so a refusal may not reach the agent",
			Fix:   `Remove it by hand and run "floorgate install", or test it with "floorcheck audit --run".`,
		})
	}
	if slices.ContainsFunc(h.Args, func(arg string) bool { return slices.Contains([]string{"h", "help"}, flagName(arg)) }) {
		add("asks for help, and so judges nothing")
	}
	for _, key := range []string{"async", "asyncRewake", "if"} {
		if value := h.fields[key]; value != nil && value != false {
			add("sets %q, so it cannot stop every call", key)
		}
	}
	if timeout, ok := number(h.fields[in.timeoutKey]); h.fields[in.timeoutKey] != nil && (!ok || timeout <= gate.Deadline.Seconds()*float64(in.second)) {
		add("needs a %s above %g, or a call may go through before the gate has answered", in.timeoutKey, gate.Deadline.Seconds()*float64(in.second))
	}
	if _, seen := in.programs[h.Program]; !seen {
		in.programs[h.Program] = CheckProgram(h.Program)
	}
	if err := in.programs[h.Program]; err != nil {
		add("cannot run: %v", err)
	}
	return problems
}

// flagName returns the name in -name, --name or --name=value, and nothing for another word.
func flagName(arg string) string {
	if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "-") {
		return strings.TrimLeft(name, "-")
	}
	return ""
}

// tools returns the tools that a hook must see. The floor needs only the shells.
func (a agent) tools(files bool) (tools []string) {
	for _, ev := range a.events {
		if tools = append(tools, ev.shells...); files {
			tools = append(tools, ev.files...)
		}
	}
	return tools
}

// covers evaluates a handler's matcher by the agent's rules.
func (a agent) covers(h handler, tool string) bool {
	matcher, isText := h.group["matcher"].(string)
	switch {
	case !isText && h.group["matcher"] != nil:
		return false
	case h.event == "beforeShellExecution":
		return tool == "Shell" && matcher == ""
	case matcher == "", matcher == "*" && a.name != harness.Copilot:
		return true
	case a.name == harness.Copilot:
		matcher = "^(?:" + matcher + ")$"
	case a.name == harness.Claude && onlyNames(matcher, "|, -"):
		return slices.Contains(strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' || r == ' ' }), tool)
	case a.name == harness.Codex && onlyNames(matcher, "|"):
		return slices.ContainsFunc(strings.Split(matcher, "|"), func(name string) bool {
			return name == tool || tool == "apply_patch" && (name == "Write" || name == "Edit")
		})
	}
	// JavaScript has no inline flags such as (?i), and a matcher that it cannot compile never fires.
	if a.name != harness.Codex && strings.Contains(strings.ReplaceAll(matcher, "(?:", ""), "(?") {
		return false
	}
	matched, _ := regexp.MatchString(matcher, tool)
	return matched
}

func onlyNames(matcher, separators string) bool {
	return strings.Trim(matcher, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"+separators) == ""
}
