package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A contender is one program with one payload.
type contender struct {
	name    string
	argv    []string
	command string
	exit    int
	every   int // it runs in one round out of this many
	times   []time.Duration
}

// BenchmarkProcess times whole processes in turn, so that all of them meet the same load, and prints
// each median beside that of an empty static Go program.
func BenchmarkProcess(b *testing.B) {
	const ordinary, refused = "git status --short && go test ./... 2>&1 | tail -20", "rm -rf ~/Documents"
	home := b.TempDir()
	empty := filepath.Join(home, "empty.go")
	if err := os.WriteFile(empty, []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	hook := []string{buildStatic(b, "."), "hook"}
	large := func(size int) string { return strings.Repeat("echo some words\n", size/16) + refused }
	contenders := []*contender{
		{name: "empty Go program", argv: []string{buildStatic(b, empty)}, command: ordinary, every: 1},
		{name: "floorgate, ordinary command", argv: hook, command: ordinary, every: 1},
		{name: "floorgate, refusal and receipt", argv: hook, command: refused, exit: 2, every: 1},
		{name: "floorgate, 1 MiB", argv: hook, command: large(1 << 20), exit: 2, every: 100},
		{name: "floorgate, 10 MiB", argv: hook, command: large(10 << 20), exit: 2, every: 200},
	}
	if other, err := exec.LookPath("cc-safety-net"); err == nil {
		contenders = append(contenders, &contender{name: "cc-safety-net, ordinary command", argv: []string{other, "hook", "--coding-cli"}, command: ordinary, every: 20})
	}
	for round := 0; b.Loop(); round++ {
		for i := range contenders {
			if c := contenders[(i+round)%len(contenders)]; round%c.every == 0 {
				c.run(b, home)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\n%-34s %6s %10s %7s\n", "program", "runs", "median ms", "ratio")
	for _, c := range contenders {
		fmt.Printf("%-34s %6d %10.2f %7.2f\n", c.name, len(c.times), 1000*c.median(), c.median()/contenders[0].median())
	}
}

func buildStatic(b *testing.B, source string) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "program")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

func (c *contender) run(b *testing.B, home string) {
	b.Helper()
	project := filepath.Join(home, "project")
	if err := os.MkdirAll(project, 0o700); err != nil {
		b.Fatal(err)
	}
	payload, err := json.Marshal(map[string]any{
		"session_id": "1", "transcript_path": filepath.Join(home, "1.jsonl"), "cwd": project, "permission_mode": "default",
		"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": map[string]string{"command": c.command},
	})
	if err != nil {
		b.Fatal(err)
	}
	cmd := exec.Command(c.argv[0], c.argv[1:]...)
	cmd.Dir, cmd.Stdin = project, bytes.NewReader(payload)
	cmd.Env = []string{"HOME=" + home, "CLAUDE_PROJECT_DIR=" + project, "PATH=" + os.Getenv("PATH")}
	start := time.Now()
	err = cmd.Run()
	c.times = append(c.times, time.Since(start))
	if cmd.ProcessState.ExitCode() != c.exit {
		b.Fatalf("%s: %v, want exit status %d", c.name, err, c.exit)
	}
}

func (c *contender) median() float64 {
	slices.Sort(c.times)
	return c.times[len(c.times)/2].Seconds()
}
