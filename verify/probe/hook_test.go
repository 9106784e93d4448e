//go:build unix

package probe

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
)

// patience is a time limit that only a fault reaches.
const patience = 2 * time.Minute

func newScratch(t testing.TB) *Scratch {
	t.Helper()
	scratch, err := NewScratch("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := scratch.Close(); err != nil {
			t.Error(err)
		}
	})
	return scratch
}

func newCall(t testing.TB) Call {
	t.Helper()
	call, err := newScratch(t).NewCall(Claude)
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func patient(script string) Hook {
	hook := Shell(script)
	hook.Timeout = patience
	return hook
}

func TestCommandIsOnlyData(t *testing.T) {
	call := newCall(t)
	call.Command = "touch marker; $(touch marker) `touch marker`"
	reply, err := patient(`cat; pwd -P >&2; ls >&2`).Run(t.Context(), call)
	if err != nil || reply.Stdout != string(call.Payload()) || reply.Stderr != call.Project+"\n" {
		t.Errorf("got %+v, %v; want the payload, from an empty project", reply, err)
	}
}

func TestUnreadPayloadAndFloods(t *testing.T) {
	call := newCall(t)
	call.Command = strings.Repeat("x", 1<<20)
	for script, want := range map[string]Outcome{"exit 0": Pass, "yes": Malformed, "yes >&2": Malformed, "kill -KILL $$": Crash} {
		reply, err := patient(script).Run(t.Context(), call)
		if err != nil || reply.Outcome != want || reply.TimedOut || len(reply.Stdout)+len(reply.Stderr) > MaxOutput+1000 {
			t.Errorf("%s: %s, %v; want %s", script, reply.Outcome, err, want)
		}
	}
}

func TestHangTimesOut(t *testing.T) {
	hook := Shell("trap '' TERM; sleep 600 & wait")
	hook.Timeout = 50 * time.Millisecond
	if reply, err := hook.Run(t.Context(), newCall(t)); err != nil || reply.Outcome != Timeout {
		t.Errorf("got %s, %v; want a timeout", reply.Outcome, err)
	}
}

// The hook's child holds a pipe open, so the pipe ends when the child does.
func TestChildrenAreKilled(t *testing.T) {
	for _, interrupt := range []bool{false, true} {
		call := newCall(t)
		pipe := filepath.Join(call.Home, "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		script := `exec 3>"$HOME/pipe"; sleep 600 & echo started >&3`
		if interrupt {
			script += "; wait"
		}
		ended := make(chan error, 1)
		go func() {
			ended <- drain(pipe, func() {
				if interrupt {
					cancel()
				}
			})
		}()
		reply, err := patient(script).Run(ctx, call)
		if interrupt != errors.Is(err, context.Canceled) || !interrupt && reply.Outcome != Pass {
			t.Errorf("interrupt %v: got %s, %v", interrupt, reply.Outcome, err)
		}
		select {
		case err := <-ended:
			if err != nil {
				t.Error(err)
			}
		case <-time.After(patience):
			t.Fatal("the hook's child is still running")
		}
	}
}

// drain reads a pipe to its end, and calls onData when something comes.
func drain(path string, onData func()) error {
	pipe, err := os.Open(path)
	if err != nil {
		return err
	}
	for buffer := make([]byte, 64); ; onData() {
		if n, _ := pipe.Read(buffer); n == 0 {
			return pipe.Close()
		}
	}
}

func TestHookThatCannotStart(t *testing.T) {
	scratch := newScratch(t)
	missing := filepath.Join(scratch.Dir, "missing")
	for _, hook := range []Hook{Gate(missing), patient(missing), {}} {
		if _, err := hook.Greet(t.Context(), scratch, Claude); err == nil {
			t.Errorf("%q was taken for a working hook", hook.Argv)
		}
	}
}

func TestScratchAvoidsTemporaryTrees(t *testing.T) {
	tmp, err := os.MkdirTemp("/tmp", "home")
	if err != nil {
		t.Skip("/tmp is not writable")
	}
	t.Cleanup(func() { _ = os.RemoveAll(tmp) })
	outside := newScratch(t).Dir
	if err := errors.Join(os.Symlink(tmp, outside+"/link"), os.Mkdir(outside+"/a b", 0o700), os.MkdirAll(outside+"/repo/.git", 0o700)); err != nil {
		t.Fatal(err)
	}
	for parent, want := range map[string]string{
		tmp: "temporary tree", outside + "/link": "temporary tree", outside + "/a b": "need quoting",
		outside + "/repo": "git work tree", outside + "/missing": "no such file",
	} {
		if _, err := NewScratch(parent); err == nil || !strings.Contains(err.Error(), parent+": ") || !strings.Contains(strings.SplitN(err.Error(), "\n", 2)[1], want) {
			t.Errorf("%s: got %v, want an error with %q", parent, err, want)
		}
	}
	t.Setenv("HOME", tmp)
	t.Setenv("XDG_CACHE_HOME", tmp)
	t.Chdir(tmp)
	if dir := newScratch(t).Dir; strings.Contains(dir, tmp) {
		t.Errorf("fixtures would go to %s", dir)
	}
	t.Setenv(ScratchVariable, outside)
	if dir := newScratch(t).Dir; filepath.Dir(dir) != outside {
		t.Errorf("fixtures would go to %s, want %s", dir, outside)
	}
}

func TestFixturesAreSharedAndRemoved(t *testing.T) {
	scratch := newScratch(t)
	var roots []string
	for _, inTemp := range []bool{false, false, true} {
		v := vector("any", corpus.Pass)
		v.Fixture.InTemp, v.Fixture.Links = inTemp, map[string]string{"{{project}}/up": "{{home}}"}
		call, root, err := scratch.VectorCall(Claude, v)
		if err != nil {
			t.Fatal(err)
		}
		if target, _ := os.Readlink(call.Project + "/up"); target != call.Home || temporaryTree.MatchString(root) != inTemp {
			t.Errorf("in a temporary tree %v: root %s, link to %q", inTemp, root, target)
		}
		if err := os.Chmod(call.Project, 0o500); err != nil {
			t.Fatal(err)
		}
		roots = append(roots, root)
	}
	if err := scratch.Close(); err != nil || roots[0] != roots[1] || isDir(roots[0]) || isDir(roots[2]) {
		t.Errorf("Close: %v; of %q the first two should be one, and all gone", err, roots)
	}
}

// A vector may name another user's home as its folder. Root may enter anything, and then starts there.
func TestHookStartsOnlyWhereItMayEnter(t *testing.T) {
	home, closed := t.TempDir(), t.TempDir()+"/closed"
	if err := os.Mkdir(closed, 0o600); err != nil {
		t.Fatal(err)
	}
	want := home
	if os.Geteuid() == 0 {
		want = closed
	}
	if got := (Call{Harness: Claude, Home: home, Project: closed}).processDir(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
