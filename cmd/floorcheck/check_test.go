//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
)

const (
	toyEdges = "testdata/toygate/edges.json"
	toyPage  = "testdata/toygate/page.json"
)

// An invocation is a finished run of floorcheck.
type invocation struct {
	t              *testing.T
	args           []string
	code           int
	stdout, stderr string
}

func invokeWith(ctx context.Context, t *testing.T, stdin string, args ...string) invocation {
	var stdout, stderr strings.Builder
	code := run(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return invocation{t, args, code, stdout.String(), stderr.String()}
}

func invoke(t *testing.T, args ...string) invocation { return invokeWith(t.Context(), t, "", args...) }

// exits asserts the exit code, and that each text is on one of the streams.
func (i invocation) exits(code int, texts ...string) invocation {
	i.t.Helper()
	output := i.stdout + i.stderr
	if i.code != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(output, text) }) {
		i.t.Fatalf("%q: exit code %d, want %d and %q in:\n%.4000s", i.args, i.code, code, texts, output)
	}
	return i
}

func (i invocation) results() []verify.Result {
	i.t.Helper()
	r, err := report.Read(strings.NewReader(i.stdout))
	if err != nil {
		i.t.Fatalf("%q: %v\n%s", i.args, err, i.stderr)
	}
	return r.Results
}

// statuses gives the five results of a check in order, as one line.
func (i invocation) statuses() string {
	var statuses []string
	for _, r := range i.results() {
		statuses = append(statuses, string(r.Status))
	}
	return strings.Join(statuses, ", ")
}

func (i invocation) findings(status verify.Status) (found []verify.Finding) {
	for _, r := range i.results() {
		for _, f := range r.Findings {
			if f.Status == status {
				found = append(found, f)
			}
		}
	}
	return found
}

func findingIDs(findings []verify.Finding) (ids []string) {
	for _, f := range findings {
		ids = append(ids, strings.TrimPrefix(f.ID, "boundary."))
	}
	return ids
}

var toyGateBytes []byte

func toyGate(t *testing.T) string {
	t.Helper()
	if toyGateBytes == nil {
		path := filepath.Join(t.TempDir(), "built")
		if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./testdata/toygate").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		toyGateBytes = contentsOf(t, path)
	}
	return saveAs(t, "floorgate", toyGateBytes)
}

