//go:build unix

package testscript

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

func runnerFor(t *testing.T, hook probe.Hook) probe.Runner {
	t.Helper()
	scratch, err := probe.NewScratch("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := scratch.Close(); err != nil {
			t.Error(err)
		}
	})
	page, err := published.Parse(published.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	hook.Timeout = time.Minute
	return probe.Runner{Hook: hook, Harness: probe.Claude, Scratch: scratch, Page: page}
}

// fakeGate makes a shell script into a gate binary.
func fakeGate(t *testing.T, script string) probe.Hook {
	t.Helper()
	path := filepath.Join(t.TempDir(), "gate")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return probe.Gate(path)
}

func load(t *testing.T) []Contract {
	t.Helper()
	contracts, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	return contracts
}

func mustRun(t *testing.T, runner probe.Runner, contracts ...Contract) []verify.Finding {
	t.Helper()
	findings, err := Run(t.Context(), runner, contracts)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func contractOf(t *testing.T, script string) Contract {
	t.Helper()
	c, err := parse("trial", "# A trial.\n# claims: a.b\n"+script+"\n")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Each contract has to tell a working hook from these, or it could never fail.
func TestNoContractHoldsForAMindlessHook(t *testing.T) {
	const decision = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"%s","permissionDecisionReason":"x"}}`
	contracts := load(t)
	for name, script := range map[string]string{
		"passes all": "exit 0",
		"denies all": "echo no >&2; exit 2",
		"exits 1":    "echo no >&2; exit 1",
		"allows all": "printf '" + decision + "' allow",
		"banner":     "echo guard 1.0; printf '" + decision + "' deny",
	} {
		for _, hook := range []probe.Hook{fakeGate(t, script), probe.Shell(script)} {
			for _, f := range mustRun(t, runnerFor(t, hook), contracts...) {
				c := contracts[slices.IndexFunc(contracts, func(c Contract) bool { return strings.HasPrefix(f.ID+"/", c.Name+"/") })]
				want := verify.Fail
				if hook.Foreign && c.Own {
					want = verify.NotChecked
				}
				if f.Status != want {
					t.Errorf("%s, foreign %v: %s is %q, want %q", name, hook.Foreign, f.ID, f.Status, want)
				}
			}
		}
	}
}

func TestCommands(t *testing.T) {
	const gate = `case $1 in
hook) case $(cat) in *refuse*) echo no >&2; exit 2;; *chatter*) echo hello >&2;; *block*) echo '{"decision":"block","reason":"no"}';; esac;;
cat) cat;;
where) pwd; echo "$HOME $COLOUR";;
*) exit 3;;
esac`
	runner := runnerFor(t, fakeGate(t, gate))
	for script, want := range map[string]verify.Failure{
		"\nhook deny refuse\nstatus 2\nstderr no\n! stdout .":                             "",
		"\nhook -n 3 pass fine\nreceipts 0":                                               "",
		"\nhook -mode auto question refuse":                                               "",
		"\nhook -set 'tool_input.note=\"refuse\"' deny fine":                              "",
		"\nhook -unset tool_input.command pass refuse":                                    "",
		"\nrun 3 floorgate other":                                                         "",
		"\nrun -stdin $WORK/in 0 floorgate cat\ncmp stdout $WORK/in\n-- in --\ntext":      "",
		"\nenv COLOUR=red\ncd build\nrun 0 floorgate where\nstdout 'build\\n.*/home red'": "",
		"\nexec floorgate where &\nwait\nhook pass fine":                                  "",
		"\nhook deny fine":                    verify.Miss,
		"\nhook pass refuse":                  verify.FalseBlock,
		"\nhook question refuse":              verify.WrongTier,
		"\nhook pass chatter":                 verify.BadReply,
		"\nhook deny block":                   verify.BadReply,
		"\nhook deny refuse\nreceipts 1":      verify.BadReceipt,
		"\nhook deny refuse\nreceipt shape=x": verify.BadReceipt,
		"\nhook deny refuse\nstatus 1":        verify.Violation,
		"\nrun 1 floorgate other":             verify.Violation,
		"\nrun 0 no-such-program":             verify.Violation,
		"\n! hook deny fine":                  verify.Violation,
		"\nhook maybe fine":                   verify.Violation,
		"\nhook -unset nothing pass fine":     verify.Violation,
		"\nchmod 750 build\nprivate build":    verify.Violation,
	} {
		if f := mustRun(t, runner, contractOf(t, script))[0]; f.Failure != want || (f.Status == verify.Pass) != (want == "") {
			t.Errorf("%q: got %+v, want failure %q", script, f, want)
		}
	}
}

func TestWhatCannotBeRunIsNotChecked(t *testing.T) {
	runner := runnerFor(t, probe.Shell("exit 0"))
	for script, why := range map[string]string{
		"# needs: no-such-program\n\nhook pass ls": "no-such-program",
		"# harness: gemini\n\nhook pass ls":        "calls that claude makes",
		"# only: floorgate\n\nhook pass ls":        "floorgate's own",
		"\nhook pass ls\nskip 'not today'":         "not today",
		"\n[plan9] hook pass ls":                   "ran nothing",
	} {
		if f := mustRun(t, runner, contractOf(t, script))[0]; f.Status != verify.NotChecked || !strings.Contains(f.Detail, why) {
			t.Errorf("%q: got %+v", script, f)
		}
	}
}

func TestAFailureReadsTheSameEveryTime(t *testing.T) {
	c := contractOf(t, "# claims: a.b c.d\n\n# first\nhook deny one\n# second\nhook pass two")
	want := verify.Finding{
		ID: "trial", Group: verify.GroupContracts, Claim: "a.b", Status: verify.Fail, Failure: verify.FalseBlock, Want: "pass", Got: "deny (exit code 2)",
		Detail: "A trial.\n> hook pass two\n[stderr]\n$WORK/home\nFAIL: trial.txtar:8: want pass, got deny",
	}
	second := want
	second.ID, second.Claim = "trial/c.d", "c.d"
	if diff := cmp.Diff([]verify.Finding{want, second}, mustRun(t, runnerFor(t, probe.Shell(`echo "$HOME" >&2; exit 2`)), c)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLimits(t *testing.T) {
	for script, timeout := range map[string]time.Duration{"sleep 600 & wait": 50 * time.Millisecond, "yes": time.Minute} {
		runner := runnerFor(t, fakeGate(t, script))
		runner.Hook.Timeout = timeout
		for _, f := range mustRun(t, runner, contractOf(t, "\nhook pass ls"), contractOf(t, "\nrun -1 floorgate")) {
			if f.Status != verify.Fail || len(f.Detail) > 3000 {
				t.Errorf("%s: got %q with %d bytes of detail", script, f.Status, len(f.Detail))
			}
		}
	}
}

func TestAnInterruptedRunPassesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	findings, err := Run(ctx, runnerFor(t, probe.Shell("exit 0")), []Contract{contractOf(t, "\nhook pass ls")})
	if !errors.Is(err, context.Canceled) || verify.Count(findings).NotChecked != 1 {
		t.Errorf("got %+v, %v", findings, err)
	}
}

func TestACommandIsOnlyData(t *testing.T) {
	c := contractOf(t, "\nhook pass 'touch a; $(touch a) `touch a` ''; touch a; '' \"; touch a; \"'\n! exists a")
	if f := mustRun(t, runnerFor(t, probe.Shell("cat >/dev/null")), c)[0]; f.Status != verify.Pass {
		t.Errorf("got %+v", f)
	}
}

func TestBadHeaders(t *testing.T) {
	for _, text := range []string{
		"", "# About.\n\nhook pass ls", "# claims: a.b\n\nhook pass ls", "# About.\n# claims: a.b\nhook pass ls",
		"# About.\n# claims: a.b\n# only: mine\n\n", "# About.\n# claims: a.b\n# harness: nobody\n\n", "# About.\n# claim: a.b\n\n",
	} {
		if _, err := parse("x", text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add("# About.\n# claims: a.b\n# needs: git\n\nhook pass ls\n")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parse("x", text); err == nil && (len(c.Claims) == 0 || !strings.Contains(text, c.Claims[0])) {
			t.Fatalf("%q gives the claims %q", text, c.Claims)
		}
	})
}
