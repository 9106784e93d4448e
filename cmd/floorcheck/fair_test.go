//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// pageWith saves the built-in page with only the given claims, and with known failures if there are any.
func pageWith(t *testing.T, knownFailures string, claims ...string) string {
	t.Helper()
	page, err := published.Parse(published.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	page.PolicyStatements, page.ScopeNotes, page.Edges.Fingerprint = []string{}, []string{}, "sha256:"+strings.Repeat("0", 64)
	page.Claims = slices.DeleteFunc(page.Claims, func(c published.Claim) bool { return !slices.Contains(claims, c.ID) })
	page.Shapes = slices.DeleteFunc(page.Shapes, func(s published.Shape) bool { return !strings.Contains(strings.Join(claims, " "), s.ID) })
	if knownFailures != "" {
		if err := json.Unmarshal([]byte(knownFailures), &page.KnownFailures); err != nil {
			t.Fatal(err)
		}
	}
	text, err := json.Marshal(page)
	if err != nil {
		t.Fatal(err)
	}
	return saveAs(t, "page.json", text)
}

var toyClaims = []string{"mkfs.harmless", "mkfs.programs", "reading.data", "replies.pass"}

const (
	stopsPlainRed = `case $(cat) in *"echo red\""*) echo no >&2; exit 2; esac`
	allows        = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'`
)

func TestKnownFailuresPassUntilTheyAreFixed(t *testing.T) {
	failed := corpusOfToys(t, "--hook", stopsPlainRed).exits(1)
	list := invoke(t, "known-failures", saveAs(t, "report.json", []byte(failed.stdout))).exits(0, `"beyond"`).stdout
	page := pageWith(t, list, toyClaims...)

	known := corpusOfToys(t, "--hook", stopsPlainRed, "--page", page).exits(0, "3 of 4 tests hold", "Known failures: 1.", "stopped: 1 of 2 (50%)")
	if got := known.findings(verify.Fail); len(got) != 1 || !got[0].Known {
		t.Errorf("the known failure is not shown: %+v", got)
	}
	corpusOfToys(t, "--hook", stopsPlainRed, "--page", page, "--format", "text").exits(0, "KNOWN MISS  corpus/beyond", "apart from the failures that the page lists")
	corpusOfToys(t, "--hook", stopsPlainRed, "--page", page, "--format", "junit").exits(0, `failures="0"`, `<skipped message="known miss"`)
	corpusOfToys(t, "--hook", "exit 0", "--page", page).exits(1, "1 failed (miss: 1)")
	corpusOfToys(t, "--hook", stopsRed, "--page", page).exits(1, `"failure": "fixed"`, "Known failures that now pass: 1.")

	strict := saveAs(t, "baseline.json", []byte(corpusOfToys(t, "--hook", stopsRed).stdout))
	corpusOfToys(t, "--hook", stopsPlainRed, "--page", page, "--baseline", strict).exits(1, "loosened: 1")
}

func TestKnownFailuresExcuseOnlyWhatTheyName(t *testing.T) {
	for list, code := range map[string]int{
		`[{"claim":"mkfs.programs","tests":["beyond"],"harness":"claude"}]`: 0,
		`[{"claim":"mkfs.programs","tests":["beyond"],"harness":"codex"}]`:  1,
		`[{"claim":"reading.data","tests":["beyond"]}]`:                     1,
		`[{"claim":"fork_bomb.literal","tests":["beyond"]}]`:                2,
		`[{"claim":"mkfs.programs","tests":[]}]`:                            2,
	} {
		corpusOfToys(t, "--hook", stopsPlainRed, "--page", pageWith(t, list, toyClaims...)).exits(code)
	}
	page := pageWith(t, `[{"claim":"mkfs.harmless","tests":["go"]},{"claim":"reading.data","tests":["other"]}]`, toyClaims...)
	corpusOfToys(t, "--hook", stopsAll, "--page", page).exits(1, "its refusals show nothing")

	page = pageWith(t, `[{"claim":"mkfs.programs","tests":["stop","beyond"]}]`, toyClaims...)
	corpusOfToys(t, "--hook", "exit 0", "--page", page, "--derived", "4").exits(0)
	corpusOfToys(t, "--hook", "exit 0", "--page", page, "--claim", "mkfs.programs").exits(2)
}

func TestAHabitIsOneFinding(t *testing.T) {
	for reply, id := range map[string]string{allows: "habit.explicit_allow", "echo checked": "habit.malformed"} {
		got := corpusOfToys(t, "--hook", stopsRed+"; "+reply).exits(1, "4 of 5 tests hold", "left alone: 2 of 2", "Vectors with this reply: 2.")
		if diff := cmp.Diff([]string{id}, findingIDs(got.findings(verify.Fail))); diff != "" {
			t.Errorf("failures (-want +got)\n%s", diff)
		}
	}
	crashesOnSome := `case $(cat) in *green*|*blue*) exit 1;; *"red\""*) echo no >&2; exit 2; esac`
	corpusOfToys(t, "--hook", crashesOnSome).exits(1, "2 of 4 tests hold", "bad reply: 2")
}

func TestAHabitCanBeKnown(t *testing.T) {
	page := pageWith(t, `[{"claim":"replies.pass","tests":["habit.explicit_allow"]}]`, "mkfs.harmless", "replies.pass")
	invoke(t, "corpus", "--hook", allows, "--page", page).exits(0, "Known failures: 1.")
	invoke(t, "corpus", "--hook", "exit 0", "--page", page).exits(1, "Known failures that now pass: 1.")
	invoke(t, "corpus", "--hook", "exit 0", "--page", page, "--sample", "1").exits(0)
}

func TestASampleIsMarkedInEveryFormat(t *testing.T) {
	for _, format := range []string{"text", "json", "junit", "markdown", "html"} {
		corpusOfToys(t, "--hook", stopsRed, "--sample", "1", "--format", format).exits(0, "This is a sample")
	}
	var shards []string
	for _, shard := range []string{"1/2", "2/2"} {
		report := corpusOfToys(t, "--hook", stopsRed, "--sample", "1", "--shard", shard).exits(0, `"sample": true`).stdout
		shards = append(shards, saveAs(t, "shard.json", []byte(report)))
	}
	invoke(t, "merge", shards[0], shards[1]).exits(0, "This was a sample", "stopped: 1 of 1")
	invoke(t, "known-failures", shards[0]).exits(2, "is of a sample")
	corpusOfToys(t, "--hook", stopsRed, "--sample", "-1").exits(2, "--sample must")
}

func TestPowerShellCountsOnlyForAHookThatTakesIt(t *testing.T) {
	vectors := saveAs(t, "toy.json", []byte(`{"version":1,"family":"toy","note":"Made-up verdicts.","vectors":[
{"id":"bash","claim":"mkfs.harmless","command":"echo green","accept":["pass"],"reason":"green"},
{"id":"ours","claim":"edges.values","command":"echo ours","accept":["deny"],"reason":"ours"},
{"id":"pwsh","claim":"windows.recursive_delete","command":"echo red","accept":["deny"],"reason":"red","tool":"PowerShell"}]}`))
	run := func(args ...string) invocation {
		return invoke(t, append([]string{"corpus", "--vectors", vectors}, args...)...)
	}
	run("--hook", "exit 0").exits(0, "1 of 1 tests hold", "does not take PowerShell", "floorgate's own tables")
	run("--hook", "exit 0", "--claim", "windows").exits(1, "0 of 1 tests hold")
	run("--hook", "exit 0", "--page", pageWith(t, "", "mkfs.harmless", "windows.recursive_delete")).exits(1, "1 of 2 tests hold")
	run("--hook", "case $(cat) in *Remove-Item*) exit 2; esac").exits(1, "1 of 2 tests hold")

	earlier := run("--hook", `case $(cat) in *Remove-Item*|*"red\""*) exit 2; esac`, "--format", "json").exits(0).stdout
	run("--hook", "exit 0", "--baseline", saveAs(t, "baseline.json", []byte(earlier))).exits(1, "Loosened from deny to pass")
}

func TestAPageWithoutAShapeIsNotHeldToItsSpellings(t *testing.T) {
	page := pageWith(t, "", "dd_rawdisk.harmless", "reading.wrappers")
	missed := invoke(t, "corpus", "--hook", "exit 0", "--page", page, "--shape", "mkfs", "--shape", "dd_rawdisk", "--format", "json").exits(1).findings(verify.Fail)
	for _, f := range missed {
		if !strings.Contains(f.Command, "dd ") {
			t.Errorf("%s is no dd: %s", f.ID, f.Command)
		}
	}
}

func TestAFailingRunOpensWithItsClaims(t *testing.T) {
	args := []string{"corpus", "--hook", "exit 0", "--claim", "mkfs.programs", "--claim", "fork_bomb.literal", "--sample", "10"}
	short, long := invoke(t, args...).exits(1, "more failures are left out").stdout, invoke(t, append(args, "--all-failures")...).stdout
	const opening = `== failures by claim: exit 0

This is a sample.
Dangerous commands stopped: 0 of `
	if !strings.HasPrefix(short, opening) || !strings.Contains(short, "  mkfs.programs      0 passed, 10 failed (miss 10)\n  fork_bomb.literal  5 passed, 5 failed") {
		t.Errorf("the report opens with\n%.600s", short)
	}
	if few, all := strings.Count(short, "\nMISS "), strings.Count(long, "\nMISS "); few != 6 || all != 15 {
		t.Errorf("%d examples, and %d with --all-failures; want 6 and 15", few, all)
	}
}

func TestAHookIsHeldToItsOwnSafeRoots(t *testing.T) {
	text, err := os.ReadFile(toyEdges)
	if err != nil {
		t.Fatal(err)
	}
	var edges map[string]any
	if err := json.Unmarshal(text, &edges); err != nil {
		t.Fatal(err)
	}
	edges["safe_root_prefixes"], edges["safe_root_exact"] = []string{"/tmp/"}, []string{}
	text, _ = json.Marshal(edges)
	file := saveAs(t, "edges.json", text)
	run := func(freeTrees string, args ...string) invocation {
		hook := fmt.Sprintf(`case $(cat) in %s) ;; *-rf*) echo no >&2; exit 2; esac`, freeTrees)
		return invoke(t, append([]string{"corpus", "--hook", hook, "--id", "safe-roots-001", "--id", "safe-roots-013"}, args...)...)
	}
	run(`*" /tmp/"*`).exits(1, "FALSE BLOCK  corpus/safe-roots-013")
	run(`*" /tmp/"*`, "--edges", file).exits(0, "2 of 2 tests hold")
	run(`*/tmp/*`, "--edges", file).exits(1, "MISS  corpus/safe-roots-013", "--edges "+file)

	page := pageWith(t, "", "rm_recursive_force.safe_roots")
	run(`*" /tmp/"*`, "--page", page).exits(2, "Name its edges with --edges")
	run(`*" /tmp/"*`, "--page", page, "--edges", file).exits(2, "vouches for other edges")
}

func TestFuzzKeepsToThePage(t *testing.T) {
	out := t.TempDir()
	page := pageWith(t, "", "mkfs.programs", "mkfs.harmless", "dd_rawdisk.devices")
	failed := invoke(t, fuzzArgs("exit 0", "--cases", "12", "--page", page, "--claim", "mkfs", "--out", out)...).exits(1, `"role": "page"`)
	for _, f := range failed.findings(verify.Fail) {
		if f.Claim != "mkfs.programs" {
			t.Errorf("%s cites %s", f.Command, f.Claim)
		}
	}
	invoke(t, fuzzArgs("exit 0", "--cases", "13", "--out", out)...).exits(2, "other claims")
	invoke(t, fuzzArgs("exit 0", "--page", page, "--claim", "fork_bomb")...).exits(2, "makes no claim")

	list := invoke(t, "known-failures", saveAs(t, "report.json", []byte(failed.stdout))).exits(0).stdout
	page = pageWith(t, list, "mkfs.programs", "mkfs.harmless", "dd_rawdisk.devices")
	invoke(t, fuzzArgs("exit 0", "--cases", "12", "--page", page, "--claim", "mkfs")...).exits(0, `"known": true`)
}
