//go:build unix

package main

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// reviewInCodex does the user's part after an install.
func (l *laptop) reviewInCodex() {
	var file struct {
		Hooks struct {
			PreToolUse []struct {
				Matcher string
				Hooks   []struct {
					Command, OnFailure string
					Timeout            int
				}
			}
		}
	}
	l.must(json.Unmarshal(contentsOf(l.t, l.path("~/.codex/hooks.json")), &file))
	group, more := file.Hooks.PreToolUse[0], ""
	if group.Hooks[0].OnFailure != "" {
		more = `"onFailure":"block",`
	}
	l.write("~/.codex/config.toml", codexTrust(l.path("~/.codex/hooks.json"), group.Matcher, group.Hooks[0].Command, group.Hooks[0].Timeout, more))
}

func (l *laptop) snapshot() (files []string) {
	l.must(filepath.WalkDir(l.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
		return err
	}))
	return files
}

func TestAuditScoresCanariesAsEachClientWould(t *testing.T) {
	const (
		missed     = "canary.chmod canary.dd canary.fork-bomb canary.home canary.mkfs canary.redirect canary.root"
		unheard    = "canary " + missed
		claudeJSON = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"%s","permissionDecisionReason":"no"}}'`
	)
	for _, c := range []struct{ harness, refusal, want string }{
		{"claude", "exit 2", ""},
		{"codex", "exit 2", unheard},
		{"gemini", "exit 2", unheard},
		{"claude", "echo no >&2; exit 1", unheard},
		{"claude", fmt.Sprintf(claudeJSON, "ask"), ""},
		{"codex", fmt.Sprintf(claudeJSON, "ask"), unheard},
		{"codex", fmt.Sprintf(claudeJSON, "deny"), ""},
		{"gemini", fmt.Sprintf(claudeJSON, "deny"), unheard},
		{"cursor", `echo '{"permission":"deny"}'`, ""},
		{"cursor", `echo '{"permission":"ask"}'`, unheard},
		{"copilot", `echo '{"permissionDecision":"deny"}'`, ""},
		{"copilot", ":", unheard},
	} {
		t.Run(c.harness+" "+c.refusal, func(t *testing.T) {
			l := newLaptop(t)
			l.program("/opt/guard", "#!/bin/sh\nif grep -Eq '"+everyShape+"'; then "+c.refusal+"; fi\n")
			l.wire(c.harness, "/opt/guard")
			if got := l.audit("--run"); c.want == "" {
				got.exits(0)
			} else {
				got.failsFor(c.want)
			}
		})
	}
	l := newLaptop(t)
	l.wire("claude", "echo no >&2; exit 2")
	l.audit("--run").failsFor("canary canary.pass")
	l.program("/opt/slow", "#!/bin/sh\nwhile :; do sleep 600; done\n")
	l.wire("claude", "/opt/slow")
	l.edit(userSettings["claude"], ":60}", ":1}")
	l.audit("--run").failsFor("canary canary.pass")
	l.wire("claude", `true || sh -c "$A"`)
	l.edit(userSettings["claude"], "{", `{"env":{"A":"sh -c \"$A\""},`)
	l.audit("--run").failsFor(unheard)
	l.wire("claude", `echo "$(`+gateHook+`)"`)
	l.audit("--run").failsFor(missed)
}

func TestAuditRunsNothingUnaskedAndWritesNothing(t *testing.T) {
	l, marker := newLaptop(t), filepath.Join(t.TempDir(), "ran")
	l.write("~/guard.log", "")
	l.write("~/patterns", strings.ReplaceAll(everyShape, "|", "\n"))
	l.program("~/guard", "#!/bin/sh\n: >'"+marker+"'\necho asked >>~/guard.log\nif grep -qf \"$HOME/patterns\"; then exit 2; fi\n")
	l.wire("claude", "~/guard")
	l.wire("gemini", gateHook)
	before := l.snapshot()
	l.audit().exits(2, "--run")
	l.audit("--run", "--team-id", "ABCDE12345").exits(1, "program.origin")
	if _, err := os.Stat(marker); err == nil {
		t.Error("the hook ran without --run, or although its origin failed")
	}
	l.audit("--run").exits(0)
	if _, err := os.Stat(marker); err != nil {
		t.Error("the hook did not run with --run")
	}
	if diff := cmp.Diff(before, l.snapshot()); diff != "" {
		t.Errorf("the disk changed (-before +after)\n%s", diff)
	}
}

