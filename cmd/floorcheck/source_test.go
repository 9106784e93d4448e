//go:build unix

package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func namedPipe(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryReaderNamesWhatIsWrongWithAFile(t *testing.T) {
	huge := saveAs(t, "huge", nil)
	if err := os.Truncate(huge, 1<<30); err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	for cause, path := range map[string]string{"nothing writes to": namedPipe(t), "larger than the limit": huge, "no such file": huge + ".missing"} {
		for _, args := range [][]string{
			{"check", "--gate"}, {"check", "--edges"}, {"check", "--page"}, {"canon"}, {"merge"}, {"replay"},
			{"corpus", "--baseline"}, {"verify", toyPage, "--key"}, {"verify", "--team-id", "ABCDE12345"},
		} {
			runs.Go(func() {
				if got := invoke(t, append(args, path)...); got.code != 2 || !strings.Contains(got.stderr, cause) || !strings.Contains(got.stderr, path) {
					t.Errorf("%q: exit code %d, want 2 and %q in %q", got.args, got.code, cause, got.stderr)
				}
			})
		}
	}
	runs.Wait()
}

func TestAPipeWithAWriterIsRead(t *testing.T) {
	pipe := namedPipe(t)
	writer, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		// More than a pipe holds, so the write ends only once floorcheck reads.
		_, _ = writer.WriteString(strings.Repeat(" ", 2<<20) + "[1.50]")
		_ = writer.Close()
	}()
	invoke(t, "canon", pipe).exits(0, "[1.5]")
}

func TestInterruptEndsAReadOfStandardInput(t *testing.T) {
	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, command := range []string{"canon", "replay"} {
		if code := run(ctx, []string{command, "-"}, silent, io.Discard, io.Discard); code != 2 {
			t.Errorf("%s: exit code %d", command, code)
		}
	}
}
