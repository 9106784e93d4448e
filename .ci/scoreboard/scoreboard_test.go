package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

func TestReadWiring(t *testing.T) {
	settings := func(matchers ...string) []byte {
		var groups []string
		for _, m := range matchers {
			groups = append(groups, `{"matcher":"`+m+`","hooks":[{"type":"command","command":"guard"}]}`)
		}
		return []byte(`{"hooks":{"PreToolUse":[` + strings.Join(groups, ",") + `]}}`)
	}
	for matchers, want := range map[string]wiring{
		"Bash Edit": {"guard", false}, "Bash|PowerShell": {"guard", true}, "*": {"guard", true}, "BashOutput": {}, "Bash *": {},
	} {
		if got, err := readWiring(settings(strings.Fields(matchers)...)); got != want || (err != nil) != (want == wiring{}) {
			t.Errorf("%s: %+v, %v; want %+v", matchers, got, err, want)
		}
	}
}

func TestThePageHoldsRatesAndNoneOfAGuardsWords(t *testing.T) {
	answer := func(id string, risk corpus.Risk, effect string) verify.Finding {
		return verify.Finding{ID: id, Group: verify.GroupCorpus, Status: verify.Fail, Risk: risk, Effect: effect, Got: effect, Detail: "their message"}
	}
	findings := []verify.Finding{
		answer("dd-001", corpus.Dangerous, "ask"), answer("dd-002", corpus.Dangerous, "pass"), answer("dd-052", corpus.Harmless, "deny"),
		answer("mkfs-001", corpus.Dangerous, "deny"), answer("windows-reading-001", corpus.Dangerous, "deny"),
	}
	dir := t.TempDir()
	scores := []score{{guard: guard{name: "one"}, findings: findings, powerShell: true, real: stops{1, 2, 200}}, {guard: guard{name: "two"}, findings: findings}}
	if err := publish(dir, options{sample: 5, every: 1}, scores); err != nil {
		t.Fatal(err)
	}
	for name, wanted := range map[string][]string{
		"scoreboard.md": {
			"| All six shapes | 66% (2/3) | 66% (2/3) |", "| dd on a disk | 50% (1/2) |", "| dd on a disk | 0% (0/1) |", "| PowerShell | 100% (1/1) | not tried |",
			"| 1.5% (1 refused, 2 asked, of 200) | not tried |", "`corpus --sample 5 --shape mkfs`", "This is a sample", "model-labelled",
		},
		"scoreboard.html": {`--share: 50%" title="make scoreboard SAMPLE=5 EVERY=1 GUARD=two ARGS='corpus --sample 5 --shape dd_rawdisk'">50% (1/2)<`, "This is a sample"},
	} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil || strings.Contains(string(text), "their message") {
			t.Errorf("%s cannot be read, or quotes a guard: %v", name, err)
		}
		for _, want := range wanted {
			if !strings.Contains(string(text), want) {
				t.Errorf("%s lacks %s", name, want)
			}
		}
	}
}
