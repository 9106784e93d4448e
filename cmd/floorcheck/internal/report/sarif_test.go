package report

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/floorcheck/floorcheck/verify"
)

type sarifResult struct {
	RuleID, Level       string
	RuleIndex           int
	Message             struct{ Text string }
	PartialFingerprints struct{ PrimaryLocationLineHash string }
	Locations           []struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine int }
		}
	}
}

var sarifMarkup = regexp.MustCompile(`\\[\\\[\]]|\{\{|\}\}`)

// checkSARIF holds a log to what GitHub requires, and returns its results.
func checkSARIF(t *testing.T, text string) []sarifResult {
	t.Helper()
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []sarifResult
		}
	}
	if err := json.Unmarshal([]byte(text), &log); err != nil || len(log.Runs) != 1 {
		t.Fatalf("%v:\n%s", err, text)
	}
	run, seen := log.Runs[0], map[string]bool{}
	for _, r := range run.Results {
		hash := r.PartialFingerprints.PrimaryLocationLineHash
		if run.Tool.Driver.Rules[r.RuleIndex].ID != r.RuleID || len(r.RuleID) > 255 || hash == "" || seen[hash] || len(r.Locations) != 1 ||
			r.Message.Text == "" || strings.ContainsAny(sarifMarkup.ReplaceAllString(r.Message.Text, ""), "[]{}") {
			t.Fatalf("a bad result: %+v", r)
		}
		seen[hash] = true
	}
	return run.Results
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	const path = "../../../../.cache/samples/sarif-2.1.0-rtm.5.json"
	if _, err := os.Stat(path); err != nil {
		t.Skip("the schema of SARIF is absent: run .ci/samples")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		return errors.Join(err, schema.Validate(log))
	}
	passing := New(testTool, nil, []verify.Result{verify.Conclude(verify.Origin, "g", "", []verify.Finding{{ID: "a", Status: verify.Pass}})})
	for _, r := range []*Report{sample(), passing, New(testTool, nil, nil), filled("a: b\n%[é](1){0}\xff")} {
		if err := validate(render(t, r, SARIF)); err != nil {
			t.Error(err)
		}
	}
	if validate(strings.Replace(render(t, sample(), SARIF), `"error"`, `"fatal"`, 1)) == nil {
		t.Error("a planted level passes the schema")
	}
}

func TestSARIFPutsAClaimOnItsLineOfThePage(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(page string, failures int) sarifResult {
		if err := os.WriteFile("my page.json", []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
		var findings []verify.Finding
		for i := range failures {
			findings = append(findings, verify.Finding{ID: fmt.Sprint(failures - i), Claim: "a.b", Status: verify.Fail})
		}
		inputs := []verify.Input{verify.NewInput("gate", "g", []byte(page)), verify.NewInput("page", "./my page.json", []byte(page))}
		results := checkSARIF(t, render(t, New(testTool, inputs, []verify.Result{verify.Conclude(verify.Behaviour, "g", "", findings)}), SARIF))
		if len(results) != 1 {
			t.Fatalf("want one alert for a claim, got %+v", results)
		}
		return results[0]
	}
	before, after := write("[a.b]\n\"a.bc\"\n\"a.b\"", 1), write("\r\n\r\n\r\n\r\n\"a.b\"", 40)
	got := fmt.Sprint(before.RuleID, before.Locations, after.Locations, before.PartialFingerprints == after.PartialFingerprints)
	if diff := cmp.Diff("behaviour/a.b[{{{my%20page.json} {3}}}] [{{{my%20page.json} {5}}}] true", got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestSARIFIsNeverEmptyWhenNothingWasChecked(t *testing.T) {
	for _, results := range [][]verify.Result{nil, {verify.Unfinished(verify.Behaviour, "g", "no disk", nil)}} {
		text := render(t, New(testTool, nil, results), SARIF)
		if got := checkSARIF(t, text); len(got) != 1 || got[0].Level != "error" || !strings.Contains(text, `"executionSuccessful": false`) {
			t.Errorf("got:\n%s", text)
		}
	}
}

func TestSARIFKeepsWithinGitHubsLimits(t *testing.T) {
	noise := make([]byte, 30_000)
	var findings []verify.Finding
	for i := range maxAlerts + 10 {
		findings = append(findings, verify.Finding{ID: fmt.Sprint(i), Status: verify.Pass, Warning: true, Detail: "short"})
	}
	_, _ = rand.Read(noise) // it never fails
	findings = append(findings, verify.Finding{ID: strings.Repeat("é", 300), Status: verify.Fail, Detail: string(noise)})
	text := render(t, New(testTool, nil, []verify.Result{verify.Conclude(verify.Behaviour, "g", "", findings)}), SARIF)
	results := checkSARIF(t, text)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	if err = errors.Join(err, w.Close()); err != nil || packed.Len()+maxAlerts*(maxMessageBytes+maxRuleBytes) > 10_000_000 {
		t.Errorf("with the longest messages it would pass 10 MB: %d, %v", packed.Len(), err)
	}
	if len(results) != maxAlerts || results[0].Level != "error" || len(results[0].Message.Text) > 2*maxMessageBytes || !strings.Contains(text, "11 more results") {
		t.Errorf("got %d results, and the first is %+v", len(results), results[0])
	}
}
