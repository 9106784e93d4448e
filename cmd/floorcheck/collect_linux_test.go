package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A workstation is a scratch machine with the real gate in all five agents, and a floorcheck that knows that gate.
type workstation struct {
	*laptop
	b       *testing.B
	checker string
}

func newWorkstation(b *testing.B) workstation {
	root, checker := b.TempDir(), filepath.Join(b.TempDir(), "floorcheck")
	w := workstation{&laptop{root: root, home: root + "/Users/dev"}, b, checker}
	build := func(output, flags, source string) {
		if out, err := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w"+flags, "-o", output, source).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	build(root+laptopGate, "", "../floorgate")
	gate, _ := os.ReadFile(root + laptopGate) // without it the audit fails below
	build(checker, fmt.Sprintf(" -X main.gates=sha256:%x", sha256.Sum256(gate)), ".")
	return w
}

func (w workstation) put(name, text string) {
	_ = os.MkdirAll(filepath.Dir(w.path(name)), 0o755) // the write reports it
	if err := os.WriteFile(w.path(name), []byte(text), 0o644); err != nil {
		w.b.Fatal(err)
	}
}

// withProjects makes each project known to every agent, and gives each settings of its own.
func (w workstation) withProjects(n int) {
	var claude, gemini, copilot []string
	codex := codexTrust("/Users/dev/.codex/hooks.json", "Bash", gateHook, 60, "")
	for i := range n {
		dir := fmt.Sprintf("/Users/dev/code/project%d", i)
		w.put(dir+"/.git/HEAD", "")
		w.put(dir+"/.claude/settings.local.json", `{"permissions":{"allow":[`+strings.Repeat(`"Bash(go test:*)",`, 20)+`"Read"]}}`)
		w.put(fmt.Sprintf("~/Library/Application Support/Cursor/User/workspaceStorage/%d/workspace.json", i), `{"folder":"file://`+dir+`"}`)
		claude = append(claude, fmt.Sprintf(`%q:{"history":[%q]}`, dir, strings.Repeat("text ", 1000)))
		gemini, copilot = append(gemini, fmt.Sprintf(`%q:"TRUST_FOLDER"`, dir)), append(copilot, fmt.Sprintf("%q", dir))
		codex += fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", dir)
	}
	for harness, file := range userSettings {
		w.put(file, settingsFor(harness, gateHook))
	}
	w.put("~/.claude.json", `{"projects":{`+strings.Join(claude, ",")+"}}")
	w.put("~/.codex/config.toml", codex)
	w.put("~/.gemini/trustedFolders.json", "{"+strings.Join(gemini, ",")+"}")
	w.put(copilotState, `{"trustedFolders":[`+strings.Join(copilot, ",")+"]}")
}

// start runs floorcheck, which must exit 0, and returns what the whole process used.
func (w workstation) start(args ...string) *os.ProcessState {
	cmd := exec.Command(w.checker, args...)
	var problems strings.Builder
	cmd.Env, cmd.Stderr = []string{}, &problems
	if err := cmd.Run(); err != nil || problems.Len() > 0 {
		w.b.Fatalf("%v\n%s", err, &problems)
	}
	return cmd.ProcessState
}

func reportUsage(b *testing.B, process *os.ProcessState) {
	b.ReportMetric((process.UserTime() + process.SystemTime()).Seconds(), "cpu-s")
	b.ReportMetric(float64(process.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, "peak-MB")
}

func BenchmarkCollect200Projects(b *testing.B) {
	w, pack := newWorkstation(b), filepath.Join(b.TempDir(), "mac.tar.gz")
	w.withProjects(200)
	for b.Loop() {
		reportUsage(b, w.start("collect", "--root", w.root, "--output", pack))
	}
	w.start("audit", pack)
}

// BenchmarkAuditPacks needs 4 GB of disk, since each pack holds the gate.
func BenchmarkAuditPacks(b *testing.B) {
	w, dir := newWorkstation(b), b.TempDir()
	w.withProjects(5)
	w.start("collect", "--root", w.root, "--output", dir+"/first")
	pack, _ := os.ReadFile(dir + "/first") // it was just written
	var packs []string
	for _, n := range []int{250, 500, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for len(packs) < n {
				const gzipTime = 4 // another time in the gzip header makes another pack
				binary.LittleEndian.PutUint32(pack[gzipTime:], uint32(len(packs)))
				packs = append(packs, fmt.Sprintf("%s/mac-%d.tar.gz", dir, len(packs)))
				if err := os.WriteFile(packs[len(packs)-1], pack, 0o600); err != nil {
					b.Fatal(err)
				}
			}
			w.b = b
			for b.Loop() {
				reportUsage(b, w.start(append([]string{"audit", "--output", dir + "/fleet.html", "--output", dir + "/fleet.json"}, packs...)...))
			}
		})
	}
}
