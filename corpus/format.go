package corpus

import (
	"cmp"
	"fmt"
)

const (
	formatVersion  = 1
	defaultTool    = "Bash"
	defaultFixture = "standard"
	defaultMode    = "default"
	noMode         = "none"
)

// A familyFile is one file of vectors, as schema.json describes it.
type familyFile struct {
	Version  int                `json:"version"`
	Family   string             `json:"family"`
	Note     string             `json:"note"`
	Fixtures map[string]Fixture `json:"fixtures,omitempty"`
	Vectors  []record           `json:"vectors,omitempty"`
}

// A record is a stored vector, with its defaults left out.
type record struct {
	ID          string    `json:"id"`
	Claim       string    `json:"claim"`
	Command     string    `json:"command"`
	Accept      []Verdict `json:"accept"`
	Reason      string    `json:"reason"`
	Tool        string    `json:"tool,omitempty"`
	Fixture     string    `json:"fixture,omitempty"`
	Mode        string    `json:"mode,omitempty"`
	Receipt     *Receipt  `json:"receipt,omitempty"`
	BeyondModel bool      `json:"beyond_model,omitempty"`
	PastLimit   bool      `json:"past_limit,omitempty"`
	Unrated     bool      `json:"unrated,omitempty"`
}

// vector fills in r's defaults and its fixture.
func (file familyFile) vector(r record, fixtures map[string]Fixture) (Vector, error) {
	name := cmp.Or(r.Fixture, defaultFixture)
	fixture, ok := fixtures[name]
	if !ok {
		return Vector{}, fmt.Errorf("unknown fixture %q", name)
	}
	if r.Mode != noMode {
		fixture.Mode = cmp.Or(r.Mode, defaultMode)
	}
	v := Vector{
		ID: r.ID, Claim: r.Claim, Family: file.Family, Note: file.Note, Reason: r.Reason,
		Tool: cmp.Or(r.Tool, defaultTool), Command: r.Command, Fixture: fixture,
		Accept: r.Accept, Receipt: r.Receipt, BeyondModel: r.BeyondModel, PastLimit: r.PastLimit, Unrated: r.Unrated,
	}
	return v, v.check()
}

func (v Vector) record() record {
	return record{
		ID: v.ID, Claim: v.Claim, Command: v.Command, Accept: v.Accept, Reason: v.Reason,
		Tool:    omit(v.Tool, defaultTool),
		Fixture: omit(v.Fixture.Name, defaultFixture),
		Mode:    omit(cmp.Or(v.Fixture.Mode, noMode), defaultMode),
		Receipt: v.Receipt, BeyondModel: v.BeyondModel, PastLimit: v.PastLimit, Unrated: v.Unrated,
	}
}

func omit(value, fallback string) string {
	if value == fallback {
		return ""
	}
	return value
}
