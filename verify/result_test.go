package verify

import (
	"encoding/json"
	"testing"
)

func withStatuses(statuses ...Status) []Finding {
	var findings []Finding
	for _, s := range statuses {
		findings = append(findings, Finding{Status: s})
	}
	return findings
}

func TestExitCode(t *testing.T) {
	conclude := func(s ...Status) Result { return Conclude(Behaviour, "", "", withStatuses(s...)) }
	unfinished := func(s ...Status) Result { return Unfinished(Behaviour, "", "", withStatuses(s...)) }
	skipped := Skipped(Origin, "", "")
	tests := map[string]struct {
		results []Result
		want    int
	}{
		"no results":                   {nil, 2},
		"an empty run":                 {[]Result{conclude()}, 2},
		"only skipped":                 {[]Result{skipped}, 2},
		"a pass beside a skip":         {[]Result{conclude(Pass), skipped}, 0},
		"a pass with a listed gap":     {[]Result{conclude(Pass, NotChecked)}, 0},
		"a pass beside an empty run":   {[]Result{conclude(Pass), conclude(NotChecked)}, 2},
		"unfinished":                   {[]Result{unfinished(Pass)}, 2},
		"unfinished after a failure":   {[]Result{unfinished(Fail)}, 1},
		"a failure outranks the rest":  {[]Result{unfinished(), conclude(Pass, Fail)}, 1},
		"a zero result":                {[]Result{conclude(Pass), {}}, 2},
		"a zero finding":               {[]Result{conclude(Pass, "")}, 2},
		"a pass that hides a failure":  {[]Result{{Status: Pass, Findings: withStatuses(Fail)}}, 1},
		"a pass that hides a zero one": {[]Result{{Status: Pass, Findings: withStatuses("")}}, 2},
	}
	for name, tt := range tests {
		if got := ExitCode(tt.results); got != tt.want {
			t.Errorf("%s: exit code %d, want %d", name, got, tt.want)
		}
	}
}

func TestInvalidStatusHasNoJSON(t *testing.T) {
	if out, err := json.Marshal(Result{}); err == nil {
		t.Errorf("encoded a zero result as %s", out)
	}
	if err := json.Unmarshal([]byte(`{"status":"ok"}`), new(Result)); err == nil {
		t.Error("decoded an unknown status")
	}
}
