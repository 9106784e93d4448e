package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReport(t *testing.T) {
	var out strings.Builder
	got, err := report(strings.NewReader(`
{"Action":"output","Package":"a","Test":"TestQuiet","Output":"noise\n"}
{"Action":"pass","Package":"a","Test":"TestQuiet"}
{"Action":"output","Package":"a","Test":"TestTool","Output":"    no zsh\n"}
{"Action":"output","Package":"a","Test":"TestTool","Output":"--- SKIP: TestTool\n"}
{"Action":"skip","Package":"a","Test":"TestTool"}
{"Action":"output","Package":"a","Test":"TestBad","Output":"wrong\n"}
{"Action":"fail","Package":"a","Test":"TestBad"}
{"Action":"output","Package":"a","Test":"TestHung","Output":"timed out\n"}
{"Action":"output","Package":"a","Output":"FAIL a\n"}
{"Action":"fail","Package":"a"}`), &out)
	want := tally{1, 1, []string{"skipped TestTool: no zsh\n"}}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(want)); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	if want := "wrong\ntimed out\nFAIL a\n"; out.String() != want {
		t.Errorf("printed %q, want %q", out.String(), want)
	}
}
