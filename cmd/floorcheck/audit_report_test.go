//go:build unix

package main

import (
	"regexp"
	"strings"
	"testing"
)

// packNamed collects a laptop on which Claude Code is protected, after a change.
func packNamed(t *testing.T, name string, change alteration) string {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	l.write("~/.claude.json", `{"projects":{"/Users/dev/app":{}}}`)
	l.write("/etc/os-release", "PRETTY_NAME=\"Debian 13\"\n")
	if change != nil {
		change(l, userSettings["claude"])
	}
	return l.collect("--name", name)
}

func TestAReportOpensWithASentenceForEachMachine(t *testing.T) {
	const protected = "dev's Claude Code is protected by floorgate (devel), whose bytes match a known build"
	for want, change := range map[string]alteration{
		protected + "; nothing needs doing.": nil,
		"dev's Codex is not protected, because no gate is set up; " + protected + "; as the next step, run 'floorgate install --harness codex'.": writing("~/.codex/config.toml", ""),
		"dev's Claude Code is not protected in the project /Users/dev/app, because a setting switches the gate off; " +
			"as the next step, remove the setting in /Users/dev/app/.claude/settings.json.": writing("./.claude/settings.json", `{"disableAllHooks":true}`),
		"dev's Claude Code is not shown to be protected, because nothing shows that the gate works; as the next step, audit or collect with --run on the audited machine itself.": func(l *laptop, _ string) {
			l.program(laptopGate, string(l.gate)+"other")
		},
		"dev's Claude Code is not shown to be protected, because the gate differs from its published claims; " +
			"as the next step, install the release of the gate that the page is about, or audit with this gate's own --page.": func(l *laptop, _ string) {
			l.program(laptopGate, strings.Replace(string(l.gate), "/var/tmp", "/var/tmq", 1))
		},
		protected + "; the gate's records hold something that they should not; as the next step, read that line.": writing("~/.local/state/floorgate/receipts.jsonl", "ls\n"),
	} {
		pack := packNamed(t, "mac-7", change)
		text := invoke(t, "audit", pack, "--auditor", "Example Ltd").stdout
		if first, _, _ := strings.Cut(text, "\n"); first != "On mac-7, "+want {
			t.Errorf("got  %s\nwant On mac-7, %s", first, want)
		}
		for _, format := range []string{"text", "markdown", "html"} {
			shown := invoke(t, "audit", pack, "--auditor", "Example Ltd", "--format", format).stdout
			for _, fact := range []string{"Debian 13", " UTC", "Example Ltd", laptopGate, "sha256:"} {
				if !strings.Contains(shown, fact) {
					t.Errorf("%s lacks %q", format, fact)
				}
			}
			if strings.Contains(shown, "Gemini") || strings.Contains(shown, "<script") {
				t.Errorf("%s names an agent that is not installed, or has a script", format)
			}
		}
	}
}

func TestAFleetHasItsFailuresFirstAndShowsTheOddGate(t *testing.T) {
	off := prefixing(`"disableAllHooks":true`)
	packs := []string{
		packNamed(t, "a-sound", nil), packNamed(t, "b-bare", writing("~/.codex/config.toml", "")), packNamed(t, "c-off", off),
		packNamed(t, "d-odd", func(l *laptop, _ string) { l.program(laptopGate, string(l.gate)+"other") }), packNamed(t, "e-off", off),
	}
	const want = `Machine Claude Code Codex Gate
Not protected: a setting switches the gate off (2)
c-off not protected …
e-off not protected …
Not protected: no gate is set up (1)
b-bare protected not protected …
Not settled: nothing shows that the gate works (1)
d-odd not settled … (differs)
Protected (1)
a-sound protected …`
	matrix := func(i invocation) string {
		_, text, _ := strings.Cut(i.exits(1, "1 of 5 machines is protected, 3 are not and 1 could not be settled").stdout, "== Machines by agent\n\n")
		text, _, _ = strings.Cut(text, "\n\n")
		return regexp.MustCompile(`(?m)^ +|( ) +`).ReplaceAllString(changing.ReplaceAllString(text, "…"), "$1")
	}
	if got := matrix(invoke(t, append([]string{"audit"}, packs...)...)); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	first := saveAs(t, "first.json", []byte(auditJSON(t, packs[:3]...).stdout))
	second := saveAs(t, "second.json", []byte(auditJSON(t, packs[3:]...).stdout))
	if got := matrix(invoke(t, "merge", first, second)); got != want {
		t.Errorf("merged:\n%s\nwant:\n%s", got, want)
	}
	forged := strings.Replace(string(contentsOf(t, second)), `"result": 0`, `"result": 99`, 1)
	invoke(t, "merge", saveAs(t, "forged.json", []byte(forged))).exits(2, "not its own")
}

func TestAMachineWithoutAnAgentDoesNotHideInAFleet(t *testing.T) {
	invoke(t, "audit", packNamed(t, "mac-7", nil), paperLaptop(t).collect("--name", "empty")).exits(2, "On empty, no coding agent was found")
}

func TestAnAuditOfVersion1OpensInMerge(t *testing.T) {
	const stored = "testdata/audit-version-1.json"
	now := saveAs(t, "now.json", []byte(auditJSON(t, packNamed(t, "mac-7", nil)).stdout))
	text := invoke(t, "merge", stored, now).exits(1, "On mac-7, dev's Claude Code is protected", "On audit-version-1, Codex is not protected, because no gate is set up; "+
		"Claude Code is protected by floorgate, whose constants match its claims, though it was not tested").stdout
	if strings.Contains(text, "not installed") {
		t.Errorf("an agent that is not installed takes a row:\n%s", text)
	}
	if got := invoke(t, "merge", stored, "--format", "json").results(); len(got) != 7 {
		t.Errorf("%d results are left of 7", len(got))
	}
}
