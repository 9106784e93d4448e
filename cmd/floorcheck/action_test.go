//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify/probe"
)

const actionDir = "../../.github/actions/floorcheck"

func TestActionScriptsHoldNoExpression(t *testing.T) {
	text, err := os.ReadFile(actionDir + "/action.yml")
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`(?m)^\s*run:\s*([|>]|.*\$\{\{).*`).Find(text); found != nil {
		t.Errorf("a step's script must be one line with no expression: %s", found)
	}
}

func TestActionPassesInputsAsDataAndKeepsTheWorstCode(t *testing.T) {
	script, err := filepath.Abs(actionDir + "/run.sh")
	if _, bashErr := exec.LookPath("bash"); err != nil || bashErr != nil {
		t.Skip("needs bash")
	}
	// The stand-in prints its arguments, and exits with the code in the variable that its command names.
	standIn := filepath.Join(t.TempDir(), "floorcheck")
	if err := os.WriteFile(standIn, []byte("#!/bin/sh\nprintf '<%s>' \"$@\"; echo; exit \"$(printenv \"$1\")\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	const odd = `a "b" $(touch x) *`
	for _, c := range []struct {
		env        []string
		code, says string
	}{
		{[]string{"INPUT_GATE=" + odd, "check=0"}, "0", "<check><--gate=" + odd + "><--harness=claude><--output=out/check.json>"},
		{[]string{"INPUT_GATE=g", "INPUT_BASELINE=" + odd, "check=0", "corpus=1"}, "1", "<corpus><--derived=0><--baseline=" + odd + ">"},
		{[]string{"INPUT_HOOK=" + odd, "INPUT_PAGE=" + odd, "contracts=1", "corpus=2"}, "1", "<--hook=" + odd + "><--harness=claude><--page=" + odd + ">"},
		{[]string{"INPUT_HOOK=h", "contracts=137", "corpus=0"}, "2", "<corpus>"},
		{[]string{"INPUT_HOOK=h", "INPUT_GATE=g", "check=0", "corpus=1"}, "0", "<check><--gate=g><--hook=h>"},
		{nil, "2", "or both"},
	} {
		cmd := exec.Command("bash", script, standIn)
		cmd.Dir = t.TempDir()
		cmd.Env = append(strings.Fields(`INPUT_GATE= INPUT_HOOK= INPUT_PAGE= INPUT_BASELINE= INPUT_HARNESS=claude INPUT_DERIVED=0
			INPUT_REPORT_DIR=out GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary`), append(c.env, "PATH="+os.Getenv("PATH"))...)
		log, err := cmd.CombinedOutput()
		outputs, _ := os.ReadFile(filepath.Join(cmd.Dir, "outputs"))
		if (err == nil) != (c.code == "0") || string(outputs) != "exit-code="+c.code+"\n" || !strings.Contains(string(log), c.says) {
			t.Errorf("%q: %v, outputs %q, want code %s and %q:\n%s", c.env, err, outputs, c.code, c.says, log)
		}
	}
}

func TestActionHoldsAHookToAPageWithoutContracts(t *testing.T) {
	script, err := filepath.Abs(actionDir + "/run.sh")
	self, _ := os.Executable()
	if _, bashErr := exec.LookPath("bash"); err != nil || bashErr != nil {
		t.Skip("needs bash")
	}
	harmless := pageWith(t, "", "mkfs.harmless")
	for _, c := range []struct {
		hook, page string
		code       int
		skips      bool
	}{
		{"exit 0", harmless, 0, true},
		{"exit 2", harmless, 1, true},
		{"exit 0", saveAs(t, "page.json", []byte("{")), 2, false},
	} {
		cmd := exec.Command("bash", script, self)
		cmd.Dir = t.TempDir()
		cmd.Env = append(strings.Fields(`BE_FLOORCHECK=1 INPUT_GATE= INPUT_BASELINE= INPUT_HARNESS=claude INPUT_REPORT_DIR=out
			GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary`), "INPUT_HOOK="+c.hook, "INPUT_PAGE="+c.page,
			"PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), probe.ScratchVariable+"="+emptyScratch(t))
		log, _ := cmd.CombinedOutput()
		summary, _ := os.ReadFile(filepath.Join(cmd.Dir, "summary"))
		if cmd.ProcessState.ExitCode() != c.code || strings.Contains(string(summary), "no contract was run") != c.skips {
			t.Errorf("%+v: got %v:\n%s", c, cmd.ProcessState, log)
		}
	}
}

func TestActionLeavesTheCallersGoAlone(t *testing.T) {
	paths, _ := filepath.Glob(actionDir + "/*")
	for _, path := range paths {
		if found := regexp.MustCompile(`uses:|GITHUB_ENV|GITHUB_PATH|env -w`).Find(contentsOf(t, path)); found != nil {
			t.Errorf("%s has %s, which can change later steps", path, found)
		}
	}
	// The Go on PATH cannot read go.mod, and the one in the tool cache says how it was called.
	tooOld := saveAs(t, "go", []byte("#!/bin/sh\nexit 1\n"))
	cached := saveAs(t, "go/1.24.0/x64/bin/go", []byte("#!/bin/sh\necho \"$GOTOOLCHAIN$GOOS $1\"\n"))
	for cache, want := range map[string]string{strings.TrimSuffix(cached, "/go/1.24.0/x64/bin/go"): "auto build\n", t.TempDir(): "needs Go 1.21"} {
		cmd := exec.Command("bash", actionDir+"/build.sh", t.TempDir())
		cmd.Env = []string{"PATH=" + filepath.Dir(tooOld) + ":/usr/bin:/bin", "RUNNER_TOOL_CACHE=" + cache, "GOTOOLCHAIN=local", "GOOS=plan9"}
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("want %q, got %s", want, out)
		}
	}
}

// TestMain lets a script start this test program as floorcheck.
func TestMain(m *testing.M) {
	if os.Getenv("BE_FLOORCHECK") != "" {
		gates = os.Getenv("BUILT_WITH")
		main()
	}
	m.Run()
}

func TestActionComparesAPullRequestWithItsBase(t *testing.T) {
	script, err := filepath.Abs(actionDir + "/compare.sh")
	self, _ := os.Executable()
	if _, gitErr := exec.LookPath("git"); err != nil || gitErr != nil {
		t.Skip("needs git")
	}
	f := newSignedFolder(t)
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", probe.ScratchVariable + "=" + emptyScratch(t),
		"BE_FLOORCHECK=1", "INPUT_HARNESS=claude", "INPUT_REPORT_DIR=out", "GITHUB_STEP_SUMMARY=summary", "GITHUB_EVENT_NAME=pull_request"}
	git := func(dir string, args ...string) string {
		cmd := exec.Command("git", append([]string{"-C", f.path(dir), "-c", "user.name=a", "-c", "user.email=a@example.invalid"}, args...)...)
		cmd.Env = env
		out, err := cmd.Output()
		f.ok(err)
		return strings.TrimSpace(string(out))
	}
	page := string(contentsOf(t, toyPage))
	f.put("origin/sub/page.json", []byte(page))
	f.put("origin/sub/guard.sh", scriptGate(t, "mkfs"))
	git("origin", "init", "-q")
	git("origin", "add", ".")
	git("origin", "commit", "-qm", "base")
	base := git("origin", "rev-parse", "HEAD")
	f.put("origin/sub/guard.sh", scriptGate(t, "nothing", `"/toy/two/"]`, `"/toy/two/", "/secret/"]`))
	git("origin", "commit", "-qam", "change")
	git(".", "clone", "-q", "--depth=1", "file://"+f.path("origin"), "clone")
	env = append(env, "EVENT_BASE="+base)

	gate := []string{"INPUT_GATE=guard.sh", "INPUT_HOOK=sh guard.sh", "INPUT_PAGE=page.json"}
	built := []string{"INPUT_GATE=built.sh", "INPUT_HOOK=sh built.sh"}
	f.put("clone/sub/built.sh", scriptGate(t, "mkfs"))
	for _, c := range []struct {
		env        []string
		page, says string
		code       int
	}{
		{gate, page, "1 added: loosens", 1},
		{append(gate, "EVENT_BASE=stale", "GITHUB_SHA="+git("clone", "rev-parse", "HEAD")), page + "\n\n", "mkfs.programs", 1},
		{gate, strings.Replace(page, "A format.", "Nothing.", 1), "the page was edited", 0},
		{[]string{"INPUT_HOOK=sh guard.sh"}, page, "The gate has loosened (verdicts)", 1},
		{built, page, "The base holds no gate", 2},
		{append(built, "INPUT_BUILD=cp guard.sh built.sh"), page, "Nothing that was compared has loosened", 0},
		{append(gate, "INPUT_BASE=absent"), page, "could not be fetched", 2},
		{append(gate, "INPUT_BASE=none"), page, "", 0},
		{append(gate, "EVENT_BASE="), page, "", 0},
	} {
		f.put("clone/sub/page.json", []byte(c.page))
		summary := f.put("clone/sub/summary", nil)
		cmd := exec.Command("bash", script, self, "--claim=mkfs.programs")
		cmd.Dir, cmd.Env = f.path("clone/sub"), slices.Concat(env, c.env)
		log, _ := cmd.CombinedOutput()
		text := string(f.read(summary))
		if cmd.ProcessState.ExitCode() != c.code || !strings.Contains(text, c.says) || (text == "") != (c.says == "") || strings.Contains(text+string(log), "secret") {
			t.Errorf("%q: want exit code %d, %q and no value; got %v:\n%s\n%s", c.env, c.code, c.says, cmd.ProcessState, text, log)
		}
	}
}