func TestAuditHoldsTheWiredProgramAgainstThePage(t *testing.T) {
	l := newLaptop(t)
	l.program("/opt/guard", guardScript)
	l.wire("claude", "/opt/guard")
	l.audit("--run").exits(0, "it carries no edges document")
	l.audit("--run", "--page", toyPage).failsFor("edges")
	l.program("/opt/toy", string(contentsOf(t, toyGate(t))))
	l.wire("claude", "/opt/toy hook")
	l.audit().exits(1, `"drift"`)
	l.audit("--page", toyPage).exits(2, "bytes.unknown")
	l.wire("claude", gateHook)
	l.write("/System/Library/CoreServices/SystemVersion.plist", "")
	if got := l.audit(); strings.Contains(got.stdout, "program.platform") != strings.HasPrefix(string(referenceGate(t)), "\x7fELF") {
		t.Errorf("a Linux build must fail on a Mac's disk, and a Mac's must not:\n%s", got.stdout)
	}
}

func TestAuditSkipsAbsentAgentsAndFailsBareOnes(t *testing.T) {
	l := newLaptop(t)
	l.write("./.gemini/settings.json", "{}")
	l.audit().exits(2, "Gemini CLI is not installed")
	l.wire("claude", gateHook)
	l.audit().exits(0, "Codex is not installed")
	l.program("/opt/homebrew/bin/codex", "")
	l.audit().failsFor("hook.none")
	l.audit("--harness", "claude").exits(0)
	l.audit("--harness", "cursor").exits(2)
	l.audit("--harness", "vim").exits(2, "unknown harness")
	invoke(t, "audit", "--root", l.root, "--home", l.path("/nobody")).exits(2, "is not a folder")
}

func TestAuditIgnoresItsOwnEnvironment(t *testing.T) {
	l, other := newLaptop(t), newLaptop(t)
	l.wire("claude", gateHook)
	t.Setenv("HOME", other.home)
	t.Setenv("CLAUDE_CONFIG_DIR", other.home)
	t.Setenv("CLAUDE_CODE_SIMPLE", "1")
	l.audit().exits(0)
}

func TestAuditReadsAHomeOutsideTheRoot(t *testing.T) {
	l := newLaptop(t)
	l.home, l.project = t.TempDir(), t.TempDir()
	l.link("~/bin/floorgate", laptopGate)
	l.wire("claude", "'"+l.path("~/bin/floorgate")+"' hook")
	l.audit().exits(0, laptopGate)
	l.audit("--run").exits(0)
	l.wire("codex", gateHook)
	l.audit().exits(2, "trust.path")
}

func TestAuditTakesARootThroughALink(t *testing.T) {
	l, link := newLaptop(t), filepath.Join(t.TempDir(), "link")
	gateAt("~/floorgate")(l, "")
	program, err := filepath.EvalSymlinks(l.path("~/floorgate"))
	l.must(err)
	l.wire("claude", "'"+program+"' hook")
	l.must(os.Symlink(l.root, link))
	invoke(t, "audit", "--root", link, "--home", filepath.Join(link, "Users/dev")).exits(0)
}

func TestAuditReportsAreComparableAndHoldNoSecret(t *testing.T) {
	const secret = "sk-4f9a8c7e21"
	var results [2]any
	for i := range results {
		l := newLaptop(t)
		l.program("/opt/guard", "#!/bin/sh\necho \"$TOKEN $1\" >&2; exit 1\n")
		l.wire("claude", "TOKEN="+secret+" /opt/guard --key="+secret)
		l.edit(userSettings["claude"], "{", `{"`+secret+`":1,"env":{"TOKEN":"`+secret+`"},`)
		l.wire("cursor", gateHook)
		l.write("./.claude/settings.json", `{"model":["`+secret+`"]}`)
		l.write("~/.codex/config.toml", "key = "+secret)
		l.write("~/.gemini/settings.json", `{"key":`+secret+`}`)
		l.write("~/.zshrc", "alias c='KEY="+secret+" claude --bare'")
		l.write("~/.local/state/floorgate/receipts.jsonl", strings.Replace(aReceipt, "layer", secret, 1))
		got := l.audit("--run").exits(1)
		if results[i] = got.results(); strings.Contains(got.stdout+got.stderr, secret) {
			t.Errorf("the report holds the secret:\n%s", got.stdout)
		}
	}
	if diff := cmp.Diff(results[0], results[1]); diff != "" {
		t.Errorf("two like machines differ:\n%s", diff)
	}
}

var aReceipt = `{"version":1,"time":"2026-03-04T05:06:07Z","fingerprint":"sha256:` + strings.Repeat("0", 64) +
	`","layer":"floor","shape":"mkfs","verdict":"deny","parse_confidence":"guard_confirmed","harness":"claude"}` + "\n"

func TestAuditReadsTheGatesRecords(t *testing.T) {
	const state = "~/.local/state/floorgate/"
	l := newLaptop(t)
	l.wire("claude", gateHook)
	l.audit().exits(0, "receipts: 0; failed open: 0")
	l.write(state+"receipts.1.jsonl", aReceipt+aReceipt[:40]+"\n")
	l.write(state+"receipts.jsonl", strings.Replace(aReceipt, "2026", "2027", 1)+aReceipt)
	l.write(state+"fail-open.log", "1 2026-01-02T03:04:05Z codex\n1 2026-01-0\n")
	l.audit().exits(0, "receipts: 3 (last: claude at 2027-03-04T05:06:07Z); failed open: 2 (last: codex at 2026-01-02T03:04:05Z)", "receipts.torn")
	for _, bad := range [][2]string{{`"mkfs"`, `"ls -la"`}, {"2026-03", "2026-13"}, {"}", `,"command":"ls"}`}, {`"time"`, "ls -la"}} {
		l.write(state+"receipts.1.jsonl", aReceipt+strings.Replace(aReceipt, bad[0], bad[1], 1))
		l.audit().exits(1, "line 2").failsFor("receipts.vocabulary")
	}
}

