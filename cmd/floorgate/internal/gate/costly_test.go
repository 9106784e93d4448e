//go:build linux

package gate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkCostly gives each costly command to a built gate with the default layers, in a project of 30,000
// folders. It reports the median time and the highest peak memory of the whole process. Linux counts the
// benchmark's own memory as the least that a child has used.
func BenchmarkCostly(b *testing.B) {
	home := b.TempDir()
	binary, project := filepath.Join(home, "floorgate"), filepath.Join(home, "project")
	if out, err := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", binary, "../..").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for i := range 30_000 {
		if err := os.MkdirAll(fmt.Sprintf("%s/d%d/e%d", project, i/100, i%100), 0o700); err != nil {
			b.Fatal(err)
		}
	}
	for _, c := range costlyCalls() {
		b.Run(c.name, func(b *testing.B) {
			payload := must(json.Marshal(map[string]any{
				"cwd": project, "permission_mode": "default", "tool_name": c.tool, "tool_input": map[string]string{"command": c.command + c.tail},
			}))
			var times []time.Duration
			var peak int64
			for b.Loop() {
				var stderr strings.Builder
				hook := exec.Command(binary, "hook")
				hook.Env, hook.Stdin, hook.Stderr = []string{"HOME=" + home, "CLAUDE_PROJECT_DIR=" + project}, bytes.NewReader(payload), &stderr
				start := time.Now()
				err := hook.Run()
				times = append(times, time.Since(start))
				if err != nil && !strings.HasPrefix(stderr.String(), "floorgate: refused") || strings.Contains(stderr.String(), "not judged") {
					b.Fatalf("%v\n%.500s", err, &stderr)
				}
				peak = max(peak, int64(hook.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // 32 bits on some processors
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
		})
	}
}
