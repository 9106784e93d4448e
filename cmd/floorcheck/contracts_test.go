//go:build unix

package main

import (
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
)

func TestContractsOnForeignHooks(t *testing.T) {
	code, r := reportOf(t, "", "contracts", "--hook", "exit 0", "--hook", "echo no >&2; exit 2")
	if code != 1 || len(r.Results) != 2 {
		t.Fatalf("exit %d with %d results", code, len(r.Results))
	}
	for _, result := range r.Results {
		if tally := verify.Count(result.Findings); tally.Passed > 0 || tally.Failed == 0 || tally.NotChecked == 0 {
			t.Errorf("%s: %+v", result.Subject, tally)
		}
		for _, f := range result.Findings {
			if f.Status == verify.Fail && !strings.HasSuffix(f.Reproduce, " contracts --hook '"+result.Subject+"' --id "+f.ID) {
				t.Errorf("%s is reproduced by %q", f.ID, f.Reproduce)
			}
		}
	}
}

func TestContractsSelection(t *testing.T) {
	const hook = `if grep -q Documents; then echo no >&2; exit 2; fi`
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"--hook", hook, "--id", "deny-is-exit-2", "--harness", "gemini"}, 0, "1 of 1 tests hold, with floorcheck playing gemini"},
		{[]string{"--hook", hook, "--claim", "receipts"}, 2, "NOT CHECKED: "},
		{[]string{"--hook", hook, "--id", "nothing"}, 2, "no contract matches --id"},
		{[]string{"--hook", hook, "--claim", "receipt"}, 2, "no contract matches --claim"},
		{[]string{"--hook", "no-such-hook-program"}, 2, "cannot be started"},
		{[]string{"--print", "--id", "payload-empty"}, 0, "# claims: parse_posture.bad_payload"},
	} {
		code, stdout, stderr := runWithInput(t, "", append([]string{"contracts"}, c.args...)...)
		if code != c.code || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%q: exit %d, want %d and %q:\n%s%s", c.args, code, c.code, c.says, stdout, stderr)
		}
	}
}
