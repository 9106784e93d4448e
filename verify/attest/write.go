// Package attest writes the outcome of a check as an in-toto statement, and reads
// what a statement says about a file.
//
// Call [Write] after a check, and have cosign or GitHub sign its output. To rely on a
// statement, verify its bundle with package signature first, then call [Parse] and
// [Statement.WholePass]. Nothing here signs, or looks at a signature.
package attest

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	testresult "github.com/in-toto/attestation/go/predicates/test_result/v0"
	intoto "github.com/in-toto/attestation/go/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/floorcheck/floorcheck/verify"
)

// TestResult is the predicate type of the statements that [Write] makes.
const TestResult = "https://in-toto.io/attestation/test-result/v0.1"

// The results that in-toto defines.
const (
	passed = "PASSED"
	warned = "WARNED"
	failed = "FAILED"
)

// A Scope says how much of the check a statement rests on.
type Scope string

// The scopes. Only a whole run is ever written as PASSED.
const (
	Whole      Scope = "whole"      // the gate was run, and held to all of its page
	Static     Scope = "static"     // the gate was not run
	Partial    Scope = "partial"    // a sample, a run of some hook command, or a command other than check
	Incomplete Scope = "incomplete" // something that was asked for could not be finished
)

// The names in a statement's configuration. The page, corpus and contracts have their roles' names.
const (
	namePage    = "page"
	nameCorpus  = "corpus"
	nameChecker = "floorcheck"
)

// Conditions say how a check was made. They are the annotations of floorcheck in the configuration.
type Conditions struct {
	Command  string `json:"command"` // "check", "corpus" and so on
	Version  string `json:"version"`
	Platform string `json:"platform"`          // such as darwin/arm64
	Harness  string `json:"harness,omitempty"` // the agent that was played
	// Env holds the names, never the values, of what was added to the gate's environment.
	Env []string `json:"env,omitempty"`

	// [Write] fills in the rest.
	Scope Scope `json:"scope"`
	// KnownFailures counts the tests that fail as the page admits.
	KnownFailures int `json:"knownFailures,omitempty"`
	// Unobserved lists the claims of which no test could be checked there.
	Unobserved []string `json:"unobserved,omitempty"`
}

// A Run is one finished command of floorcheck.
type Run struct {
	Conditions
	// Checker is the digest of the floorcheck program, as "sha256:<hex>".
	Checker string
	Inputs  []verify.Input
	Results []verify.Result
}

// ErrNoSubject means that a run was not about the bytes of one gate.
var ErrNoSubject = errors.New("an in-toto statement is about one gate's file, and this run has none")

// Write returns the statement of a run, in JSON. It names claims, and holds no command and no edge.
func Write(r Run) ([]byte, error) {
	gate := slices.IndexFunc(r.Inputs, func(in verify.Input) bool { return in.Role == "gate" || in.Role == "edges" })
	if gate < 0 {
		return nil, ErrNoSubject
	}
	tests := testsOf(r.Results)
	r.Scope, r.Unobserved = r.scope(r.Inputs[gate].Name), tests.named(unobserved)
	for _, result := range r.Results {
		r.KnownFailures += verify.Count(result.Findings).Known
	}
	predicate := r.predicate(tests)
	var err error
	if predicate.Configuration, err = r.configuration(); err != nil {
		return nil, err
	}
	text, err := protojson.Marshal(predicate)
	if err != nil {
		return nil, err
	}
	statement := &intoto.Statement{
		Type:          intoto.StatementTypeUri,
		Subject:       []*intoto.ResourceDescriptor{descriptor(filepath.Base(r.Inputs[gate].Name), r.Inputs[gate].Digest)},
		PredicateType: TestResult,
		Predicate:     new(structpb.Struct),
	}
	if err := cmp.Or(protojson.Unmarshal(text, statement.Predicate), statement.Validate()); err != nil {
		return nil, err
	}
	if text, err = protojson.Marshal(statement); err != nil {
		return nil, err
	}
	return json.Marshal(json.RawMessage(text)) // protojson varies its spaces on purpose
}