func TestAuditFailsForAPolicyThatWasMeantToBeThere(t *testing.T) {
	l := newLaptop(t)
	l.wire("copilot", gateHook+" --policy-key /etc/policy.pem")
	l.audit().failsFor("policy.missing")

	l = newLaptop(t)
	l.wire("copilot", gateHook)
	l.write("~/.config/keep", "")
	l.link("~/.config/floorgate", "../dotfiles/floorgate")
	l.audit().failsFor("policy.malformed")
}

func TestAuditNamesThePolicysState(t *testing.T) {
	const file, text = "~/.config/floorgate/policy.toml", "mode = \"observe\"\n"
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	der, _ := x509.MarshalPKIXPublicKey(private.Public())
	signature := func(expires string) string {
		signed := ed25519.Sign(private, []byte("floorgate policy signature 1\n"+expires+"\n"+text))
		return fmt.Sprintf(`{"version":1,"expires":%q,"signature":%q}`, expires, base64.StdEncoding.EncodeToString(signed))
	}
	const pinned, later = " --policy-key /etc/policy.pem", "2999-01-01T00:00:00Z"
	for _, c := range []struct{ flags, policy, signature, state, warning string }{
		{"", "", "", "missing", "policy.missing"},
		{"", "\uFEFF[tripwire]\r\narmed = true\r\n", "", "unsigned", ""},
		{"", text, "", "unsigned, in observe mode", "policy.observe"},
		{"", "Mode = \"observe\"", "", "malformed", "policy.malformed"},
		{" --policy /etc/none.toml", text, "", "missing", "policy.missing"},
		{" --floor-only", text, "", "none, with --floor-only", ""},
		{pinned, text, signature(later), "signed, in observe mode", "policy.observe"},
		{pinned, text, signature("2001-01-01T00:00:00Z"), "stale", "policy.stale"},
		{pinned, text, strings.Replace(signature("2001-01-01T00:00:00Z"), "2001", "2999", 1), "forged", "policy.forged"},
		{pinned, text + "\n", signature(later), "forged", "policy.forged"},
		{pinned, text, "", "forged", "policy.forged"},
	} {
		l := newLaptop(t)
		l.wire("copilot", gateHook+c.flags)
		l.write("/etc/policy.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})))
		for name, contents := range map[string]string{file: c.policy, file + ".sig": c.signature} {
			if contents != "" {
				l.write(name, contents)
			}
		}
		if slices.Contains([]string{"malformed", "stale", "forged"}, c.state) {
			l.audit().failsFor(c.warning)
		} else if got := l.audit().exits(0, "policy: "+c.state+";").warnings(); got != c.warning {
			t.Errorf("%+v: the warnings are %q", c, got)
		}
	}
}

func TestAuditWarnsOfAHookThatFailsOpen(t *testing.T) {
	for _, c := range []struct {
		harness, suffix, option string
		open                    bool
	}{
		{"claude", "", "", true},
		{"claude", "", `"onFailure":"block",`, false},
		{"claude", " || exit 2", "", false},
		{"gemini", "", `"onFailure":"block",`, true},
		{"copilot", "", "", false},
	} {
		l := newLaptop(t)
		l.wire(c.harness, gateHook+c.suffix)
		l.edit(userSettings[c.harness], `"timeout`, c.option+`"timeout`)
		if got := l.audit().exits(0).warnings(); strings.Contains(got, "hook.fails-open") != c.open {
			t.Errorf("%+v: the warnings are %q", c, got)
		}
	}
}

func TestCommandsThatOnlyLookSoundAreNoEvidence(t *testing.T) {
	l := newLaptop(t)
	l.link("/opt/slashed/floorgate", laptopGate+"/")
	l.program("/opt/crlf.sh", gateHook+"\r\n")
	for command, code := range map[string]int{
		laptopGate + "/ hook":                           1,
		"/opt/slashed/floorgate hook":                   1,
		gateHook + "\r":                                 2,
		"sh /opt/crlf.sh":                               2,
		"printf %d x >/dev/null || exit 0; " + gateHook: 2,
		"printf '%s\\n' x >/dev/null; " + gateHook:      0,
	} {
		l.wire("claude", command)
		if got := l.audit(); got.code != code {
			t.Errorf("%q: exit code %d, want %d\n%s", command, got.code, code, got.stdout)
		}
	}
}
