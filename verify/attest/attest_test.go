package attest

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/verify"
)

var pageInput = verify.NewInput("page", "page.json", []byte("a page"))

// wholeRun is a check that held. Its results are constants and behaviour, and its last input is the corpus.
func wholeRun() Run {
	return Run{
		Conditions: Conditions{Command: "check", Version: "v1.0.0", Platform: "darwin/arm64", Harness: "claude"},
		Checker:    verify.NewInput("", "", []byte("floorcheck")).Digest,
		Inputs:     []verify.Input{verify.NewInput("gate", "bin/gate", []byte("a gate")), pageInput, verify.NewInput("corpus", "built in", nil)},
		Results: []verify.Result{
			verify.Conclude(verify.Constants, "bin/gate", "", []verify.Finding{{ID: "fingerprint", Status: verify.Pass}}),
			verify.Conclude(verify.Behaviour, "bin/gate", "", []verify.Finding{
				{ID: "1", Claim: "a.one", Status: verify.Pass, Command: "a secret edge"},
				{ID: "2", Claim: "a.one", Status: verify.Pass},
				{ID: "3", Claim: "a.terminal", Status: verify.NotChecked},
			}),
		},
	}
}

func TestTheStatementOfAWholeCheck(t *testing.T) {
	r := wholeRun()
	text, err := Write(r)
	if err != nil {
		t.Fatal(err)
	}
	digest := func(d string) string { return `"digest":{"sha256":"` + strings.TrimPrefix(d, "sha256:") + `"}` }
	want := `{"_type":"https://in-toto.io/Statement/v1","subject":[{"name":"gate",` + digest(r.Inputs[0].Digest) + `}],
		"predicateType":"https://in-toto.io/attestation/test-result/v0.1","predicate":{"result":"PASSED",
		"passedTests":["behaviour","claim/a.one","constants"],"configuration":[
		{"name":"page",` + digest(pageInput.Digest) + `},{"name":"corpus",` + digest(r.Inputs[2].Digest) + `},
		{"name":"floorcheck",` + digest(r.Checker) + `,"annotations":{"command":"check","version":"v1.0.0",
		"platform":"darwin/arm64","harness":"claude","scope":"whole","unobserved":["claim/a.terminal"]}}]}}`
	var wanted, got any
	if err := errors.Join(json.Unmarshal([]byte(want), &wanted), json.Unmarshal(text, &got)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestOnlyAWholeCheckIsAPass(t *testing.T) {
	for _, c := range []struct {
		name, result, refusal string
		change                func(*Run)
	}{
		{"whole", passed, "", func(*Run) {}},
		{"a known failure", warned, "", func(r *Run) { r.Results[1].Findings[1].Status, r.Results[1].Findings[1].Known = verify.Fail, true }},
		{"a failure", failed, "FAILED: claim/a.one", func(r *Run) { r.Results[1].Findings[1].Status = verify.Fail }},
		{"drift", failed, "FAILED: constants", func(r *Run) { r.Results[0].Findings[0].Status = verify.Fail }},
		{"static", warned, "it is static", func(r *Run) { r.Inputs, r.Results[1] = r.Inputs[:2], verify.Skipped(verify.Behaviour, "bin/gate", "") }},
		{"resting on an attestation", warned, "it is static", func(r *Run) { r.Inputs = r.Inputs[:2] }},
		{"a sample", warned, "only a sample", func(r *Run) { r.Results[1].Sample = true }},
		{"some hook", warned, "only a sample or a part", func(r *Run) { r.Results[1].Subject = "python3 other.py" }},
		{"the corpus alone", warned, "'floorcheck corpus'", func(r *Run) { r.Command = "corpus" }},
		{"incomplete", failed, "could not be finished", func(r *Run) { r.Results[1].Incomplete = true }},
		{"another page", passed, "another page", func(r *Run) { r.Inputs[1] = verify.NewInput("page", "page.json", nil) }},
	} {
		r := wholeRun()
		c.change(&r)
		text, err := Write(r)
		if err != nil || !strings.Contains(string(text), `"result":"`+c.result+`"`) {
			t.Fatalf("%s: want %s, got %v: %s", c.name, c.result, err, text)
		}
		s, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if err := s.WholePass(pageInput.Digest); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.refusal)
		}
	}
	if _, err := Write(Run{Inputs: []verify.Input{{Role: "hook", Name: "true"}}}); !errors.Is(err, ErrNoSubject) {
		t.Errorf("a run with no gate: %v", err)
	}
}

func statement(kind, predicate string) []byte {
	return []byte(`{"_type":"https://in-toto.io/Statement/v1","later":1,"predicateType":"` + kind + `","predicate":` + predicate + `}`)
}

func TestOtherToolsStatements(t *testing.T) {
	const summary = "https://slsa.dev/verification_summary/v1"
	for _, c := range []struct{ kind, predicate, want string }{
		{TestResult, `{"result":"PASSED","later":1}`, "holds"},
		{TestResult, `{"result":"FAILED"}`, "fails"},
		{TestResult, `{"result":"PASSED","failedTests":["one"]}`, "fails"},
		{TestResult, `{"result":"FAILED","failedTests":["scope/incomplete"]}`, "fails"},
		{TestResult, `{"result":"passed"}`, "error"},
		{TestResult, `{"result":"FAILED","result":"PASSED"}`, "error"},
		{TestResult, `{"result":"PASSED","failedTests":"one"}`, "error"},
		{TestResult, `null`, "error"},
		{summary, `{"verificationResult":"PASSED"}`, "holds"},
		{summary, `{"verificationResult":"FAILED"}`, "fails"},
		{"https://spdx.dev/Document", `{}`, "unknown"},
	} {
		s, err := Parse(statement(c.kind, c.predicate))
		got := "holds"
		switch {
		case err != nil:
			got = "error"
		case s.Failure != nil:
			got = "fails"
		case !s.Understood:
			got = "unknown"
		}
		if got != c.want || s.WholePass("") == nil {
			t.Errorf("%s: got %s (%v), want %s and no whole pass", c.predicate, got, err, c.want)
		}
	}
}

func TestTheSourceOfProvenance(t *testing.T) {
	const (
		v1, repo   = "https://slsa.dev/provenance/v1", "https://github.com/acme/gate"
		dependency = `{"uri":"git+` + repo + `.git@refs/tags/v1@x","digest":{"gitCommit":"abc"}}`
	)
	for _, c := range []struct {
		kind, predicate string
		want            Source
	}{
		{v1, `{"buildDefinition":{"resolvedDependencies":[` + dependency + `]}}`, Source{repo, "refs/tags/v1@x", "abc"}},
		{v1, `{"buildDefinition":{"resolvedDependencies":[{"uri":"pkg:golang/x"},` + dependency + `]}}`, Source{}},
		{v1, `{"buildDefinition":{"externalParameters":{"workflow":{"repository":"` + repo + `-fork","ref":"refs/heads/main"}},
			"resolvedDependencies":[` + dependency + `]}}`, Source{repo + "-fork", "refs/heads/main", ""}},
		{v1, `{"buildDefinition":7}`, Source{}},
		{"https://slsa.dev/provenance/v0.2", `{"invocation":{"configSource":{"uri":"git+` + repo + `@refs/tags/v1","digest":{"sha1":"abc"}}}}`, Source{repo, "refs/tags/v1", "abc"}},
	} {
		if s, err := Parse(statement(c.kind, c.predicate)); err != nil || s.Source != c.want {
			t.Errorf("%s: got %+v, %v", c.predicate, s.Source, err)
		}
	}
}
