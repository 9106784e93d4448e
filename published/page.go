// Package published holds the reference gate's claims page, and reads anybody's.
//
// Call [Parse] on [Bytes] for the built-in page, or on the contents of a file.
// The format is fixed by [Schema]. Claim ids are stable, because vectors and
// reports cite them.
package published

import (
	_ "embed"
	"slices"
	"strings"
)

var (
	//go:embed floor-claims.json
	builtIn string
	//go:embed floor-claims.schema.json
	schema string
)

// Bytes returns the reference gate's claims page as it is published.
func Bytes() []byte { return []byte(builtIn) }

// Schema returns the JSON Schema of a claims page.
func Schema() []byte { return []byte(schema) }

// A Page is what a gate's maker claims about its floor. One that lists its claims
// may leave out the shapes, the edges and any section.
type Page struct {
	Meta             Meta       `json:"_meta"`
	Shapes           []Shape    `json:"shapes,omitzero"`
	Edges            Edges      `json:"edges,omitzero"`
	Propagation      Section    `json:"propagation,omitzero"`
	ParsePosture     Section    `json:"parse_posture,omitzero"`
	AskEscalation    Escalation `json:"ask_escalation,omitzero"`
	Receipts         Receipts   `json:"receipts,omitzero"`
	PolicyStatements []string   `json:"policy_statements,omitzero"`
	ScopeNotes       []string   `json:"scope_notes,omitzero"`
	// Claims is nil on a page that gives its claims no ids.
	Claims []Claim `json:"claims,omitzero"`
	// KnownFailures lists the tests that the gate is known to fail.
	KnownFailures []KnownFailure `json:"known_failures,omitzero"`
}

// Meta describes the page itself.
type Meta struct {
	Version       int    `json:"version,omitzero"`
	What          string `json:"what"`
	WhyPublished  string `json:"why_published"`
	SourceOfTruth string `json:"source_of_truth"`
	Generated     string `json:"generated"`
	Ruling        string `json:"ruling,omitzero"`
	Counts        Counts `json:"counts,omitzero"`
}

// Counts gives the size of the edges without printing them.
type Counts struct {
	Patterns  int `json:"patterns"`
	Shapes    int `json:"shapes"`
	SafeRoots int `json:"safe_roots"`
}

// A Shape is one kind of command that the floor stops.
type Shape struct {
	ID    string `json:"id"`
	Plain string `json:"plain"`
	// Tier is prose. [Shape.Tiers] reads it.
	Tier string `json:"tier"`
}

// Edges vouches for the gate's exact tables and limits.
type Edges struct {
	Plain         string `json:"plain"`
	Fingerprint   string `json:"fingerprint"`
	CanonicalForm string `json:"canonical_form"`
	HowToVerify   string `json:"how_to_verify"`
	// Constants gives a Python gate's own name for a key of the edges, or for "vocabulary".
	Constants map[string]string `json:"constants,omitzero"`
}

// HasEdges reports whether the page vouches for constants, and not for claims alone.
func (p *Page) HasEdges() bool { return p.Edges.Fingerprint != "" }

// A Section is a part of the page that holds only prose.
type Section struct {
	Plain string `json:"plain"`
}

// Escalation lists the classes of question that become refusals where nobody
// can be asked.
type Escalation struct {
	Plain   string   `json:"plain"`
	Classes []string `json:"classes"`
	// AddedClasses is nil on a page that does not list any.
	AddedClasses []string `json:"added_classes,omitzero"`
}

// Receipts lists the closed vocabularies of the gate's local record.
type Receipts struct {
	Plain           string   `json:"plain"`
	ParseConfidence []string `json:"parse_confidence_vocabulary"`
	// Fields maps each further key of a receipt to its values. It is nil on a
	// page that does not list them.
	Fields map[string][]string `json:"fields,omitzero"`
}

// A Claim is one testable promise.
type Claim struct {
	ID    string `json:"id"`
	Plain string `json:"plain"`
}

// hasSection reports whether the page has the part that a claim id begins with.
func (p *Page) hasSection(name string) bool {
	return map[string]string{
		"edges": p.Edges.Plain, "propagation": p.Propagation.Plain, "parse_posture": p.ParsePosture.Plain,
		"ask_escalation": p.AskEscalation.Plain, "receipts": p.Receipts.Plain,
	}[name] != ""
}

// Makes reports whether the page makes the claim with the given id. A page that
// lists no claims makes those whose first segment names one of its shapes or
// sections.
func (p *Page) Makes(id string) bool {
	if p.Claims != nil {
		return slices.ContainsFunc(p.Claims, func(c Claim) bool { return c.ID == id })
	}
	topic, _, _ := strings.Cut(id, ".")
	return p.hasSection(topic) || slices.Contains(p.ShapeIDs(), topic)
}

// ShapeIDs returns the ids of the page's shapes, in order.
func (p *Page) ShapeIDs() []string {
	var ids []string
	for _, s := range p.Shapes {
		ids = append(ids, s.ID)
	}
	return ids
}

// ClaimIDs returns the ids of the claims that the page lists, in order.
func (p *Page) ClaimIDs() []string {
	var ids []string
	for _, c := range p.Claims {
		ids = append(ids, c.ID)
	}
	return ids
}
