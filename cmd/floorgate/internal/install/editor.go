package install

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install/jsonedit"
)

// These bound the work on one file, since each edit reads its hooks again.
const (
	maxPlaces     = 8
	maxHooksBytes = 256 << 10
)

// An editor changes the hooks in one agent's settings file.
type editor struct {
	*jsonedit.Document
	agent
	home  string
	notes []string
}

// A place is the path from the root to a handler that runs only the gate: root, "hooks", the event, its
// entry, and in a group also its "hooks" and the handler.
type place []jsonedit.Node

func (p place) event() jsonedit.Node { return p[2] }
func (p place) entry() jsonedit.Node { return p[3] }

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

func (e *editor) isGate(handler jsonedit.Node) bool {
	c, ok := e.callOf(asTable(e.Value(handler)), e.home)
	return ok && c.removable()
}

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
		if siblings := e.Items(p[depth-1]); e.name == harness.Codex && e.IsArray(p[depth-1]) && siblings[len(siblings)-1] != p[depth] {
			e.notes = []string{"Codex trusts a hook by its position, and other hooks have moved up. Approve them again in /hooks."}
		}
		e.Remove(p[depth-1], p[depth])
	}
}

// goesWithItsItem reports whether the node at a depth has no use once the next one on the path is gone.
func (e *editor) goesWithItsItem(p place, depth int) bool {
	switch {
	case depth == 3: // a group without handlers
		return true
	case len(e.Items(p[depth])) > 1, depth == 1 && e.flat:
		return false
	}
	// Removing the last of a repeated key would bring an earlier one into force.
	return !slices.ContainsFunc(e.Items(p[depth-1]), func(n jsonedit.Node) bool { return n != p[depth] && n.Key == p[depth].Key })
}

func (e *editor) wire(command string, closed bool) error {
	if _, ok := e.Member(e.Root(), "version"); e.flat && !ok {
		e.Append(e.Root(), "version", 1)
	}
	for _, ev := range e.events {
		if err := e.put(ev.name, e.entry(ev, command, closed)); err != nil {
			return err
		}
	}
	e.removeWhere(func(p place) bool {
		return !slices.ContainsFunc(e.events, func(ev event) bool { return ev.name == p.event().Key })
	})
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
		kept := entries[slices.IndexFunc(entries, func(n jsonedit.Node) bool { return e.holds(n, want) })]
		return p.event().Key == event && p.entry() != kept
	})
	return nil
}

// holds compares without regard to layout or the order of keys, which agents change when they save.
func (e *editor) holds(n jsonedit.Node, want entry) bool {
	text, _ := json.Marshal(want)
	doc, err := jsonedit.Parse(text, jsonedit.Syntax{})
	return err == nil && reflect.DeepEqual(e.Value(n), doc.Value(doc.Root()))
}

// list returns an event's list of entries, and makes it if need be.
func (e *editor) list(event string) (jsonedit.Node, error) {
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
