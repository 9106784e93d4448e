//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
)

// No test may read this machine's own homes.
func init() { liveRoot = "/nonexistent/floorcheck-test" }

// live makes the laptop the live machine, and its user the one who runs the command.
func (l *laptop) live(id int) {
	root, user := liveRoot, userID
	l.t.Cleanup(func() { liveRoot, userID = root, user })
	liveRoot, userID = l.root, func() int { return id }
	l.t.Setenv("HOME", l.home)
	l.t.Setenv("PATH", "/usr/bin:/bin")
	l.t.Chdir(l.root)
}

func (i invocation) installations() (all string) {
	for _, r := range i.results() {
		if r.Kind == verify.Installation && !strings.HasSuffix(r.Summary, "is not installed") {
			all += fmt.Sprintf("%s: %s; ", r.Subject, r.Status)
		}
	}
	return all
}

func TestAProjectThatSwitchesTheGateOffFailsByName(t *testing.T) {
	const project = "/Users/dev/my app"
	for harness, files := range map[string][]string{
		"claude": {"~/.claude.json", `{"projects":{"/Users/dev/app":{},"/Users/dev/gone":{},"` + project + `":{}}}`, ".claude/settings.local.json", `{"disableAllHooks":true}`},
		"codex": {"~/.codex/config.toml", `[projects."` + project + "\"]\ntrust_level = \"trusted\"\n" + codexTrust("/Users/dev/.codex/hooks.json", "Bash", gateHook, 60, ""),
			".codex/config.toml", "[features]\nhooks = false\n"},
		"gemini":  {"~/.gemini/trustedFolders.json", `{"` + project + `":"TRUST_FOLDER"}`, ".gemini/settings.json", `{"hooksConfig":{"enabled":false}}`},
		"copilot": {copilotState, `{"trustedFolders":["` + project + `"]}`, ".github/copilot/settings.json", `{"disableAllHooks":true}`},
		"cursor": {"~/Library/Application Support/Cursor/User/workspaceStorage/1/workspace.json", `{"folder":"file:///Users/dev/my%20app"}`,
			".cursor/hooks.json", settingsFor("cursor", gateHook+" || exit 2")},
	} {
		l := paperLaptop(t)
		l.wire(harness, gateHook)
		l.write(files[0], files[1])
		l.write(project+"/README", "")
		auditJSON(t, "--root", l.root).exits(0, "Projects read for")
		l.write(project+"/"+files[2], files[3])
		auditJSON(t, "--root", l.root).exits(1, "no working gate in "+project, project+"/"+files[2])
		auditJSON(t, "--root", l.root, "--home", "/Users/dev").exits(1, "no working gate in ~/my app")
		auditJSON(t, "--root", l.root, "--project", "/Users/dev/app", "--harness", "claude").exits(map[bool]int{true: 0, false: 2}[harness == "claude"])
		l.packAgrees()
	}
}

func TestAProjectOfOneAgentCountsForAnotherOnlyIfItFails(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	l.wire("gemini", gateHook)
	l.write("~/.claude.json", `{"projects":{"/Users/dev/lib":{}}}`)
	l.write("~/lib/.gemini/settings.json", "{}")
	l.write("~/lib/.cursor/hooks.json", settingsFor("cursor", "/missing"))
	auditJSON(t, "--root", l.root).exits(0)
	l.write("~/lib/.gemini/settings.json", `{"hooksConfig":{"enabled":false}}`)
	auditJSON(t, "--root", l.root).failsFor("off.hooksConfig.enabled project.unprotected")
}