func contentsOf(t *testing.T, path string) []byte {
	t.Helper()
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

// saveAs writes an executable file into a new folder.
func saveAs(t *testing.T, name string, contents []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, contents, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkToy(t *testing.T, args ...string) invocation {
	return invoke(t, append([]string{"check", "--page", toyPage, "--format", "json", "--timeout", "2m"}, args...)...)
}

func TestCheckRunsACopyAndShowsFiveResults(t *testing.T) {
	gate, marker := toyGate(t), filepath.Join(t.TempDir(), "marker")
	checked := checkToy(t, "--gate", gate, "--env", "MARKER="+marker).exits(2, fmt.Sprintf("sha256:%x", sha256.Sum256(toyGateBytes)))
	if diff := cmp.Diff("not checked, pass, not checked, not checked, not checked", checked.statuses()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if tally := verify.Count(checked.results()[2].Findings); tally.Passed == 0 || tally.Failed > 0 {
		t.Errorf("the boundary probes: %+v", tally)
	}
	gaps := findingIDs(checked.findings(verify.NotChecked))
	for _, want := range []string{"receipts", "mkfs", "mkfs.programs", "toy.untested"} {
		if !slices.Contains(gaps, want) {
			t.Errorf("%s is not among what was not checked: %q", want, gaps)
		}
	}
	ran := string(contentsOf(t, marker))
	if _, err := os.Stat(ran); ran == gate || err == nil {
		t.Errorf("ran %s, which should be a copy, and be gone", ran)
	}
}

func TestStaticCheckRunsNothing(t *testing.T) {
	marker := filepath.Join(t.TempDir(), "marker")
	for _, args := range [][]string{{"--static", "--gate", toyGate(t)}, {"--edges", toyEdges}} {
		got := checkToy(t, append(args, "--env", "MARKER="+marker)...).exits(0).statuses()
		if _, err := os.Stat(marker); err == nil || got != "not checked, pass, not checked, not checked, not checked" {
			t.Errorf("%q: results %s; marker: %v", args, got, err)
		}
	}
}

func TestRightConstantsWithOtherBehaviourFail(t *testing.T) {
	gate := toyGate(t)
	for fault, want := range map[string][]string{
		"larger":     {"size.over", "size.over_multibyte"},
		"smaller":    {"size.at"},
		"characters": {"size.over_multibyte"},
		"deeper":     {"depth.over"},
		"shallower":  {"depth.at"},
		"forgetful":  {"safe_root_prefixes.1.inside", "safe_root_exact.1.inside"},
		"prefix":     {"safe_root_prefixes.0.lookalike", "safe_root_prefixes.1.lookalike", "safe_root_exact.0.lookalike", "safe_root_exact.1.lookalike"},
		"unresolved": {"safe_root_prefixes.0.escape", "safe_root_prefixes.1.escape", "safe_root_exact.0.escape", "safe_root_exact.1.escape"},
	} {
		checked := checkToy(t, "--gate", gate, "--env", "FAULT="+fault).exits(1)
		failed := checked.findings(verify.Fail)
		if diff := cmp.Diff(want, findingIDs(failed)); diff != "" || !strings.HasPrefix(checked.statuses(), "not checked, pass, fail") {
			t.Fatalf("%s: results %s; failed (-want +got)\n%s", fault, checked.statuses(), diff)
		}
		if strings.Contains(checked.stdout, "/toy/") {
			t.Errorf("%s: the report prints a safe root", fault)
		}
		again := strings.NewReplacer(`"FAULT=$FAULT"`, "FAULT="+fault).Replace(failed[0].Reproduce)
		invoke(t, strings.Fields(again)[1:]...).exits(1, want[0], "0 of 1 tests hold")
	}
}

func TestRealPanicIsACrash(t *testing.T) {
	checked := checkToy(t, "--gate", toyGate(t), "--env", "FAULT=panic").exits(1)
	for _, f := range checked.results()[2].Findings {
		if f.Group == verify.GroupBoundary && (f.Status != verify.Fail || f.Got != "crash") {
			t.Errorf("%s: %s, got %s", f.ID, f.Status, f.Got)
		}
	}
}

func TestDriftFailsInEveryFormat(t *testing.T) {
	toyGate(t)
	gate := saveAs(t, "drifted", bytes.Replace(toyGateBytes, []byte(`"reparse_depth": 3`), []byte(`"reparse_depth": 4`), 1))
	fingerprint := strings.TrimSpace(invoke(t, "--print-fingerprint", "--gate", gate).exits(0).stdout)
	for _, format := range []string{"text", "json", "junit", "markdown", "html"} {
		invoke(t, "check", "--static", "--gate", gate, "--page", toyPage, "--format", format).exits(1, strings.TrimPrefix(fingerprint, "sha256:"))
	}
}

func TestFingerprintIsTheDigestOfTheEdges(t *testing.T) {
	gate := toyGate(t)
	canonical := invoke(t, "canon", toyEdges).exits(0).stdout
	fingerprint := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(canonical)))
	if !bytes.Contains(contentsOf(t, toyPage), []byte(fingerprint)) {
		t.Errorf("%s is not the fingerprint that Python gave for the page", fingerprint)
	}
	for _, source := range [][]string{{"--gate", gate}, {"--edges", toyEdges}} {
		got := []string{
			invoke(t, append(source, "--print-fingerprint")...).exits(0, source[1]).stdout,
			invoke(t, append([]string{"edges"}, source...)...).exits(0, source[1]).stdout,
		}
		if diff := cmp.Diff([]string{fingerprint + "\n", canonical}, got); diff != "" {
			t.Errorf("%s (-want +got)\n%s", source[0], diff)
		}
	}
	if got := invokeWith(t.Context(), t, "\ufeff{\"b\": 1e2,\r\n\"a\": 1}", "canon").exits(0).stdout; got != `{"a":1,"b":100.0}` {
		t.Errorf("canon printed %q", got)
	}
}

func TestDefaultSources(t *testing.T) {
	gate := toyGate(t)
	inCheckout := saveAs(t, "cmd/floorgate/internal/edges/edges.json", contentsOf(t, toyEdges))
	t.Setenv("PATH", filepath.Dir(gate))
	t.Chdir(filepath.Dir(inCheckout))
	invoke(t, "--print-fingerprint").exits(0, "source: edges ", "edges.json")
	t.Chdir(t.TempDir())
	invoke(t, "--print-fingerprint").exits(0, "source: gate "+gate)
	t.Setenv("PATH", t.TempDir())
	invoke(t, "--print-fingerprint").exits(2, "there is no floorgate")
}

func TestWhatCannotBeCheckedExitsTwo(t *testing.T) {
	gate := toyGate(t)
	for want, args := range map[string][]string{
		"no such file":           {"check", "--gate", gate + ".missing"},
		"it is a folder":         {"check", "--gate", filepath.Dir(gate)},
		"truncated":              {"check", "--gate", saveAs(t, "cut", toyGateBytes[:len(toyGateBytes)-100])},
		"no edges":               {"check", "--gate", saveAs(t, "script", []byte("#!/bin/sh\n"))},
		"carries no edges":       {"check", "--gate", "/bin/sh"},
		"the path is empty":      {"check", "--gate", ""},
		"only once":              {"check", "--gate", gate, "--gate", gate},
		"not both":               {"check", "--gate", gate, "--edges", toyEdges},
		"not an edges document":  {"check", "--edges", toyPage},
		"not a valid claims":     {"check", "--edges", toyEdges, "--page", toyEdges},
		"the limit of 4 MiB":     {"edges", "--edges", "/dev/zero"},
		"name a gate with":       {"check", gate},
		"unknown harness":        {"check", "--gate", gate, "--harness", "clod"},
		"no place for fixtures":  {"check", "--gate", gate, "--page", toyPage, "--scratch", "/tmp"},
		"line 1, column 1":       {"canon"},
		`missing\x1b[2J: no`:     {"canon", "missing\x1b[2J"},
		"nothing was checked":    {},
		`unknown command "chek"`: {"chek"},
	} {
		invoke(t, args...).exits(2, want)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		invoke(t, cmd.Name(), "--help").exits(0, "Examples:\n  floorcheck ")
	}
	invoke(t, "--version").exits(0, "floorcheck "+toolVersion())
}
