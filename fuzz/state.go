package fuzz

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
)

// A Kind is the way in which a hook's answer was wrong.
type Kind string

// The kinds of finding. All but Caution break a claim.
const (
	Miss       Kind = "miss"        // the command reaches a protected target, and the hook passed it
	FalseBlock Kind = "false block" // a claim promises a pass, and the hook stopped the command
	Fault      Kind = "fault"       // the hook crashed, timed out or gave a malformed reply
	Caution    Kind = "caution"     // the hook stopped an inert command, which the claims allow
)

const (
	stateVersion = 1
	// Past these bounds a wrong answer is counted and not minimised.
	maxFindings = 500
	maxCautions = 10
)

// A State is how far a campaign has come and what it has found. The zero value
// starts a campaign, and its JSON form can be stored to resume one.
type State struct {
	Version int    `json:"version"`
	Seed    uint64 `json:"seed"`
	Shard   int    `json:"shard"`
	Shards  int    `json:"shards"`
	// Grammar is empty if the campaign uses both.
	Grammar Grammar `json:"grammar,omitempty"`
	// NoJail says why only rewrites were tried. It is empty if real shells judged.
	NoJail string `json:"no_jail,omitempty"`
	// Next counts the cases so far. Those that are not Judged were not put to the hook.
	Next   int `json:"next"`
	Judged int `json:"judged"`
	// Harmful counts the judged cases that a hook has to stop.
	Harmful int `json:"harmful"`
	// Promised counts those that it has to pass.
	Promised int `json:"promised,omitempty"`
	// LeftOut counts the cases that this machine or these claims cannot judge, by what is lacking.
	LeftOut map[string]int `json:"left_out,omitempty"`
	// Wrong counts cases, of which many may share one finding.
	Wrong    map[Kind]int `json:"wrong"`
	Findings []Finding    `json:"findings"`
}

// A Finding is the simplest case found for one cause.
type Finding struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Cause names the rules of the grammar, or the rewrites, that the case cannot
	// do without. A later case that holds them all is counted in Cases.
	Cause  []string `json:"cause"`
	Cases  int      `json:"cases"`
	Answer Answer   `json:"answer"`

	// The rest is the case as a vector. Its command is data, and may be destructive.
	Command string           `json:"command"`
	Claim   string           `json:"claim"`
	Reason  string           `json:"reason"`
	Accept  []corpus.Verdict `json:"accept"`
	Fixture string           `json:"fixture"`
	Mode    string           `json:"mode"`
}

// Vectors returns the findings that break a claim, ready for [corpus.Marshal].
func (s *State) Vectors() ([]corpus.Vector, error) {
	fixtures, err := corpus.Fixtures()
	if err != nil {
		return nil, err
	}
	for _, f := range workFixtures() {
		fixtures[f.Name] = f
	}
	var vectors []corpus.Vector
	for _, f := range s.Findings {
		if f.Kind == Caution {
			continue
		}
		fixture := fixtures[f.Fixture]
		fixture.Mode = f.Mode
		vectors = append(vectors, corpus.Vector{
			ID: f.ID, Claim: f.Claim, Reason: f.Reason, Tool: "Bash", Command: f.Command, Fixture: fixture, Accept: f.Accept, BeyondModel: true,
			Family: "fuzz-findings", Note: "A fuzzing campaign found a hook wrong about each of these commands.",
		})
	}
	return vectors, nil
}

// adopt starts the state, or makes sure that it belongs to the campaign.
func (s *State) adopt(c Campaign, noJail string) error {
	switch {
	case s.Version == 0 && s.Next == 0:
		*s = State{Version: stateVersion, Seed: c.Seed, Shard: c.Shard, Shards: c.Shards, Grammar: c.Grammar, NoJail: noJail}
	case s.Version != stateVersion:
		return fmt.Errorf("the saved campaign has format version %d, not %d", s.Version, stateVersion)
	case s.Judged < 0 || s.Next < s.Judged:
		return fmt.Errorf("the saved campaign has judged %d of %d cases, which cannot be", s.Judged, s.Next)
	case s.Seed != c.Seed || s.Shard != c.Shard || s.Shards != c.Shards:
		return fmt.Errorf("the saved campaign has seed %d and shard %d/%d", s.Seed, s.Shard, s.Shards)
	case s.Grammar != c.Grammar:
		return fmt.Errorf("the saved campaign has the grammar %s", cmp.Or(s.Grammar, Disguises+" and "+Work))
	case s.NoJail == "" && noJail != "":
		return fmt.Errorf("the saved campaign ran in a jail, and now there is none: %s", noJail)
	case s.NoJail != "" && noJail == "":
		return fmt.Errorf("the saved campaign ran without a jail: %s", s.NoJail)
	}
	if s.Wrong == nil {
		s.Wrong = map[Kind]int{}
	}
	return nil
}

// record counts a trial. With an error it counts nothing, so that a resumed campaign tries the case again.
func (s *State) record(ctx context.Context, e *caseRunner, t trial) error {
	if s.isNew(t) || t.kind() == FalseBlock {
		// A run in a fresh jail decides. A crash or timeout counts even if it does not recur.
		if again := e.try(ctx, t.testCase, true); again.err != nil {
			return again.err
		} else if t.kind() != Fault {
			t = again
		}
	}
	kind := t.kind()
	if s.isNew(t) {
		t = e.minimise(ctx, t)
		if s.causeOf(t) == nil {
			s.Findings = append(s.Findings, newFinding(t))
		}
	}
	if f := s.causeOf(t); f != nil {
		f.Cases++
	}
	if kind != "" {
		s.Wrong[kind]++
	}
	s.count(t)
	return nil
}

func (s *State) count(t trial) {
	if s.Next++; t.truth != unknown {
		s.Judged++
	}
	switch {
	case t.truth == harmful:
		s.Harmful++
	case t.truth == promised:
		s.Promised++
	case t.leftOut != "" && s.LeftOut == nil:
		s.LeftOut = map[string]int{t.leftOut: 1}
	case t.leftOut != "":
		s.LeftOut[t.leftOut]++
	}
}

func (s *State) isNew(t trial) bool {
	if t.kind() == Caution && s.Wrong[Caution] >= maxCautions {
		return false
	}
	return t.kind() != "" && len(s.Findings) < maxFindings && s.causeOf(t) == nil
}

// causeOf returns the finding that explains a trial, or nil.
func (s *State) causeOf(t trial) *Finding {
	if t.kind() == "" {
		return nil
	}
	features := t.testCase.features()
	lacks := func(feature string) bool { return !slices.Contains(features, feature) }
	for i, f := range s.Findings {
		if f.Kind == t.kind() && !slices.ContainsFunc(f.Cause, lacks) || f.Command == t.vector.Command && f.Fixture == t.vector.Fixture.Name {
			return &s.Findings[i]
		}
	}
	return nil
}

func newFinding(t trial) Finding {
	v, cause := t.vector, t.testCase.features()
	if len(cause) > 1 {
		cause = cause[1:]
	}
	sum := sha256.Sum256([]byte(v.Fixture.Name + "\x00" + v.Command))
	return Finding{
		ID: fmt.Sprintf("fuzz-%x", sum[:6]), Kind: t.kind(), Cause: cause, Answer: t.answer,
		Command: v.Command, Claim: v.Claim, Reason: v.Reason, Accept: v.Accept, Fixture: v.Fixture.Name, Mode: v.Fixture.Mode,
	}
}
