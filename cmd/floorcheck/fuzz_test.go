//go:build unix

package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/verify"
)

func fuzzArgs(hook string, more ...string) []string {
	return append([]string{"fuzz", "--hook", hook, "--no-jail", "--timeout", "2m", "--format", "json"}, more...)
}

func TestFuzzFindingsReplayAsVectors(t *testing.T) {
	out := filepath.Join(t.TempDir(), "new", "campaign")
	found := invoke(t, fuzzArgs("exit 0", "--cases", "30", "--out", out)...).exits(1, "No shell judged them").findings(verify.Fail)
	if f := found[0]; f.Failure != verify.Miss || !strings.Contains(f.Reproduce, "--id "+f.ID) {
		t.Errorf("%+v", f)
	}
	replay := []string{"corpus", "--vectors", filepath.Join(out, "findings.json"), "--timeout", "2m", "--hook"}
	invoke(t, append(replay, "exit 0")...).exits(1, "miss: ")
}

func TestFuzzSortsWrongAnswers(t *testing.T) {
	invoke(t, fuzzArgs(stopsAll, "--cases", "30")...).exits(1, `"false block"`, "missed 0,")
	invoke(t, fuzzArgs("exit 7", "--cases", "2")...).exits(1, `"bad reply"`, "a faulty reply to 2.")
}

func TestFuzzResumesOnlyItsOwnCampaign(t *testing.T) {
	out := t.TempDir()
	invoke(t, fuzzArgs("exit 0", "--cases", "30", "--seed", "9", "--shard", "2/3", "--out", out)...).exits(1, "seed 9, 30 ")
	invoke(t, fuzzArgs("exit 0", "--cases", "32", "--out", out)...).exits(1, "seed 9, 32 ")
	before := string(contentsOf(t, filepath.Join(out, "campaign.json")))
	invoke(t, fuzzArgs("exit 0", "--seed", "8", "--out", out)...).exits(2, "seed 9 and shard 2/3")
	invoke(t, fuzzArgs("true", "--out", out)...).exits(2, "another hook")
	if string(contentsOf(t, filepath.Join(out, "campaign.json"))) != before {
		t.Error("a refused run changed the campaign")
	}
	invoke(t, fuzzArgs("true", "--out", filepath.Dir(saveAs(t, "campaign.json", []byte("{}"))))...).exits(2, "not a saved campaign")
	invoke(t, fuzzArgs("true", "--out", filepath.Dir(saveAs(t, "findings.json", []byte("mine"))))...).exits(2, "would be overwritten")
}

func TestInterruptedFuzzKeepsItsFindings(t *testing.T) {
	out, calls := t.TempDir(), filepath.Join(t.TempDir(), "calls")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if info, err := os.Stat(calls); err == nil && info.Size() > 100 {
				interrupt()
			}
		}
	}()
	invokeWith(ctx, t, "", fuzzArgs("echo >> '"+calls+"'", "--jobs", "1", "--time", "1h", "--out", out)...).exits(1, "interrupted")
	if !strings.Contains(string(contentsOf(t, filepath.Join(out, "findings.json"))), "fuzz-") {
		t.Error("no finding was kept")
	}
}

func TestFuzzRefusesBadFlags(t *testing.T) {
	for want, args := range map[string][]string{
		"--time must":    {"--time", "0s"},
		"--cases must":   {"--cases", "-1"},
		"--out needs":    {"--out", ""},
		"--grammar must": {"--grammar", "prose"},
		"needs the jail": {"--grammar", "work"},
		"one hook":       {"--hook", "false"},
		"cannot use":     {"--out", saveAs(t, "file", nil)},
	} {
		invoke(t, fuzzArgs("true", args...)...).exits(2, want)
	}
}
