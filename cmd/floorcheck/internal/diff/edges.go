package diff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/canon"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
)

// An action is what became of a value.
type action string

const (
	added     action = "added"
	removed   action = "removed"
	changed   action = "changed"
	reordered action = "reordered"
)

// A change is one value of the edges that differs.
type change struct {
	// path holds the keys down to the value, or to the list that it is in.
	path     []string
	action   action
	old, new any
}

func text(value any) string {
	encoded, _ := canon.Marshal(value) // it was parsed by the same package
	return string(encoded)
}

// changesIn lists how two JSON values differ.
func changesIn(path []string, old, new any) (changes []change) {
	oldObject, wasObject := old.(map[string]any)
	newObject, isObject := new.(map[string]any)
	oldList, wasList := old.([]any)
	newList, isList := new.([]any)
	switch {
	case wasObject && isObject:
		return changesInObject(path, oldObject, newObject)
	case text(old) == text(new):
		return nil
	case wasList && isList:
		return changesInList(path, oldList, newList)
	}
	return []change{{path, changed, old, new}}
}

func changesInObject(path []string, old, new map[string]any) (changes []change) {
	both := maps.Clone(old)
	maps.Copy(both, new)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		below := append(slices.Clip(path), key)
		oldValue, was := old[key]
		newValue, is := new[key]
		switch {
		case !was:
			changes = append(changes, change{path: below, action: added, new: newValue})
		case !is:
			changes = append(changes, change{path: below, action: removed, old: oldValue})
		default:
			changes = append(changes, changesIn(below, oldValue, newValue)...)
		}
	}
	return changes
}

// changesInList takes a list for a set. A lone object in place of another is taken for an edit of it.
func changesInList(path []string, old, new []any) (changes []change) {
	gone, come := without(old, new), without(new, old)
	if len(gone)+len(come) == 0 {
		return []change{{path: path, action: reordered}}
	}
	if len(gone) == 1 && len(come) == 1 {
		if _, isObject := gone[0].(map[string]any); isObject {
			return changesIn(path, gone[0], come[0])
		}
	}
	for _, value := range gone {
		changes = append(changes, change{path: path, action: removed, old: value})
	}
	for _, value := range come {
		changes = append(changes, change{path: path, action: added, new: value})
	}
	return changes
}

func without(list, others []any) (rest []any) {
	seen := map[string]bool{}
	for _, value := range others {
		seen[text(value)] = true
	}
	for _, value := range list {
		if key := text(value); !seen[key] {
			seen[key], rest = true, append(rest, value)
		}
	}
	return rest
}

func (c change) String() string {
	switch c.action {
	case added:
		return "added " + text(c.new)
	case removed:
		return "removed " + text(c.old)
	case changed:
		return fmt.Sprintf("changed from %s to %s", text(c.old), text(c.new))
	}
	return "the same values, in another order or repeated"
}

// key names the place of a change. Below the six keys and the shapes, which every page shows, a key may be an edge itself.
func (c Config) key(path []string) string {
	if c.NoValues && len(path) > 1 {
		public := 1
		if path[0] == "intrinsic_unconditional" && c.New.Hook != nil && c.New.Hook.Page != nil && slices.Contains(c.New.Hook.Page.ShapeIDs(), path[1]) {
			public = 2
		}
		path = path[:public]
	}
	return strings.Join(path, ".")
}

// compareEdges cannot pass a change of unknown direction unless the verdicts were compared too.
func (c Config) compareEdges(verdictsCompared bool) (verify.Result, error) {
	subject, old, new := c.New.Input.Name, c.Old.Edges, c.New.Edges
	if old == nil || new == nil {
		return verify.Skipped(report.KindEdges, subject, "No edges were compared, since the old hook carries none."), nil
	}
	oldDocument, oldErr := canon.Parse(old.Canonical)
	newDocument, newErr := canon.Parse(new.Canonical)
	if err := errors.Join(oldErr, newErr); err != nil {
		return verify.Result{}, err
	}
	byKey, all := map[string][]change{}, moves{}
	for _, ch := range changesIn(nil, oldDocument, newDocument) {
		byKey[c.key(ch.path)] = append(byKey[c.key(ch.path)], ch)
		all[ch.direction(old, new)]++
	}
	findings := []verify.Finding{{ID: "fingerprints", Status: verify.Pass, Detail: "old: " + old.Fingerprint + "\nnew: " + new.Fingerprint}}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		findings = append(findings, c.edgeFinding(key, byKey[key]))
	}
	if len(all) == 0 {
		return verify.Conclude(report.KindEdges, subject, "The edges are the same: "+new.Fingerprint+".", findings), nil
	}
	summary := fmt.Sprintf("Changes to the edges: %d loosen, %d tighten, %d move nothing, and %d go in a direction that is not known.",
		all[loosens], all[tightens], all[stays], all[unknown])
	if all[unknown] > 0 && !verdictsCompared {
		return verify.Unfinished(report.KindEdges, subject, summary, findings), nil
	}
	return verify.Conclude(report.KindEdges, subject, summary, findings), nil
}

func (c Config) edgeFinding(key string, changes []change) verify.Finding {
	var lines []string
	m, counts := moves{}, map[string]int{}
	for _, ch := range changes {
		way := ch.direction(c.Old.Edges, c.New.Edges)
		m[way]++
		counts[fmt.Sprintf("%s: %s", ch.action, way)]++
		lines = append(lines, fmt.Sprintf("%s: %s", ch, way))
	}
	if c.NoValues {
		lines = nil
		for _, what := range slices.Sorted(maps.Keys(counts)) {
			lines = append(lines, fmt.Sprintf("%d %s", counts[what], what))
		}
	}
	return c.finding(cmp.Or(key, "edges"), m, lines)
}
