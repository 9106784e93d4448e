package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
)

func TestOneBrokenRuleGivesAShortReport(t *testing.T) {
	var findings []verify.Finding
	for i := range 40 * 50 {
		f := verify.Finding{ID: fmt.Sprint(i), Claim: fmt.Sprint("a.claim", i%40), Status: verify.Fail, Failure: verify.Miss, Command: "one\ntwo", Reproduce: "again"}
		if i == 40*49 {
			f.Failure = verify.FalseBlock
		}
		findings = append(findings, f)
	}
	var out strings.Builder
	if err := New(Tool{Name: "floorcheck"}, nil, []verify.Result{verify.Conclude(verify.Behaviour, "g", "", findings)}).Write(&out, Text); err != nil {
		t.Fatal(err)
	}
	text := out.String()
	if lines, examples := strings.Count(text, "\n"), strings.Count(text, "  [a.claim"); lines > 300 || examples != 40*3 {
		t.Errorf("%d lines and %d examples", lines, examples)
	}
	for _, want := range []string{"FALSE BLOCK  1960  [a.claim0]\n", "MISS  9  [a.claim9]  one …\n", "1880 more failures are left out"} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}
