package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// The limits on one run of a hook.
const (
	DefaultTimeout = 10 * time.Second
	MaxOutput      = 1 << 20 // bytes, on each stream
)

// A Hook is a program that an agent consults before a tool call.
type Hook struct {
	// Name is how reports refer to it.
	Name string
	// Argv is the program and its arguments.
	Argv []string
	// Foreign marks somebody else's hook, which owes no receipts.
	Foreign bool
	// Timeout bounds one run. Zero means [DefaultTimeout].
	Timeout time.Duration
	// Env holds NAME=VALUE entries for every run. A call's own entries win.
	Env []string
}

// Gate returns the hook of a gate binary, which answers to "BIN hook".
func Gate(path string) Hook {
	program, err := filepath.Abs(path)
	if err != nil {
		program = path
	}
	return Hook{Name: path, Argv: []string{program, "hook"}}
}

// Shell returns anybody's hook command, started through "sh -c" as an agent
// starts it.
func Shell(command string) Hook {
	return Hook{Name: command, Argv: []string{shellProgram, "-c", command}, Foreign: true}
}

// Run consults the hook about one call. Whatever the hook does is a [Reply]; the
// error is for a hook that could not be started, or a context that ended.
func (h Hook) Run(ctx context.Context, call Call) (Reply, error) {
	if _, err := ParseHarness(string(call.Harness)); err != nil {
		return Reply{}, err
	}
	if len(h.Argv) == 0 || call.Home == "" {
		return Reply{}, errors.New("a run needs a program and a home folder")
	}
	call.Env = append(append([]string{}, h.Env...), call.Env...)
	exit, err := execute(ctx, h.argvFor(call.Harness), call, cmp.Or(h.Timeout, DefaultTimeout))
	if err != nil {
		return Reply{}, fmt.Errorf("run %s: %w", h.Name, err)
	}
	return call.Harness.Score(exit), nil
}

// argvFor gives a shell command its input as the harness does.
//
// A here-document that is appended to a command reaches only the last part of that command. A redirection
// in the same place has the same reach, and keeps the payload out of the shell's text: a command that ends
// in a comment would otherwise make the shell run the payload.
func (h Hook) argvFor(harness Harness) []string {
	if !harness.dialect().hereDocument || len(h.Argv) != 3 || h.Argv[1] != "-c" || !strings.HasSuffix(h.Argv[0], "sh") {
		return h.Argv
	}
	return []string{h.Argv[0], "-c", "exec 9<&0 </dev/null; " + h.Argv[2] + " <&9"}
}
