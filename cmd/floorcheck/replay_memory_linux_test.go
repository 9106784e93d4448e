package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// BenchmarkReplayMemory reports the peak memory of a whole replay of a 250 MB transcript.
func BenchmarkReplayMemory(b *testing.B) {
	home := b.TempDir()
	binary, transcript := filepath.Join(home, "floorcheck"), filepath.Join(home, "session.jsonl")
	if out, err := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for _, c := range []struct {
		name                      string
		distinct, written, output int
	}{
		{"20,000 distinct commands", 20_000, 0, 12_000},
		{"short calls that repeat", 1000, 0, 100},
		{"lines of 8 MB", 1000, 8_000_000, 8_000_000},
	} {
		b.Run(c.name, func(b *testing.B) {
			writeTranscript(b, transcript, c.distinct, c.written, c.output)
			var peak int64
			for b.Loop() {
				replay := exec.Command(binary, "replay", "--hook", "true", transcript)
				replay.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
				if out, err := replay.CombinedOutput(); err != nil || strings.Contains(string(out), "skipped") {
					b.Fatalf("%v\n%.1000s", err, out)
				}
				peak = max(peak, int64(replay.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // 32 bits on some processors
			}
			b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
		})
	}
}

// writeTranscript repeats a turn that runs a command, writes a file of one size and gets an output of another.
func writeTranscript(b *testing.B, path string, distinct, written, output int) {
	const (
		call = `{"type":"assistant","cwd":"/home/dev/code/app","message":{"content":[{"type":"tool_use","id":"toolu_%024d","name":"Bash","input":` +
			`{"command":"cd /home/dev/code/app && go test ./internal/parser/... -run TestCase%d -count=1 2>&1 | tail -n 40"}},` +
			`{"type":"tool_use","name":"Write","input":{"content":"`
		result = `"}}]}}` + "\n" + `{"type":"user","cwd":"/home/dev/code/app","message":{"content":[{"type":"tool_result","content":"`
		end    = `"}]}}` + "\n"
	)
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	w, text := bufio.NewWriter(file), strings.Repeat("x", max(written, output))
	for turn, size := 0, 0; size < 250e6 && err == nil; turn++ {
		// No long line is built in memory, since Linux counts this process's peak towards its child's.
		for _, part := range []string{fmt.Sprintf(call, turn, turn%distinct), text[:written], result, text[:output], end} {
			_, err = w.WriteString(part) // an error stays
			size += len(part)
		}
	}
	if err := errors.Join(err, w.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
}
