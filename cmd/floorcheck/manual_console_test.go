//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// An exampleMachine is the one that the manual's examples are typed on, built in a scratch folder. The user
// stands in /home/dev/code/app.
type exampleMachine struct {
	t                *testing.T
	root, home, gate string
}

func newExampleMachine(t *testing.T) exampleMachine {
	gate, root := referenceGate(t), filepath.Join(emptyScratch(t), "machine")
	m := exampleMachine{t, root, root + "/home/dev", root + "/usr/local/bin/floorgate"}
	app := m.home + "/code/app"
	for path, contents := range map[string][]byte{
		m.gate: gate, m.home + "/.claude/CLAUDE.md": nil, m.home + "/Pictures/cat.jpg": []byte("12345"), app + "/old/log.txt": []byte("12345"),
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, contents, 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(m.home+"/Pictures", app+"/old/photos"); err != nil {
		t.Fatal(err)
	}
	t.Chdir(app)
	t.Setenv("HOME", m.home)
	t.Setenv("PATH", filepath.Dir(m.gate))
	return m
}

// start runs one of our two programs, and never anything else. It returns both streams and the exit code.
func (m exampleMachine) start(stdin string, call []string) (output string, code int) {
	m.t.Helper()
	if len(call) > 1 && slices.Contains([]string{"install", "uninstall", "status", "audit"}, call[1]) {
		call = slices.Concat(call[:2], []string{"--home", m.home, "--root", m.root}, call[2:])
	}
	switch {
	case call[0] == "floorcheck" && !slices.Contains(call, "--hook"):
		var out strings.Builder
		code = run(m.t.Context(), call[1:], strings.NewReader(stdin), &out, &out)
		return out.String(), code
	case call[0] == "floorgate" && !slices.Contains(call, "--"):
		cmd := exec.Command(m.gate, call[1:]...)
		cmd.Env, cmd.Stdin = []string{"HOME=" + m.home, "PATH=" + filepath.Dir(m.gate)}, strings.NewReader(stdin)
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			m.t.Fatal(err)
		}
		return string(out), cmd.ProcessState.ExitCode()
	}
	m.t.Fatalf("%q would start another program: show it in an sh block, or add it to untypable", call)
	return "", 0
}

// typeIn follows a line that is one call, perhaps after "echo TEXT |".
func (m exampleMachine) typeIn(line string) string {
	calls, stdin := exampleCalls(m.t, line), ""
	if len(calls) == 2 && calls[0][0] == "echo" {
		calls, stdin = calls[1:], strings.Join(calls[0][1:], " ")+"\n"
	}
	if len(calls) != 1 {
		m.t.Fatalf("%s is not one call", line)
	}
	output, _ := m.start(stdin, calls[0])
	return strings.ReplaceAll(output, m.root, "")
}

// untypable lists the starts of the examples that need a checkout or a terminal.
var untypable = []string{"make ", "floorgate confirm "}

// changing matches times, and digests of what differs between runs.
var changing = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}Z|\d{8}-\d{6}-[0-9a-f]{6}|\b[0-9a-f]{12}\b|sha256:[0-9a-f…]+`)

func TestManualExamplesGiveTheOutputShown(t *testing.T) {
	steady := func(output string) []string {
		return strings.Split(changing.ReplaceAllString(strings.TrimSpace(output), "…"), "\n")
	}
	pagesRun := 0
	for _, page := range manualPages(t) {
		var steps []consoleStep
		for _, block := range page.blocks {
			steps = append(steps, block.steps()...)
		}
		steps = slices.DeleteFunc(steps, func(s consoleStep) bool {
			return slices.ContainsFunc(untypable, func(start string) bool { return strings.HasPrefix(s.line, start) })
		})
		if len(steps) == 0 {
			continue
		}
		pagesRun++
		t.Run(filepath.Base(page.path), func(t *testing.T) {
			machine := newExampleMachine(t)
			for _, step := range steps {
				if diff := cmp.Diff(steady(step.output), steady(machine.typeIn(step.line))); diff != "" {
					t.Errorf("$ %s (-want +got):\n%s", step.line, diff)
				}
			}
		})
	}
	if pagesRun == 0 {
		t.Error("no example was found")
	}
}
