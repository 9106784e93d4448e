//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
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
