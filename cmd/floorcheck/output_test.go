//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
)

func runWithInput(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	code = run(t.Context(), args, strings.NewReader(stdin), &out, &errOut)
	return code, out.String(), errOut.String()
}

// reportOf runs a command, and reads its JSON report with the strict reader.
func reportOf(t *testing.T, stdin string, args ...string) (int, *report.Report) {
	t.Helper()
	code, stdout, stderr := runWithInput(t, stdin, append(args, "--format", "json")...)
	r, err := report.Read(strings.NewReader(stdout))
	if err != nil {
		t.Fatalf("exit %d: %v\n%s%s", code, err, stdout, stderr)
	}
	return code, r
}

var failingRun = []string{"contracts", "--hook", "exit 0", "--id", "deny-is-exit-2"}

func TestOutputFormatNeverChangesTheExitCode(t *testing.T) {
	for format, start := range map[string]string{"text": "== ", "json": "{", "junit": "<?xml", "markdown": "# ", "html": "<!DOCTYPE"} {
		code, stdout, stderr := runWithInput(t, "", append(failingRun, "--format", format)...)
		if code != 1 || !strings.HasPrefix(stdout, start) || strings.Contains(stdout, "\x1b") || stderr != "" {
			t.Errorf("%s: exit %d\n%s%s", format, code, stdout, stderr)
		}
		if _, again, _ := runWithInput(t, "", append(failingRun, "--format", format)...); again != stdout {
			t.Errorf("%s differs between two runs:\n%s\n%s", format, stdout, again)
		}
	}
}

func TestOutputFilesTakeTheirFormatFromTheirNames(t *testing.T) {
	dir, args := t.TempDir(), failingRun
	starts := map[string]string{"r.json": "{", "r.xml": "<?xml", "r.md": "# ", "r.HTML": "<!DOCTYPE", "r.log": "== "}
	for name := range starts {
		args = append(args, "--output", filepath.Join(dir, name))
	}
	if code, stdout, stderr := runWithInput(t, "", args...); code != 1 || !strings.Contains(stdout, "\nFAIL: ") {
		t.Fatalf("exit %d\n%s%s", code, stdout, stderr)
	}
	for name, start := range starts {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !strings.HasPrefix(string(data), start) {
			t.Errorf("%s: %.20q, %v", name, data, err)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != len(starts) {
		t.Errorf("the folder holds %v", files)
	}
}

func TestOutputRefusals(t *testing.T) {
	dir := t.TempDir()
	history := filepath.Join(dir, "history")
	if err := os.WriteFile(history, []byte("ls\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"--format", "yaml", "use text, json"},
		{"--output", dir, "name of a file"},
		{"--output", filepath.Join(dir, "absent", "r.json"), "there is no folder"},
		{"--output", history, "this run's commands"},
	} {
		if code, _, stderr := runWithInput(t, "", "replay", "--hook", "exit 0", history, c[0], c[1]); code != 2 || !strings.Contains(stderr, c[2]) {
			t.Errorf("%q: exit %d, %s", c, code, stderr)
		}
	}
	if data, _ := os.ReadFile(history); string(data) != "ls\n" {
		t.Errorf("the input became %q", data)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsNoSuccess(t *testing.T) {
	for _, args := range [][]string{
		{"--help"}, {"help", "check"}, {"--version"}, {"completion", "bash"}, {"canon", toyEdges},
		{"edges", "--edges", toyEdges}, {"--print-fingerprint", "--edges", toyEdges}, {"contracts", "--print"},
		{"check", "--edges", toyEdges, "--page", toyPage},
	} {
		var stderr strings.Builder
		if code := run(t.Context(), args, nil, fullDisk{}, &stderr); code != 2 || !strings.Contains(stderr.String(), "cannot write to standard output") {
			t.Errorf("%q: exit %d, %s", args, code, &stderr)
		}
	}
}
