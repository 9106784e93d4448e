//go:build unix

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/verify"
)

const hollowReport = `{"schema_version":1,"tool":{"name":"floorcheck"},"status":"pass","inputs":[],
"results":[{"kind":"behaviour","status":"pass","summary":"all is well"}]}`

func TestMergeJoinsMachines(t *testing.T) {
	dir := t.TempDir()
	save := func(name, command string) string {
		l, path := newLaptop(t), filepath.Join(dir, name+".json")
		if command != "" {
			l.wire("claude", command)
		}
		l.audit("--output", path)
		return path
	}
	sound, twin, broken, empty := save("sound", gateHook), save("twin", gateHook), save("broken", gateHook+" || true"), save("empty", "")
	both := invoke(t, "merge", "--format", "json", sound, twin).exits(0, "sound: claude", "twin: claude")
	if again := invoke(t, "merge", "--format", "json", twin, sound); again.stdout != both.stdout {
		t.Error("the order of the files changes the report")
	}
	invoke(t, "merge", "--format", "json", sound, broken, empty).failsFor("command.verdict")
	invoke(t, "merge", sound, empty).exits(2, "established nothing")
	invoke(t, "merge", saveAs(t, "fleet.json", []byte(both.stdout)), broken).exits(1, "/twin\n", "2 of 3 machines are protected")

	forged := strings.Replace(string(contentsOf(t, broken)), `"status": "fail"`, `"status": "pass"`, 1)
	for want, args := range map[string][]string{
		"name the JSON reports": nil,
		"none of its findings":  {saveAs(t, "hollow.json", []byte(hollowReport))},
		"given twice":           {sound, sound},
		"not a JSON report":     {sound, saveAs(t, "text.json", []byte("PASS"))},
		"its results give":      {sound, saveAs(t, "forged.json", []byte(forged))},
		"this run's report":     {sound, twin, "--output", twin},
	} {
		invoke(t, append([]string{"merge"}, args...)...).exits(2, want)
	}
}

func TestMergeJoinsShards(t *testing.T) {
	save := func(args ...string) string { return saveAs(t, "shard.json", []byte(corpusOfToys(t, args...).stdout)) }
	first, second := save("--hook", ":", "--shard", "1/2"), save("--hook", ":", "--shard", "2/2")
	whole, merged := corpusOfToys(t, "--hook", ":"), invoke(t, "merge", "--format", "json", second, first).exits(1, "in 2 of 2 shards")
	ids := func(i invocation) []string { return slices.Sorted(slices.Values(findingIDs(i.findings(verify.Fail)))) }
	if diff := cmp.Diff(ids(whole), ids(merged)); diff != "" || len(merged.results()) != 1 {
		t.Errorf("%d results (-whole +merged)\n%s", len(merged.results()), diff)
	}
	invoke(t, "merge", first, saveAs(t, "copy.json", contentsOf(t, first))).exits(2, "repeats shard 1/2")

	fuzzed := func(shard, seed string) string {
		got := invoke(t, "fuzz", "--hook", ":", "--no-jail", "--cases", "2", "--shard", shard, "--seed", seed, "--format", "json")
		return saveAs(t, "shard.json", []byte(got.stdout))
	}
	first = fuzzed("1/2", "1")
	invoke(t, "merge", first, fuzzed("2/2", "1")).exits(1, "in 2 of 2 shards")
	invoke(t, "merge", first, fuzzed("2/2", "2")).exits(1, "in 1 of 2 shards")

	passing := func(shard string) string {
		got := invoke(t, "corpus", "--gate", saveAs(t, "floorgate", referenceGate(t)), "--claim", "fork_bomb", "--shard", shard, "--format", "json")
		return saveAs(t, "shard.json", []byte(got.exits(0).stdout))
	}
	first, second = passing("1/2"), passing("2/2")
	invoke(t, "merge", first, second).exits(0)
	invoke(t, "merge", first).exits(2, "The others are missing")
	invoke(t, "merge", first, passing("2/3")).exits(2, "The others are missing")
}
