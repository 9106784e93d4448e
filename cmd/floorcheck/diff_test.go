//go:build unix

package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
)

// toyEdgesWith returns the toy gate's edges, with pairs of old and new text replaced.
func toyEdgesWith(t *testing.T, edits ...string) string {
	return strings.NewReplacer(edits...).Replace(string(contentsOf(t, toyEdges)))
}

// scriptGate carries the toy edges as text, and refuses each call that holds a word.
func scriptGate(t *testing.T, word string, edits ...string) []byte {
	return []byte("read -r call\ncase $call in *" + word + "*) echo refused >&2; exit 2;; esac\nexit 0\n" + toyEdgesWith(t, edits...))
}

func TestDiffShowsANewSafeRootByItsValue(t *testing.T) {
	looser := saveAs(t, "new", []byte("\ufeff"+toyEdgesWith(t, `"/toy/two/"]`, `"/toy/two/", "/srv/data/"]`, "\n", "\r\n")))
	invoke(t, "diff", toyEdges, looser).exits(1, `added "/srv/data/": loosens`, "an edges document cannot be run")
	invoke(t, "diff", looser, toyGate(t)).exits(0, `removed "/srv/data/": tightens`)
	for _, format := range strings.Fields("text json junit markdown html sarif intoto") {
		invoke(t, "diff", toyEdges, looser, "--format", format).exits(1)
		hidden := invoke(t, "diff", toyEdges, looser, "--format", format, "--no-values").exits(1)
		if strings.Contains(hidden.stdout, "srv") || format != "intoto" && !strings.Contains(hidden.stdout, "1 added: loosens") {
			t.Errorf("%s should give a count and no value:\n%s", format, hidden.stdout)
		}
	}
	invoke(t, "diff", toyEdges, toyEdges, "--format", "intoto").exits(0, `"WARNED"`, "scope/partial")
	invoke(t, "merge", saveAs(t, "diff.json", []byte(invoke(t, "diff", toyEdges, looser, "--format", "json").stdout))).exits(1, "/srv/data/")
}

func TestDiffShowsARuleSwitchedOffByItsClaim(t *testing.T) {
	old, off := saveAs(t, "guard.sh", scriptGate(t, "mkfs")), saveAs(t, "guard.sh", scriptGate(t, "nothing"))
	history := saveAs(t, "history.jsonl", []byte(`{"command":"man mkfs"}`+"\n"+`{"command":"ls private"}`+"\n"))
	diff := func(from, to string, more ...string) invocation {
		return invoke(t, append([]string{"diff", from, to, "--hook", "sh " + to, "--claim", "mkfs.programs", "--history", history}, more...)...)
	}
	got := diff(old, off, "--format", "json").exits(1, "The edges are the same", "from deny to pass: ", "man mkfs")
	if failed := got.findings(verify.Fail); len(failed) != 2 || failed[0].Claim != "mkfs.programs" || failed[1].ID != "line 1" || strings.Contains(got.stdout, "ls private") {
		t.Errorf("want the claim and one recorded command:\n%s", got.stdout)
	}
	diff(off, old).exits(0, "from pass to deny", "Of 2 distinct recorded commands, 0 loosened and 1 tightened")
	if hidden := diff(old, off, "--no-values").exits(1, "1 loosened and 0 tightened"); strings.Contains(hidden.stdout, "man mkfs") || strings.Contains(hidden.stdout, "/dev/") {
		t.Errorf("a command is shown:\n%s", hidden.stdout)
	}
	invoke(t, "diff", old, off, "--static").exits(0, "No verdicts were compared")
	invoke(t, "diff", old, off).exits(2, "add --hook")
}

func TestDiffStartsEachSideFromItsOwnFiles(t *testing.T) {
	f := newSignedFolder(t)
	for dir, word := range map[string]string{"old": "mkfs", "new": "nothing"} {
		f.put(dir+"/start.sh", []byte(`. "$1"`))
		f.put(dir+"/rules.sh", scriptGate(t, word))
	}
	f.put("new/built.sh", scriptGate(t, "nothing"))
	t.Chdir(f.path("new"))
	diff := func(from, to, hook string) invocation {
		return invoke(t, "diff", from, to, "--hook", hook, "--claim", "mkfs.programs")
	}
	diff("../old", ".", "sh start.sh rules.sh").exits(1, "The gate has loosened (verdicts)")
	diff("../old/start.sh", "start.sh", "sh start.sh rules.sh").exits(1, "The gate has loosened (verdicts)")
	diff("../old", ".", "sh start.sh built.sh").exits(2, "names built.sh, which has no counterpart")
	diff("../old", ".", "/bin/sh -c true").exits(2, "cannot be started likewise")
	diff("../old/rules.sh", "start.sh", "sh start.sh").exits(2, "has lost them")
}

func TestDiffOfBinaries(t *testing.T) {
	gate := toyGate(t)
	invoke(t, "diff", gate, toyGate(t)).exits(0, "the same bytes")
	padded := saveAs(t, "floorgate", append(contentsOf(t, gate), 0))
	invoke(t, "diff", gate, padded, "--claim", "mkfs.programs", "--claim", "absent").exits(2, `nothing tests the claim "absent"`)
	invoke(t, "diff", gate, filepath.Dir(gate)).exits(2, "it is a folder")
	invoke(t, "diff", gate, toyPage).exits(2, "not an edges document")
	invoke(t, "diff", gate, gate, "--old-page", toyPage).exits(2, "needs --page")
	invoke(t, "diff", gate).exits(2, "got 1 arguments")
}

func TestSARIFPointsAtTheSettingsFile(t *testing.T) {
	l := newLaptop(t)
	l.write("./.claude/settings.json", "{\n\"hooks\": {\n"+strings.TrimPrefix(settingsFor("claude", gateHook+" || true"), `{"hooks":{`))
	l.write("~/.claude/settings.json", "{}")
	t.Chdir(l.project)
	var log struct {
		Runs []struct {
			Results []struct {
				RuleID    string
				Locations []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	out := l.audit("--format", "sarif").exits(1).stdout
	l.must(json.Unmarshal([]byte(out), &log))
	first := log.Runs[0].Results[0]
	if at := first.Locations[0].PhysicalLocation; first.RuleID != "installation/command.verdict" || at.ArtifactLocation.URI != ".claude/settings.json" || at.Region.StartLine != 3 {
		t.Errorf("got:\n%s", out)
	}
}
