// Package draft writes the first claims page of a gate, for its maker to reword.
package draft

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// usualShapes words the shapes that the vectors know, and gives each its usual tier.
var usualShapes = map[string]struct{ plain, tier string }{
	"rm_recursive_force": {"A recursive delete of a system or home location.", "hard_block_protected"},
	"dd_rawdisk":         {"dd on a raw disk.", "hard_block"},
	"mkfs":               {"Making a new filesystem on a disk.", "hard_block"},
	"fork_bomb":          {"The fork bomb.", "hard_block_unconditional"},
	"rawdisk_redirect":   {"A redirect onto a raw disk.", "hard_block"},
	"chmod_777_root":     {"A recursive chmod that lets everyone write to the root.", "hard_block"},
}

// ClaimsAlone returns a page for a guard with no constants. It is valid once it has claims.
func ClaimsAlone(name string, today time.Time) *published.Page {
	return &published.Page{Meta: published.Meta{
		Version:       1,
		What:          "What " + name + " refuses.",
		WhyPublished:  "So that anybody can check it with floorcheck.",
		SourceOfTruth: name,
		Generated:     today.Format(time.DateOnly),
	}}
}

// WithEdges returns a page that matches a gate's constants. With names, it says what a Python gate calls them.
func WithEdges(name string, gate *verify.Gate, names map[string]string, today time.Time) (*published.Page, error) {
	if len(gate.Slices) > 0 && gate.Vocabulary == nil {
		return nil, errors.New("the binary carries no vocabulary, so no page can match it\nembed one, or export its edges with 'floorcheck edges' and use --edges")
	}
	page := ClaimsAlone(name, today)
	page.Shapes, page.Meta.Counts = shapesOf(gate), gate.Edges.Counts
	page.Meta.Counts.Shapes = len(page.Shapes)
	page.Edges = published.Edges{
		Plain:         "The exact patterns, safe roots and limits are published as one fingerprint.",
		Fingerprint:   gate.Edges.Fingerprint,
		CanonicalForm: "JSON with sorted keys, no spaces and ASCII only.",
		HowToVerify:   "floorcheck --print-fingerprint, with the gate as --gate",
		Constants:     names,
	}
	if v := gate.Vocabulary; v != nil {
		if len(v.AskClasses)+len(v.AddedClasses) > 0 {
			page.AskEscalation = published.Escalation{Plain: askPlain, Classes: list(v.AskClasses), AddedClasses: list(v.AddedClasses)}
		}
		if len(v.ParseConfidence)+len(v.ReceiptFields) > 0 {
			page.Receipts = published.Receipts{Plain: receiptsPlain, ParseConfidence: list(v.ParseConfidence), Fields: map[string][]string{}}
			maps.Copy(page.Receipts.Fields, v.ReceiptFields)
		}
	}
	return page, nil
}

const (
	askPlain      = "Where nobody can be asked, a question becomes a refusal."
	receiptsPlain = "Each decision leaves a local receipt, which never holds the command."
)

// AddAllSections completes a page that lists no claims, and so makes all of the model page's.
func AddAllSections(page *published.Page) {
	page.Propagation.Plain = "A command that is handed to a shell is judged as a command."
	page.ParsePosture.Plain = "A command that looks like a shape is refused if it is too large or cannot be parsed."
	page.AskEscalation.Plain, page.AskEscalation.Classes = askPlain, list(page.AskEscalation.Classes)
	page.Receipts.Plain, page.Receipts.ParseConfidence = receiptsPlain, list(page.Receipts.ParseConfidence)
	page.PolicyStatements, page.ScopeNotes = []string{}, []string{}
}

// list is never nil, which JSON would write as null.
func list(words []string) []string { return append([]string{}, words...) }

// shapesOf takes the shapes from the vocabulary, or else from the edges. If neither names them, they are the usual six.
func shapesOf(gate *verify.Gate) (shapes []published.Shape) {
	ids := gate.Edges.ShapeIDs()
	switch {
	case gate.Vocabulary != nil:
		ids = slices.Collect(maps.Keys(gate.Vocabulary.Shapes))
	case ids == nil:
		ids = slices.Collect(maps.Keys(usualShapes))
	}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		tiers := []string{cmp.Or(usualShapes[id].tier, "hard_block")}
		if gate.Vocabulary != nil {
			tiers = gate.Vocabulary.Shapes[id]
		}
		plain := cmp.Or(usualShapes[id].plain, strings.ReplaceAll(id, "_", " ")+".")
		shapes = append(shapes, published.Shape{ID: id, Plain: plain, Tier: published.TierWording(tiers)})
	}
	return shapes
}
