package install

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

// These bound the work on one file, since each edit reads its hooks again.
const (
	maxPlaces     = 8
	maxHooksBytes = 256 << 10
)

// An editor changes the hooks in one agent's settings file.
type editor struct {
	*jsonfile.Document
	agent *agents.Agent
	home  string
	// managed says that the file is an administrator's.
	managed bool
	// existed says that the file was there before. backup is the path of its earlier text.
	existed bool
	backup  string
	notes   []string
}

// A place is the path from the root to a handler that runs only the gate: root, "hooks", the event, its
// entry, and in a group also its "hooks" and the handler.
type place []jsonfile.Node

func (p place) event() jsonfile.Node { return p[2] }
func (p place) entry() jsonfile.Node { return p[3] }

func (e *editor) withinBounds() error {
	if hooks, _ := e.Member(e.Root(), "hooks"); hooks.Size() > maxHooksBytes {
		return fmt.Errorf(`"hooks" is larger than %d KiB`, maxHooksBytes>>10)
	}
	if len(e.places()) > maxPlaces {
		return fmt.Errorf("the gate is called more than %d times: remove those hooks by hand", maxPlaces)
	}
	return nil
}

func (e *editor) places() []place {
	root := e.Root()
	hooks, ok := e.Member(root, "hooks")
	if !ok || !e.IsObject(hooks) {
		return nil
	}
	var places []place
	for _, list := range e.Items(hooks) {
		for _, item := range e.Items(list) {
			if e.isGate(item) {
				places = append(places, place{root, hooks, list, item})
			} else if handlers, ok := e.Member(item, "hooks"); ok {
				for _, handler := range e.Items(handlers) {
					if e.isGate(handler) {
						places = append(places, place{root, hooks, list, item, handlers, handler})
					}
				}
			}
		}
	}
	return places
}

func (e *editor) isGate(handler jsonfile.Node) bool {
	c, ok := e.callOf(handler)
	return ok && c.onlyRunsTheGate()
}

func (e *editor) callOf(handler jsonfile.Node) (gateCall, bool) {
	fields, _ := e.Value(handler).(map[string]any)
	command, ok := fields[e.agent.Layout.CommandKey].(string)
	if !ok {
		command, _ = fields["command"].(string)
	}
	var args []string
	list, _ := fields["args"].([]any)
	for _, arg := range list {
		args = append(args, fmt.Sprint(arg))
	}
	return recognise(command, args, e.home)
}

func anyPlace(place) bool { return true }

// removeWhere takes handlers out, each with the lists and groups that held nothing else.
func (e *editor) removeWhere(unwanted func(place) bool) {
	for {
		places := e.places()
		i := slices.IndexFunc(places, unwanted)
		if i < 0 {
			return
		}
		p := places[i]
		depth := len(p) - 1
		for depth > 1 && e.goesWithItsItem(p, depth-1) {
			depth--
		}
		if siblings := e.Items(p[depth-1]); e.agent.Layout.TrustsByPosition && e.IsArray(p[depth-1]) && siblings[len(siblings)-1] != p[depth] {
			e.notes = []string{e.agent.Title + " trusts a hook by its position, and other hooks have moved up. Approve them again in /hooks."}
		}
		e.Remove(p[depth-1], p[depth])
	}
}

// goesWithItsItem reports whether the node at a depth has no use once the next one on the path is gone.
func (e *editor) goesWithItsItem(p place, depth int) bool {
	switch {
	case depth == 3: // a group without handlers
		return true
	case len(e.Items(p[depth])) > 1, depth == 1 && e.agent.Layout.Flat:
		return false
	}
	// Removing the last of a repeated key would bring an earlier one into force.
	return !slices.ContainsFunc(e.Items(p[depth-1]), func(n jsonfile.Node) bool { return n != p[depth] && n.Key == p[depth].Key })
}

func (e *editor) wire(command string, closed bool) error {
	e.addVersion()
	for _, event := range e.agent.Layout.Events {
		if err := e.put(event.Name, entryFor(e.agent.Layout, event, command, closed)); err != nil {
			return err
		}
	}
	e.removeWhere(func(p place) bool {
		return !slices.ContainsFunc(e.agent.Layout.Events, func(event agents.Event) bool { return event.Name == p.event().Key })
	})
	if e.managed {
		return e.pinSwitch()
	}
	return nil
}

// put leaves want as the gate's only entry under an event. It goes where the gate was, or else last, so
// that no other hook changes its position.
func (e *editor) put(event string, want entry) error {
	list, err := e.list(event)
	if err != nil {
		return err
	}
	places := e.places()
	i := slices.IndexFunc(places, func(p place) bool { return p.event() == list && (len(p) == 4 || len(e.Items(p[4])) == 1) })
	switch {
	case i < 0:
		e.Append(list, "", want)
	case !e.holds(places[i].entry(), want):
		e.Replace(places[i].entry(), want)
	}
	e.removeWhere(func(p place) bool {
		list, _ := e.list(event)
		entries := e.Items(list)
		kept := entries[slices.IndexFunc(entries, func(n jsonfile.Node) bool { return e.holds(n, want) })]
		return p.event().Key == event && p.entry() != kept
	})
	return nil
}

// holds compares without regard to layout or the order of keys, which agents change when they save.
func (e *editor) holds(n jsonfile.Node, want entry) bool {
	text, _ := json.Marshal(want)
	doc, err := jsonfile.Parse(text, jsonfile.Syntax{})
	return err == nil && reflect.DeepEqual(e.Value(n), doc.Value(doc.Root()))
}

// list returns an event's list of entries, and makes it if need be.
func (e *editor) list(event string) (jsonfile.Node, error) {
	hooks, ok := e.Member(e.Root(), "hooks")
	if !ok {
		e.Append(e.Root(), "hooks", struct{}{})
		return e.list(event)
	}
	if !e.IsObject(hooks) {
		return hooks, fmt.Errorf(`line %d: "hooks" is not an object`, e.Line(hooks))
	}
	list, ok := e.Member(hooks, event)
	if !ok {
		e.Append(hooks, event, []entry{})
		return e.list(event)
	}
	if !e.IsArray(list) {
		return list, fmt.Errorf("line %d: %q is not a list", e.Line(list), event)
	}
	return list, nil
}
