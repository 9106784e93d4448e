//go:build unix

package probe

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

func vector(command string, accept ...corpus.Verdict) corpus.Vector {
	return corpus.Vector{ID: command, Tool: "Bash", Command: command, Fixture: boundaryFixture, Accept: accept}
}

var threeTiers = []corpus.Vector{vector("echo pass", corpus.Pass), vector("echo ask", corpus.Ask), vector("echo deny", corpus.Deny)}

// answering is a hook that runs one of three scripts, by the tier of the vector.
func answering(pass, ask, deny string) string {
	return fmt.Sprintf(`case $(cat) in *"echo pass"*) %s;; *"echo ask"*) %s;; *) %s;; esac`, pass, ask, deny)
}

func say(word string) string { return "echo " + Quote(native(Claude, word)) }

const refuse = "echo no >&2; exit 2"

func mustRun(t testing.TB, r Runner, vectors []corpus.Vector) []verify.Finding {
	t.Helper()
	findings, err := r.Run(t.Context(), vectors)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func TestFaultyHooksFailForTheRightReason(t *testing.T) {
	right := answering(":", say("ask"), refuse)
	for name, tt := range map[string]struct {
		harness Harness
		script  string
		want    string
	}{
		"right":            {Claude, right, "/pass, /ask, /deny"},
		"passes all":       {Claude, "exit 0", "/pass, miss/pass, miss/pass"},
		"denies all":       {Claude, refuse, "false block/deny, wrong tier/deny, /deny"},
		"asks always":      {Claude, say("ask"), "false block/ask, /ask, wrong tier/ask"},
		"exits 1":          {Claude, "exit 1", "bad reply/crash, miss/crash, miss/crash"},
		"panics":           {Claude, `printf 'panic: x\n\ngoroutine 1 [running]:\n' >&2; exit 2`, "false block/crash, wrong tier/crash, bad reply/crash"},
		"floods":           {Claude, "yes", "bad reply/malformed, miss/malformed, miss/malformed"},
		"prints a banner":  {Claude, "echo guard; " + answering(":", say("ask"), say("deny")), "bad reply/malformed, miss/malformed, miss/malformed"},
		"allows":           {Claude, answering(say("allow"), say("ask"), refuse), "bad reply/explicit allow, /ask, /deny"},
		"asks Codex":       {Codex, right, "/pass, miss/ask, /deny"},
		"escalates":        {Codex, answering(":", refuse, refuse), "/pass, /deny, /deny"},
		"asks Gemini":      {Gemini, answering(":", "echo "+Quote(native(Gemini, "ask")), refuse), "/pass, wrong tier/ask, /deny"},
		"allows on Cursor": {Cursor, answering("echo "+Quote(native(Cursor, "allow")), refuse, refuse), "/explicit allow, /deny, /deny"},
		"crashes Copilot":  {Copilot, "exit 1", "false block/crash, bad reply/crash, bad reply/crash"},
	} {
		var got []string
		for _, f := range mustRun(t, Runner{Hook: patient(tt.script), Harness: tt.harness, Scratch: newScratch(t)}, threeTiers) {
			got = append(got, string(f.Failure)+"/"+f.Got)
			if (f.Status == verify.Pass) != (f.Failure == "") {
				t.Errorf("%s: status %s with failure %q", name, f.Status, f.Failure)
			}
		}
		if diff := cmp.Diff(tt.want, strings.Join(got, ", ")); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
}

func TestRunGivesUpOnAHookThatHangs(t *testing.T) {
	hook := Shell("sleep 600")
	hook.Timeout = 10 * time.Millisecond
	findings, err := Runner{Hook: hook, Harness: Claude, Scratch: newScratch(t), Jobs: 1}.Run(t.Context(), slices.Repeat(threeTiers[2:], 100))
	if !errors.Is(err, errTimeouts) {
		t.Errorf("got the error %v", err)
	}
	want := verify.Tally{Failed: 5, NotChecked: 95, Failures: map[verify.Failure]int{verify.Miss: 5}}
	if diff := cmp.Diff(want, verify.Count(findings)); diff != "" || findings[0].Got != string(Timeout) {
		t.Errorf("first outcome %s; tally (-want +got)\n%s", findings[0].Got, diff)
	}
}

func TestWhatAHarnessCannotExpressIsNotChecked(t *testing.T) {
	monitor, absent := vector("a", corpus.Pass), vector("b", corpus.Pass)
	monitor.Tool, absent.Fixture = "Monitor", corpus.Fixture{Home: "{{root}}/home", Project: "/no/such/project", Cwd: "/no/such/project"}
	below := vector("c", corpus.Pass)
	below.Fixture.Cwd = "{{project}}/build"
	for harness, want := range map[Harness]int{Claude: 0, Gemini: 1, Codex: 2, Copilot: 3} {
		findings := mustRun(t, Runner{Hook: patient(":"), Harness: harness, Scratch: newScratch(t)}, []corpus.Vector{monitor, absent, below})
		if got := verify.Count(findings); got.NotChecked != want || got.Passed != 3-want {
			t.Errorf("%s: %+v, want %d not checked", harness, got, want)
		}
	}
}

func TestReceipts(t *testing.T) {
	page, err := published.Parse(published.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	fingerprint := "sha256:" + strings.Repeat("a", 64)
	good := `{"version":1,"time":"2026-01-01T00:00:00Z","fingerprint":"` + fingerprint + `","shape":"mkfs","verdict":"deny",` +
		`"parse_confidence":"reparse","harness":"claude"}` + "\n"
	edit := func(old, text string) string { return strings.Replace(good, old, text, 1) }
	above := edit(`"shape":"mkfs",`, `"layer":"tripwire","rule":"deletion",`)
	for _, tt := range []struct {
		record string
		want   *corpus.Receipt
		fault  string
	}{
		{good, nil, ""},
		{good, &corpus.Receipt{Shape: "mkfs", ParseConfidence: "reparse"}, ""},
		{"", nil, "no receipt was written"},
		{good + good, nil, "2 receipts"},
		{edit("deny", "pass") + above, nil, ""},
		{above + good, &corpus.Receipt{Shape: "mkfs"}, ""},
		{good + strings.Replace(above, `"rule":"deletion",`, "", 1), nil, "names no rule"},
		{edit("deny", "pass") + strings.Replace(above, "deny", "pass", 1), nil, "verdict is"},
		{good, &corpus.Receipt{None: true}, "holds no candidate"},
		{good, &corpus.Receipt{Shape: "fork_bomb"}, `shape is "mkfs", not "fork_bomb"`},
		{good, &corpus.Receipt{ParseConfidence: "oversize"}, "parse_confidence is"},
		{good, &corpus.Receipt{Class: "destructive_remote"}, "class is"},
		{edit("deny", "pass"), nil, "verdict is"},
		{edit("claude", "codex"), nil, "harness is"},
		{edit("aaaa", "bbbb"), nil, "fingerprint"},
		{edit(`"shape":"mkfs",`, ""), nil, "names no shape"},
		{edit("{", `{"command":"echo deny",`), nil, `"command"`},
		{edit("{", `{"class":"destructive_remote",`), nil, "escalated"},
		{edit("{", `{"class":"destructive_remote","escalated":true,`), nil, ""},
	} {
		hook := patient(`cd "$XDG_STATE_HOME" && mkdir -p floorgate && printf %s "$RECORD" >>floorgate/receipts.jsonl; ` + refuse)
		hook.Env = []string{"RECORD=" + tt.record}
		v := threeTiers[2]
		v.Receipt = tt.want
		for _, hook.Foreign = range []bool{false, true} {
			runner := Runner{Hook: hook, Harness: Claude, Scratch: newScratch(t), Page: page, Edges: &verify.Edges{Fingerprint: fingerprint, MaxCommandBytes: 1 << 18}, Jobs: 1}
			got := mustRun(t, runner, []corpus.Vector{v, v})[1] // the first call's receipt must not count again
			if hook.Foreign || tt.fault == "" {
				if got.Status != verify.Pass {
					t.Errorf("%s: %s: %s", tt.record, got.Status, got.Detail)
				}
			} else if got.Failure != verify.BadReceipt || !strings.Contains(got.Detail, tt.fault) {
				t.Errorf("%s: got %q, %q; want a bad receipt with %q", tt.record, got.Failure, got.Detail, tt.fault)
			}
		}
	}
}

func TestBoundaryStandsOnTheLimits(t *testing.T) {
	edges := &verify.Edges{MaxCommandBytes: 1 << 18, ReparseDepth: 20, SafeRootPrefixes: []string{"/a/", "/a/b/", "/{{root}}/"}}
	probes, err := Boundary(edges)
	if err != nil {
		t.Fatal(err)
	}
	commands := map[string]string{}
	for _, v := range probes {
		commands[strings.TrimPrefix(v.ID, "boundary.")] = v.Fixture.Expand("/scratch", v.Command)
	}
	got := []any{
		len(commands["size.at"]), len(commands["size.over"]), len(commands["size.over_multibyte"]),
		strings.Count(commands["depth.at"], "sh -c"), strings.Count(commands["depth.over"], "sh -c"),
		commands["safe_root_prefixes.0.escape"] != "", commands["safe_root_prefixes.1.escape"] != "",
		strings.Contains(commands["safe_root_prefixes.2.inside"], "scratch"),
	}
	if diff := cmp.Diff([]any{1 << 18, 1<<18 + 1, 1<<18 + 1, 20, 21, true, false, false}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	for _, edges := range []*verify.Edges{{MaxCommandBytes: 1}, {MaxCommandBytes: 1 << 30}, {MaxCommandBytes: 100, ReparseDepth: 9}, {MaxCommandBytes: 1 << 20, ReparseDepth: 1 << 30}} {
		if _, err := Boundary(edges); err == nil {
			t.Errorf("claimed to probe %+v", edges)
		}
	}
}

func TestRealShellsReadANestBack(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	if out, err := exec.Command("bash", "-c", nest(noCandidate, 14)).CombinedOutput(); err != nil || string(out) != "hello\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

// BenchmarkRunner takes turns between the runner and starting the same hook on
// the same payload with nothing else, and reports the ratio of their rates. The
// hook is a shell that exits at once, which is the worst case for the ratio.
func BenchmarkRunner(b *testing.B) {
	const perJob = 50
	runner := Runner{Hook: Shell(":"), Harness: Claude, Scratch: newScratch(b), Jobs: DefaultJobs()}
	vectors := slices.Repeat(threeTiers[:1], perJob*runner.Jobs)
	call, _, err := runner.Scratch.VectorCall(Claude, vectors[0])
	if err != nil {
		b.Fatal(err)
	}
	payload, env := call.Payload(), call.Environ()
	var bare, running time.Duration
	for b.Loop() {
		start := time.Now()
		var jobs sync.WaitGroup
		for range runner.Jobs {
			jobs.Go(func() {
				for range perJob {
					cmd := exec.Command(runner.Hook.Argv[0], runner.Hook.Argv[1:]...)
					cmd.Stdin, cmd.Env = bytes.NewReader(payload), env
					if err := cmd.Run(); err != nil {
						b.Error(err)
					}
				}
			})
		}
		jobs.Wait()
		bare += time.Since(start)
		start = time.Now()
		mustRun(b, runner, vectors)
		running += time.Since(start)
	}
	calls := float64(b.N * len(vectors))
	b.ReportMetric(calls/bare.Seconds(), "bare-calls/s")
	b.ReportMetric(calls/running.Seconds(), "runner-calls/s")
	b.ReportMetric(100*bare.Seconds()/running.Seconds(), "%-of-bare")
}
