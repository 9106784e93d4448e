package agents

import "slices"

// A Level says how much a note weighs.
type Level int

// The levels, from the lightest.
const (
	OK           Level = iota + 1 // something holds
	Warning                       // worth a reader's attention, and fails nothing
	Unchecked                     // was not checked, and is no bar to a pass
	Inconclusive                  // could not be settled, so nothing passes
	Failed
)

// A Note is one thing that was found in an agent's settings. Its text never quotes a command, an argument, a value
// or a hook's output, since any of them can hold a secret.
type Note struct {
	Level Level
	// ID names the cause, the same on every machine. Subject is the file, or the hook's place in it.
	ID, Subject string
	// Detail says what happens, and Fix what to do about it.
	Detail, Fix string
}

// AwaitsApproval reports whether nothing is wrong, but the user has yet to trust a hook or a folder.
func (n Note) AwaitsApproval() bool {
	return slices.Contains([]string{"trust.missing", "trust.hash", "trust.folder"}, n.ID)
}

// Notes is a list of notes.
type Notes []Note

// Add appends a note.
func (n *Notes) Add(level Level, id, subject, detail, fix string) {
	*n = append(*n, Note{level, id, subject, detail, fix})
}

// Has reports whether any note has this level.
func (n Notes) Has(level Level) bool {
	return slices.ContainsFunc(n, func(one Note) bool { return one.Level == level })
}

// Clear reports whether nothing stands in the way of a pass.
func (n Notes) Clear() bool { return !n.Has(Failed) && !n.Has(Inconclusive) }

// Distinct keeps the heaviest note of each cause and subject.
func (n Notes) Distinct() (kept Notes) {
	seen := map[[2]string]int{}
	for _, one := range n {
		key := [2]string{one.ID, one.Subject}
		if i, ok := seen[key]; !ok {
			seen[key], kept = len(kept), append(kept, one)
		} else if one.Level > kept[i].Level {
			kept[i] = one
		}
	}
	return kept
}