// scope looks at what was run, so a pass that itself rests on an attestation is static.
func (r Run) scope(gate string) Scope {
	switch {
	case verify.ExitCode(r.Results) == verify.ExitUnchecked || slices.ContainsFunc(r.Results, func(r verify.Result) bool { return r.Incomplete }):
		return Incomplete
	case r.Command != "check":
		return Partial
	case !slices.ContainsFunc(r.Inputs, func(in verify.Input) bool { return in.Role == nameCorpus }):
		return Static
	case !r.answers(verify.Constants, gate) || !r.answers(verify.Behaviour, gate):
		return Partial
	}
	return Whole
}

// answers reports whether a question was answered in full about the gate's own bytes, and not about some hook command.
func (r Run) answers(kind verify.Kind, gate string) bool {
	return slices.ContainsFunc(r.Results, func(r verify.Result) bool {
		return r.Kind == kind && r.Subject == gate && r.Status != verify.NotChecked && !r.Sample
	})
}

// predicate puts a scope that is not whole among the tests too, where any reader of in-toto sees it.
func (r Run) predicate(tests testOutcomes) *testresult.TestResult {
	p := &testresult.TestResult{Result: passed, PassedTests: tests.named(held), WarnedTests: tests.named(heldWithWarning), FailedTests: tests.named(broken)}
	switch r.Scope {
	case Whole:
	case Incomplete:
		p.FailedTests = append(p.FailedTests, scopeTest(r.Scope))
	default:
		p.WarnedTests = append(p.WarnedTests, scopeTest(r.Scope))
	}
	if len(p.FailedTests) > 0 {
		p.Result = failed
	} else if len(p.WarnedTests) > 0 {
		p.Result = warned
	}
	return p
}

func scopeTest(s Scope) string { return "scope/" + string(s) }

func (r Run) configuration() (list []*intoto.ResourceDescriptor, err error) {
	for _, in := range r.Inputs {
		if slices.Contains([]string{namePage, nameCorpus, "contracts", "baseline", "old"}, in.Role) && in.Digest != "" {
			list = append(list, descriptor(in.Role, in.Digest))
		}
	}
	checker := descriptor(nameChecker, r.Checker)
	checker.Annotations = new(structpb.Struct)
	text, _ := json.Marshal(r.Conditions) // strings always encode
	return append(list, checker), cmp.Or(protojson.Unmarshal(text, checker.Annotations), checker.Validate())
}

func descriptor(name, digest string) *intoto.ResourceDescriptor {
	return &intoto.ResourceDescriptor{Name: strings.ToValidUTF8(name, "?"), Digest: map[string]string{"sha256": strings.TrimPrefix(digest, "sha256:")}}
}

// An outcome is what became of one named test. Of two findings under one name, the later constant counts.
type outcome int

const (
	unobserved outcome = iota + 1
	held
	heldWithWarning
	broken
)

// testOutcomes has a name for each result, such as "constants", and for each claim, such as "claim/mkfs.programs".
type testOutcomes map[string]outcome

func testsOf(results []verify.Result) testOutcomes {
	tests := testOutcomes{}
	note := func(name string, o outcome) { tests[name] = max(tests[name], o) }
	for _, r := range results {
		if r.Status != verify.NotChecked {
			note(string(r.Kind), outcomeOf(verify.Finding{Status: r.Status}))
		}
		for _, f := range r.Findings {
			if f.Claim != "" {
				note("claim/"+f.Claim, outcomeOf(f))
			} else if f.Status == verify.Fail {
				note(string(r.Kind), outcomeOf(f))
			}
		}
	}
	return tests
}

func outcomeOf(f verify.Finding) outcome {
	switch {
	case f.Status == verify.Fail && f.Known:
		return heldWithWarning
	case f.Status == verify.Fail:
		return broken
	case f.Status != verify.Pass:
		return unobserved
	case f.Warning:
		return heldWithWarning
	}
	return held
}

func (t testOutcomes) named(o outcome) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(name string) bool { return t[name] != o })
}
