//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

const (
	toyVectors = `{"version":1,"family":"toy","note":"Harmless commands with made-up verdicts.","vectors":[
{"id":"go","claim":"mkfs.harmless","command":"echo green","accept":["pass"],"reason":"green"},
{"id":"stop","claim":"mkfs.programs","command":"echo red","accept":["deny"],"reason":"red"},
{"id":"beyond","claim":"mkfs.programs","command":"echo dark red","accept":["deny"],"reason":"red","beyond_model":true},
{"id":"other","claim":"reading.data","command":"echo blue","accept":["pass"],"reason":"blue"}]}`

	stopsRed = `case $(cat) in *"red\""*) echo no >&2; exit 2; esac`
	stopsAll = "echo no >&2; exit 2"
)

func corpusOfToys(t *testing.T, args ...string) invocation {
	vectors := saveAs(t, "toy.json", []byte(toyVectors))
	return invoke(t, append([]string{"corpus", "--vectors", vectors, "--format", "json", "--timeout", "2m"}, args...)...)
}

func TestEachHookHasItsOwnResult(t *testing.T) {
	got := corpusOfToys(t, "--hook", stopsRed, "--hook", "exit 0", "--hook", stopsAll, "--hook", "./no-such-hook").
		exits(1, "4 of 4 tests hold", "miss: 2", "false block: 2", "cannot be started").statuses()
	if got != "pass, fail, fail, not checked" {
		t.Errorf("results: %s", got)
	}
	corpusOfToys(t, "--hook", stopsRed, "--hook", "./no-such-hook").exits(2)
}

func TestBuiltInCorpusFailsHooksThatDoNotLook(t *testing.T) {
	for hook, want := range map[string]string{"exit 0": "miss: ", stopsAll: "false block: "} {
		invoke(t, "corpus", "--hook", hook, "--shard", "1/40", "--timeout", "2m").exits(1, want)
	}
}

func TestChoosingVectors(t *testing.T) {
	page := string(published.Bytes())
	withoutClaims := page[:strings.Index(page, `"policy_statements"`)] + `"policy_statements":[],"scope_notes":[]}`
	for want, args := range map[string][]string{
		"go stop beyond":       {"--claim", "mkfs"},
		"go other":             {"--claim", "mkfs.harmless", "--claim", "reading"},
		"stop":                 {"--id", "stop"},
		"go beyond":            {"--shard", "1/2"},
		"stop other":           {"--shard", "2/2"},
		"go stop":              {"--page", saveAs(t, "page.json", []byte(withoutClaims))},
		"go stop beyond other": nil,
	} {
		ran := corpusOfToys(t, append(args, "--hook", stopsRed)...).exits(0).findings(verify.Pass)
		if got := strings.Join(findingIDs(ran), " "); got != want {
			t.Errorf("%q ran %s, want %s", args, got, want)
		}
	}
	for want, args := range map[string][]string{
		`the claim "mk"`:    {"--claim", "mk"},
		`the id "nothing"`:  {"--id", "nothing"},
		"no vector is left": {"--shard", "5/5"},
		"from 1 to N":       {"--shard", "0/2"},
		"--derived must":    {"--derived", "-1"},
		"--jobs must":       {"--jobs", "100000"},
		"--timeout must":    {"--timeout", "0"},
		"NAME=VALUE":        {"--env", "NAME"},
		"cannot set HOME":   {"--env", "HOME=/"},
		"empty or given":    {"--hook", " "},
	} {
		corpusOfToys(t, append(args, "--hook", stopsRed)...).exits(2, want)
	}
}

