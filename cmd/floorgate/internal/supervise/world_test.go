//go:build unix

package supervise_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. It is no measurement, so it is generous.
const patience = time.Minute

var (
	binDir    string
	buildGate = sync.OnceValues(func() ([]byte, error) {
		return exec.Command("go", "build", "-buildvcs=false", "-o", binDir, "../..").CombinedOutput()
	})
)

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "floorgate-bin-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(binDir) }()
	m.Run()
}

// A world is a scratch home with one repository, which has a commit and an untracked active plan.
type world struct {
	*testing.T
	home, repo string
	env        []string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	if out, err := buildGate(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	// Every path that a run quotes, escapes or matches has this name in it.
	w := &world{T: t, home: filepath.Join(scratch, `it's "a" [h]ome*=$x`)}
	w.repo = filepath.Join(w.home, "code", "app")
	w.env = []string{"HOME=" + w.home, "PATH=" + binDir + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file", "TMPDIR=" + scratch}
	w.write(".gitignore", ".floorgate/local.toml\nignored/\n")
	w.write(".floorgate/plans/tidy.md", "---\nstatus: active\n---\n# Tidy the parser\n")
	w.sh("git init -q -b main && git config user.name Test && git config user.email test@example.invalid && git add .gitignore && git commit -qm first")
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes an executable file at a path from the repository, and returns its full path.
func (w *world) write(path, text string) string {
	w.Helper()
	path = filepath.Join(w.repo, path)
	must(w.T, os.MkdirAll(filepath.Dir(path), 0o700))
	// No parallel test may fork while the file is open, or it would be busy when it is run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	must(w.T, os.WriteFile(path, []byte(text), 0o700))
	return path
}

func (w *world) read(path string) string {
	data, _ := os.ReadFile(filepath.Join(w.repo, path)) // an absent file reads as empty
	return string(data)
}

// command prepares a program in a session of its own, away from the terminal of whoever runs the tests.
func (w *world) command(argv ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.Context(), patience)
	w.Cleanup(cancel)
	if argv[0] == "floorgate" {
		argv = append([]string{filepath.Join(binDir, "floorgate")}, argv[1:]...)
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr, cmd.WaitDelay = w.repo, w.env, &syscall.SysProcAttr{Setsid: true}, patience
	return cmd
}

// An output is both streams of a program.
type output struct {
	*testing.T
	text string
}

func (w *world) expect(code int, argv ...string) output {
	w.Helper()
	cmd := w.command(argv...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		w.Fatalf("%q: %v, want exit %d\n%s", argv, err, code, out)
	}
	return output{w.T, string(out)}
}

func (w *world) sh(script string) output { w.Helper(); return w.expect(0, "sh", "-ec", script) }

// run supervises a shell script.
func (w *world) run(code int, variant, script string) output {
	w.Helper()
	return w.expect(code, "floorgate", "run", "--variant", variant, "--", "sh", "-ec", script)
}

// has returns the last group of the pattern's match.
func (o output) has(pattern string) string {
	o.Helper()
	match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(o.text)
	if match == nil {
		o.Fatalf("no match for %q in:\n%s", pattern, o.text)
	}
	return match[len(match)-1]
}

func (o output) lacks(text string) output {
	o.Helper()
	if strings.Contains(o.text, text) {
		o.Fatalf("%q is in:\n%s", text, o.text)
	}
	return o
}

func (w *world) await(what string, done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting for %s", what)
		}
	}
}

// snapshot maps every file under a folder to its content, apart from the receipts.
func (w *world) snapshot(under string) map[string]string {
	w.Helper()
	files := map[string]string{}
	must(w.T, filepath.WalkDir(under, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || d.Name() == "receipts.jsonl" {
			return err
		}
		data, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, under)] = string(bytes.ToValidUTF8(data, []byte("?")))
		return err
	}))
	return files
}
