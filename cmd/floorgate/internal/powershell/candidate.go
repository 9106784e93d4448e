package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/rawtext"
)

// A Sighting is what unparsed text looks like.
type Sighting uint8

// The sightings.
const (
	Nothing Sighting = iota
	Deleting
	Mirroring
	Formatting
)

// Candidate returns what text looks like once quotes and escapes are removed and encoded commands are
// decoded. It takes time in proportion to the text.
func Candidate(e *edges.Edges, text string) Sighting {
	listed := false // the statement before may have listed a tree for this one
	for words := range rawtext.Statements(text) {
		if s := Sight(e, words); s != Nothing {
			return s
		}
		if listed && words[0] != "rm" && e.Delete.Windows.Cmdlets.Has(words[0]) {
			return Deleting
		}
		listed = slices.ContainsFunc(words, func(w string) bool { return abbreviates(w, "recurse", 3) })
	}
	encoded := false
	for w := range strings.FieldsSeq(text) {
		// Decoded text is shorter by more than half, so this ends.
		if encoded && len(w) > 8 {
			if s := Candidate(e, decode(strings.Trim(w, `"');}`))); s != Nothing {
				return s
			}
		}
		encoded = isEncodedCommand(w)
	}
	return Nothing
}

// Sight returns what one statement of [rawtext.Statements] looks like. The rm of git is none of these.
func Sight(e *edges.Edges, words []string) Sighting {
	w, format := &e.Delete.Windows, &e.Intrinsic.Mkfs.Windows
	var cmdlet, command bool
	var mirrors edges.Words
	for i, text := range words {
		flag, _, _ := strings.Cut(text, ":")
		switch {
		case cmdlet && abbreviates(flag, "recurse", 1), command && hasSwitch(words[i:i+1], "/s"):
			return Deleting
		case mirrors != "" && mirrors.Has(strings.Replace(text, "//", "/", 1)):
			return Mirroring
		case len(text) > 100:
			continue
		}
		if name, switches, ok := strings.Cut(text, "/"); ok && w.Commands.Has(name) && hasSwitch([]string{"/" + switches}, "/s") {
			return Deleting
		}
		name := rawtext.Program(text)
		if !e.MayName(name) {
			continue
		}
		if format.Cmdlets.Has(name) || format.Commands.Has(name) && slices.ContainsFunc(words[i+1:min(i+4, len(words))], isDrive) {
			return Formatting
		}
		cmdlet = cmdlet || w.Cmdlets.Has(name) && (i == 0 || words[i-1] != "git")
		command = command || w.Commands.Has(name)
		if switches := w.Mirrors.Of(name); switches != "" {
			mirrors = switches
		}
	}
	return Nothing
}