func TestAnAuditCoversEveryUser(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	l.program("/usr/local/bin/claude", "")
	l.write("/root/.profile", "")
	l.write("/Users/Shared/.claude/settings.json", "{}")
	if got := auditJSON(t, "--root", l.root).exits(0).installations(); got != "claude: pass; " {
		t.Errorf("one user: %s", got)
	}
	l.write("/Users/ann/.claude/settings.json", "{}")
	l.write("/srv/build/.codex/config.toml", "")
	l.write("/etc/passwd", "ci:x:1001:1001::/srv/build:/bin/sh\nweb:x:33:33::/srv:/bin/sh\n")
	want := "claude for ann: fail; claude for dev: pass; claude for build: fail; codex for build: fail; "
	if got := auditJSON(t, "--root", l.root).exits(1, "/Users/ann/.claude").installations(); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	l.packAgrees()
	auditJSON(t, "--root", l.root, "--home", "/Users/dev").exits(0)
	auditJSON(t, "--root", l.root, "--home", "/home/nobody").exits(2, "is not a folder")
	auditJSON(t, "--root", l.root, "--home", "/Users/dev", "--project", "/Users/dev/none").exits(2, "is not a folder")
	invoke(t, "audit", "--root", l.root, "--output", l.path("/Users/ann/.claude/settings.json")).exits(2, "the audit reads that file")
}

func TestALiveAuditCoversYouAndWhomItMayRead(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	l.write("/Users/ann/.claude/settings.json", settingsFor("claude", gateHook))
	l.link("/Users/bob/.claude", ".claude") // not even root can read this
	l.live(501)
	want := "claude for ann: pass; claude: pass; /Users/bob: not checked; "
	if got := auditJSON(t).exits(0).installations(); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	userID = func() int { return 0 }
	auditJSON(t).exits(2, "claude for bob", "settings.unreadable")
	userID = func() int { return 501 }

	l.write("./.claude/settings.json", `{"disableAllHooks":true}`)
	auditJSON(t).exits(0)
	t.Chdir(l.project)
	auditJSON(t).exits(1, "no working gate in /Users/dev/app")
	t.Chdir(l.root)

	t.Setenv("CLAUDE_CODE_SIMPLE", "1")
	t.Setenv("ANTHROPIC_API_KEY", "sk-4f9a8c7e21")
	pack := filepath.Join(t.TempDir(), "mac.tar.gz")
	invoke(t, "collect", "-o", pack).exits(0)
	t.Setenv("CLAUDE_CODE_SIMPLE", "")
	want = "claude for ann: pass; claude: fail; /Users/bob: not checked; "
	if got := auditJSON(t, pack).exits(1, "off.CLAUDE_CODE_SIMPLE").installations(); got != want || strings.Contains(string(membersOf(t, pack)[0].contents), "sk-4f9") {
		t.Errorf("got %s\nwant %s, and no key in the manifest", got, want)
	}

	l.write("/tmp/trial/.claude/settings.json", "{}")
	t.Setenv("HOME", l.path("/tmp/trial"))
	if got := auditJSON(t).installations(); got != "claude: fail; " {
		t.Errorf("a scratch home led to other users: %s", got)
	}
}

func TestRunStartsNoHookOfAnotherUserOrOfAProjectThatWasOnlyFound(t *testing.T) {
	l, marker := paperLaptop(t), filepath.Join(t.TempDir(), "ran")
	l.program("/opt/guard", guardScript)
	l.program("/opt/theirs", "#!/bin/sh\n: >'"+marker+"'\n")
	l.wire("claude", "/opt/guard")
	l.write("~/.claude.json", `{"projects":{"/Users/dev/app":{}}}`)
	l.write("./.claude/settings.json", settingsFor("claude", "/opt/theirs"))
	l.write("/Users/ann/.claude/settings.json", settingsFor("claude", "/opt/theirs"))
	l.live(501)
	got := auditJSON(t, "--run").exits(2, "with --run as that user").installations()
	if _, err := os.Stat(marker); err == nil || got != "claude for ann: not checked; claude: pass; " {
		t.Errorf("%s; the marker: %v", got, err)
	}
}

func TestADamagedListOfProjectsIsNotAnEmptyOne(t *testing.T) {
	l := paperLaptop(t)
	l.wire("claude", gateHook)
	l.write("~/.claude.json", "")
	auditJSON(t, "--root", l.root).exits(0)
	l.write("~/.claude.json", `{"projects":{"/Users/dev/app":{},}}`)
	auditJSON(t, l.packAgrees()).exits(2, "/Users/dev/.claude.json", "a comma follows the last item")
}