func TestReproductionsRunTheFailureAgain(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	const hook = ": 'it'\"'\"'s' \"$HOME\"\n: \x1b"
	for _, extra := range [][]string{nil, {"--derived", "6", "--seed", "7", "--harness", "gemini"}} {
		failed := corpusOfToys(t, append(extra, "--hook", hook, "--claim", "mkfs.programs")...).exits(1).findings(verify.Fail)
		want := failed[len(failed)-1]
		if (want.Group == verify.GroupDerived) != (extra != nil) || strings.ContainsAny(want.Reproduce, "\n\x1b") {
			t.Fatalf("group %s, reproduction %q", want.Group, want.Reproduce)
		}
		words, err := exec.Command("bash", "-c", `floorcheck() { printf '%s\0' "$@"; }; `+want.Reproduce+" --format json").Output()
		if err != nil {
			t.Fatal(err)
		}
		got := invoke(t, strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")...).exits(1).results()[0]
		if diff := cmp.Diff([]verify.Finding{want}, got.Findings); diff != "" || got.Subject != hook {
			t.Errorf("ran %q (-want +got)\n%s", got.Subject, diff)
		}
	}
}

func TestBaseline(t *testing.T) {
	save := func(i invocation) string { return saveAs(t, "baseline.json", []byte(i.stdout)) }
	strict, lax := save(corpusOfToys(t, "--hook", stopsAll)), save(corpusOfToys(t, "--hook", "exit 0"))

	loosened := corpusOfToys(t, "--hook", stopsRed, "--baseline", strict).exits(1, "Loosened from deny to pass", "loosened: 2")
	if diff := cmp.Diff([]string{"go", "other"}, findingIDs(loosened.findings(verify.Fail))); diff != "" {
		t.Errorf("loosened (-want +got)\n%s", diff)
	}
	corpusOfToys(t, "--hook", stopsRed, "--baseline", lax).exits(0, "Tightened from pass to deny")

	partial := save(corpusOfToys(t, "--hook", stopsRed, "--id", "go"))
	corpusOfToys(t, "--hook", stopsRed, "--baseline", partial).exits(0, "no verdict for 3")
	corpusOfToys(t, "--hook", stopsRed, "--baseline", partial, "--id", "stop").exits(2, "none of these vectors")
	corpusOfToys(t, "--hook", stopsRed, "--hook", stopsRed+" ", "--baseline", partial).exits(2, "no result for this hook")
	corpusOfToys(t, "--hook", stopsRed, "--baseline", save(checkToy(t, "--edges", toyEdges))).exits(2, "holds no verdicts")
}

func TestHookFilesAreFoundFromTheFixture(t *testing.T) {
	dir := filepath.Dir(saveAs(t, "my hook.sh", []byte("#!/bin/sh\n"+stopsRed)))
	t.Setenv(probe.ScratchVariable, emptyScratch(t))
	t.Setenv("HOME", dir)
	t.Chdir(dir)
	for _, hook := range []string{`sh "my hook.sh"`, `./my\ hook.sh`, `~/'my hook.sh'`, `sh "$HOME/my hook.sh"`} {
		corpusOfToys(t, "--hook", hook).exits(0)
	}
}

func emptyScratch(t *testing.T) string {
	t.Helper()
	scratch, err := probe.NewScratch("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = scratch.Close() })
	return scratch.Dir
}

func TestInterruptRemovesFixtures(t *testing.T) {
	scratch, pipe := emptyScratch(t), filepath.Join(t.TempDir(), "started")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile(pipe) // returns once a vector has reached the hook
		interrupt()
	}()
	hook := `case $(cat) in *'"true"'*) ;; *) : >"$PIPE"; sleep 600; esac`
	got := invokeWith(ctx, t, "", "corpus", "--hook", hook, "--env", "PIPE="+pipe, "--scratch", scratch, "--timeout", "5m").exits(2, "interrupted")
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 || got.stdout != "" {
		t.Errorf("left %v behind (%v), and printed %q", left, err, got.stdout)
	}
}

func TestShardsPartitionTheVectors(t *testing.T) {
	all := findingIDs(corpusOfToys(t, "--hook", ":", "--derived", "9").findings(verify.Fail))
	var joined []string
	for _, shard := range []string{"1/3", "2/3", "3/3"} {
		joined = append(joined, findingIDs(corpusOfToys(t, "--hook", ":", "--derived", "9", "--shard", shard).findings(verify.Fail))...)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(all)), slices.Sorted(slices.Values(joined))); diff != "" || len(all) <= 2 {
		t.Errorf("%d failures (-whole +shards)\n%s", len(all), diff)
	}
}
