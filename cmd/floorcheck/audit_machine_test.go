//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

// A laptop is a scratch machine: a root with one user, one project and the reference gate.
type laptop struct {
	t                   *testing.T
	root, home, project string
	gate                []byte
}

const (
	laptopGate = "/usr/local/bin/floorgate"
	gateHook   = laptopGate + " hook"
	// guardScript is another vendor's hook.
	guardScript = "#!/bin/sh\nif grep -Eq '" + everyShape + "'; then echo refused >&2; exit 2; fi\n"
)

var referenceGateBytes []byte

func referenceGate(t *testing.T) []byte {
	t.Helper()
	if referenceGateBytes == nil {
		path := filepath.Join(t.TempDir(), "built")
		if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "../floorgate").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		referenceGateBytes = contentsOf(t, path)
		gates = verify.NewInput("", "", referenceGateBytes).Digest + "," + verify.NewInput("", "", paperGate(t)).Digest
	}
	return referenceGateBytes
}

var wholePageRuns atomic.Int32

// The reference gate's whole page takes too long for each of these tests, so it gets one shard of the corpus. "make check"
// and .ci/installs run the rest.
func init() {
	var once sync.Once
	var reference check.Outcome
	var err error
	runCheck = func(ctx context.Context, c check.Config) (check.Outcome, error) {
		if !bytes.Equal(c.Gate.Bytes, referenceGateBytes) {
			wholePageRuns.Add(1)
			if verify.IsScript(c.Gate.Bytes) { // Python starts slowly, and init has just run every vector
				c.Sample = 2
			}
			return check.Run(ctx, c)
		}
		once.Do(func() {
			reference, err = check.Corpus(ctx, check.Hooks{Gate: c.Gate, Options: c.Options}, check.VectorChoice{Shard: check.Shard{Index: 1, Count: 200}}, nil)
		})
		return reference, err
	}
}

// paperGate is a small program with the reference gate's constants. It passes for a known gate, and cannot be run.
func paperGate(t *testing.T) []byte {
	const headerSize, segmentSize = 64, 56
	dir := filepath.Join(packageFolder, "../floorgate/internal/edges")
	constants := slices.Concat(contentsOf(t, dir+"/edges.json"), contentsOf(t, dir+"/vocabulary.json"))
	header := elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: 2, Machine: uint16(elf.EM_RISCV), Version: 1, Phoff: headerSize, Phentsize: segmentSize, Phnum: 1}
	segment := elf.Prog64{Type: uint32(elf.PT_LOAD), Off: headerSize + segmentSize, Filesz: uint64(len(constants)), Memsz: uint64(len(constants))}
	file, _ := binary.Append(nil, binary.LittleEndian, header) // both have a fixed size
	file, _ = binary.Append(file, binary.LittleEndian, segment)
	return append(file, constants...)
}

var packageFolder, _ = os.Getwd()

func newLaptop(t *testing.T) *laptop { return laptopWith(t, referenceGate(t)) }

// paperLaptop is quicker, for tests that run no gate.
func paperLaptop(t *testing.T) *laptop {
	referenceGate(t)
	return laptopWith(t, paperGate(t))
}

func laptopWith(t *testing.T, gate []byte) *laptop {
	root := t.TempDir()
	l := &laptop{t, root, filepath.Join(root, "Users/dev"), filepath.Join(root, "Users/dev/app"), gate}
	l.write("./README", "")
	l.program(laptopGate, string(gate))
	return l
}

// path takes ~ for the home and . for the project.
func (l *laptop) path(name string) string {
	switch name[0] {
	case '~':
		return filepath.Join(l.home, name[1:])
	case '.':
		return filepath.Join(l.project, name)
	}
	return filepath.Join(l.root, name)
}

func (l *laptop) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *laptop) write(name, text string) {
	l.t.Helper()
	l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
	l.must(os.WriteFile(l.path(name), []byte(text), 0o644))
}

