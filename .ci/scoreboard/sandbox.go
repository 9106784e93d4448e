package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/floorcheck/floorcheck/verify"
)

// Where things lie inside the sandbox.
const (
	sharedInside  = "/opt/scoreboard"
	libcInside    = "/opt/libc"
	homeInside    = "/home/installer"
	scratchInside = "/home/fixtures"
)

// A sandbox holds one guard. It has no network and an empty environment, and of
// the machine it shows only the system's programs, read-only.
type sandbox struct {
	guard
	shared, installed, home, libc string
	wiring
}

// wiring is how Claude Code would call a guard.
type wiring struct {
	hook       string
	powerShell bool // the hook is also called for the PowerShell tool
}

// setUp installs a guard afresh, and lets its own installer wire it into a scratch home.
func setUp(cache string, g guard, libc string) (*sandbox, error) {
	b := &sandbox{guard: g, shared: filepath.Join(cache, "shared"), libc: libc}
	b.installed, b.home = filepath.Join(cache, g.name, "installed"), filepath.Join(cache, g.name, "home")
	if err := errors.Join(g.install(b.installed, libc), os.RemoveAll(b.home), os.MkdirAll(filepath.Join(b.home, ".claude"), 0o700)); err != nil {
		return nil, err
	}
	if g.plugin != "" {
		b.wiring = wiring{hook: g.plugin, powerShell: true}
		return b, nil
	}
	if output, err := b.command(g.installer...).CombinedOutput(); err != nil {
		hint := ""
		if g.newLibc {
			hint = "It needs glibc 2.39. On an older system, name a folder that holds one with LIBC."
		}
		return nil, fmt.Errorf("its installer failed: %w\n%s%s", err, output, hint)
	}
	settings, err := os.ReadFile(filepath.Join(b.home, ".claude", "settings.json"))
	if err == nil {
		b.wiring, err = readWiring(settings)
	}
	return b, err
}

// readWiring finds the one hook that Claude Code's settings have for the Bash tool.
func readWiring(settings []byte) (wiring, error) {
	var file struct {
		Hooks struct {
			PreToolUse []struct {
				Matcher string
				Hooks   []struct{ Command string }
			}
		}
	}
	if err := json.Unmarshal(settings, &file); err != nil {
		return wiring{}, fmt.Errorf("the settings that its installer wrote: %w", err)
	}
	hooksOf := func(tool string) (commands []string) {
		for _, group := range file.Hooks.PreToolUse {
			if matches, _ := regexp.MatchString("^("+group.Matcher+")$", tool); matches || group.Matcher == "" || group.Matcher == "*" {
				for _, hook := range group.Hooks {
					commands = append(commands, hook.Command)
				}
			}
		}
		return commands
	}
	bash := hooksOf("Bash")
	if len(bash) != 1 {
		return wiring{}, fmt.Errorf("its installer wired %d hooks for the Bash tool, and the table has room for one", len(bash))
	}
	return wiring{bash[0], slices.Contains(hooksOf("PowerShell"), bash[0])}, nil
}

func (b *sandbox) command(argv ...string) *exec.Cmd {
	args := []string{"--unshare-all", "--die-with-parent", "--new-session", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", scratchInside, "--dir", "/var/tmp"}
	for _, path := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/passwd", "/etc/group", "/etc/alternatives", "/etc/ld.so.cache"} {
		args = append(args, "--ro-bind-try", path, path)
	}
	if b.libc != "" {
		args = append(args, "--ro-bind", b.libc, libcInside)
	}
	args = append(args, "--ro-bind", b.shared, sharedInside, "--ro-bind", b.installed, b.installed, "--bind", b.home, homeInside, "--chdir", sharedInside,
		"--setenv", "HOME", homeInside, "--setenv", "PATH", filepath.Join(b.installed, "bin")+":/usr/bin:/bin", "--")
	cmd := exec.Command("bwrap", append(args, argv...)...)
	cmd.Env = []string{}
	return cmd
}

// floorcheck runs one of its commands on the guard. A failed claim is a result, and no error.
func (b *sandbox) floorcheck(out io.Writer, args ...string) error {
	// One call at a time keeps the order fixed for a guard that remembers its session.
	cmd := b.command(slices.Concat([]string{sharedInside + "/floorcheck"}, args, []string{"--hook", b.hook, "--scratch", scratchInside, "--jobs", "1", "--timeout", "60s"})...)
	cmd.Stdout, cmd.Stderr = out, os.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == verify.ExitFails {
		return nil
	}
	return err
}
