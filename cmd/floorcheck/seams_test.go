//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
)

// These tests are about what one feature could let another get away with.

// toyPageWith returns the toy page with some keys replaced by JSON, or taken out if that is empty.
func toyPageWith(t *testing.T, keys map[string]string) string {
	var page map[string]json.RawMessage
	if err := json.Unmarshal(contentsOf(t, toyPage), &page); err != nil {
		t.Fatal(err)
	}
	for key, text := range keys {
		if page[key] = json.RawMessage(text); text == "" {
			delete(page, key)
		}
	}
	text, err := json.Marshal(page)
	if err != nil {
		t.Fatal(err)
	}
	return saveAs(t, "page.json", text)
}

func TestKnownFailuresCannotPassAHookThatStopsNothing(t *testing.T) {
	keys := map[string]string{"edges": "", "shapes": "", "propagation": "", "parse_posture": "", "ask_escalation": "", "receipts": "",
		"_meta":  `{"what":"A hook.","why_published":"For tests.","source_of_truth":"it","generated":"2026-12-25"}`,
		"claims": `[{"id":"fork_bomb.literal","plain":"It is stopped."}]`}
	failed := invoke(t, "corpus", "--hook", "true", "--page", toyPageWith(t, keys), "--format", "json").exits(1)
	keys["known_failures"] = invoke(t, "known-failures", saveAs(t, "corpus.json", []byte(failed.stdout))).exits(0).stdout
	for _, command := range []string{"check", "corpus"} {
		invoke(t, command, "--hook", "true", "--page", toyPageWith(t, keys)).exits(2, "the hook stopped no command")
	}
}

func TestAnAttestationCountsForTheAgentThatWasPlayed(t *testing.T) {
	l, f := paperLaptop(t), newSignedFolder(t)
	gate := scriptGate(t, "mkfs")
	page := toyPageWith(t, map[string]string{"known_failures": `[{"claim":"toy.untested","tests":["one","two"]}]`})
	asClaude := statementOfCheck(t, gate, contentsOf(t, page), verify.Pass)
	asCodex := strings.Replace(asClaude, `"command":"check"`, `"command":"check","harness":"codex"`, 1)
	l.program("/opt/guard", string(gate))
	l.wire("codex", "/opt/guard hook")
	audit := func(statements ...string) invocation {
		return l.audit(f.trusting("--page", page, "--format", "text", "--attestation", f.attest("bundles", statements...))...)
	}
	audit(asClaude).exits(2, "No attestation shows that the gate understands a call from Codex")
	audit(asClaude, asCodex).exits(0, "apart from the failures that its page admits", "read the page's known failures", "admits it fails: 2")
}

func TestAScriptGatesArgumentsAndOutputStayOutOfAPackAndAReport(t *testing.T) {
	const secret = "Zq7huntertwo"
	l := paperLaptop(t)
	l.write("~/guard.sh", strings.Replace(string(scriptGate(t, "mkfs")), "echo refused", `echo "$@"`, 1))
	l.wire("claude", "sh /Users/dev/guard.sh --token "+secret)
	page := toyPageWith(t, map[string]string{"claims": `[{"id":"mkfs.harmless","plain":"They pass."}]`})
	seen := l.audit("--page", page, "--run").exits(1, "The gate fails this test").stdout
	for _, m := range membersOf(t, l.collect("--page", page, "--run")) {
		seen += string(m.contents)
	}
	if at := strings.Index(seen, secret); at >= 0 {
		t.Errorf("the secret is shown: %s", seen[max(at-200, 0):at])
	}
}

func TestTextThatBeginsLikeAWindowsProgramIsRedacted(t *testing.T) {
	l := paperLaptop(t)
	l.program("~/notify", "MZ_TOKEN=Zq7huntertwo\nsend | log\n")
	l.wire("claude", "/Users/dev/notify")
	for _, m := range membersOf(t, l.collect()) {
		if strings.Contains(string(m.contents), "huntertwo") {
			t.Errorf("%s holds the secret", m.Name)
		}
	}
}

func TestAPackAndAnotherFileNeverReplaceEachOther(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	first, second := l.collect(), l.collect()
	invoke(t, "collect", "--root", l.root, "--output", l.path(userSettings["claude"])).exits(2, "no pack has that name")
	invoke(t, "audit", "--output", first, second).exits(2, "it is a pack")
	invoke(t, "collect", "--root", l.root, "--output", second).exits(0)
	invoke(t, "audit", first).exits(0)
}

func TestCanariesAloneAreNotCalledAGatesTests(t *testing.T) {
	l := paperLaptop(t)
	l.program("~/guard", guardScript)
	l.wire("claude", "/Users/dev/guard")
	l.audit("--run", "--format", "text").exits(0, "which stopped a few test commands")
}

func TestDiffDoesNotPassOnWhatItLeftUncompared(t *testing.T) {
	f := newSignedFolder(t)
	old, off := f.put("old.sh", scriptGate(t, "mkfs")), f.put("guard.sh", scriptGate(t, "nothing"))
	start := f.put("start.sh", fmt.Appendf(nil, ". %s", off))
	invoke(t, "diff", old, off, "--hook", "sh "+start, "--claim", "mkfs.programs").exits(2, "cannot be started likewise")
	bare := saveAs(t, "guard.sh", []byte("exit 0\n"))
	invoke(t, "diff", bare, off, "--hook", "sh "+off, "--page", toyPage, "--claim", "mkfs.programs").exits(2, "none were found", "--old-page")
}
