package main

import (
	"io"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestInputThatNeverEndsIsRefused(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	stdin, _ := io.Pipe()
	var stdout, stderr strings.Builder
	codes := make(chan int)
	go func() {
		codes <- run([]string{"hook"}, system{
			stdin: stdin, stdout: &stdout, stderr: &stderr, now: time.Now,
			getenv: func(name string) string { return map[string]string{"HOME": home}[name] },
			exit: func(code int) {
				codes <- code
				runtime.Goexit()
			},
		})
	}()
	if code := <-codes; code != 2 || stdout.Len() > 0 || !strings.Contains(stderr.String(), "watchdog") {
		t.Errorf("got exit %d, %q and %q; want 2 and the cause on standard error", code, &stdout, &stderr)
	}
}