func (l *laptop) program(name, text string) {
	l.t.Helper()
	l.write(name, text)
	l.must(os.Chmod(l.path(name), 0o755))
}

func (l *laptop) link(name, target string) {
	l.t.Helper()
	l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
	l.must(os.Symlink(target, l.path(name)))
}

func (l *laptop) edit(name, old, with string) {
	l.t.Helper()
	text := string(contentsOf(l.t, l.path(name)))
	if !strings.Contains(text, old) {
		l.t.Fatalf("no %q in %s", old, text)
	}
	l.write(name, strings.Replace(text, old, with, 1))
}

func jsonString(text string) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(text) // a string always encodes
	return strings.TrimSpace(b.String())
}

var userSettings = map[string]string{
	"claude": "~/.claude/settings.json", "codex": "~/.codex/hooks.json", "gemini": "~/.gemini/settings.json",
	"cursor": "~/.cursor/hooks.json", "copilot": "~/.copilot/hooks/gate.json",
}

func settingsFor(harness, command string) string {
	return fmt.Sprintf(map[string]string{
		"claude":  `{"hooks":{"PreToolUse":[{"matcher":"Bash|PowerShell","hooks":[{"type":"command","command":%s,"timeout":60}]}]}}`,
		"codex":   `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":%s,"timeout":60}]}]}}`,
		"gemini":  `{"hooks":{"BeforeTool":[{"matcher":"run_shell_command","hooks":[{"type":"command","command":%s,"timeout":60000}]}]}}`,
		"cursor":  `{"version":1,"hooks":{"beforeShellExecution":[{"command":%s,"timeout":60}]}}`,
		"copilot": `{"version":1,"hooks":{"preToolUse":[{"type":"command","matcher":"bash|powershell","bash":%s,"timeoutSec":60}]}}`,
	}[harness], jsonString(command))
}

// codexTrust is what Codex records after a review.
func codexTrust(file, matcher, command string, timeout int, more string) string {
	identity := fmt.Sprintf(`{"event_name":"pre_tool_use","hooks":[{"async":false,"command":%s,%s"timeout":%d,"type":"command"}],"matcher":%q}`,
		jsonString(command), more, timeout, matcher)
	return fmt.Sprintf("[hooks.state.\"%s:pre_tool_use:0:0\"]\ntrusted_hash = \"sha256:%x\"\n", file, sha256.Sum256([]byte(identity)))
}

// wire gives the user sound settings around a command.
func (l *laptop) wire(harness, command string) {
	l.write(userSettings[harness], settingsFor(harness, command))
	switch harness {
	case "codex":
		l.write("~/.codex/config.toml", codexTrust("/Users/dev/.codex/hooks.json", "Bash", command, 60, ""))
	case "gemini":
		l.write("~/.gemini/trustedFolders.json", `{"/Users/dev/app":"TRUST_FOLDER"}`)
	}
}

func (l *laptop) audit(args ...string) invocation {
	return invoke(l.t, append([]string{"audit", "--root", l.root, "--home", l.home, "--project", l.project, "--format", "json"}, args...)...)
}

// causes lists the ids of the findings that pass a test, each once.
func (i invocation) causes(keep func(verify.Finding) bool) string {
	var ids []string
	for _, r := range i.results() {
		for _, f := range r.Findings {
			if keep(f) {
				ids = append(ids, f.ID)
			}
		}
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), " ")
}

// failsFor asserts exactly these causes, each with a consequence and a fix.
func (i invocation) failsFor(want string) {
	i.t.Helper()
	got := i.exits(1).causes(func(f verify.Finding) bool { return f.Status == verify.Fail && f.Detail != "" && f.Fix != "" })
	if got != want {
		i.t.Errorf("fails for %q, want %q\n%s", got, want, i.stdout)
	}
}

func (i invocation) warnings() string {
	return i.causes(func(f verify.Finding) bool { return f.Warning })
}
