package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/term"
)

// system is all that a command takes from its process.
type system struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	getwd          func() (string, error)
	exit           func(code int) // for a watchdog only
	now            func() time.Time
}

// atTerminal reports whether standard input is a terminal.
func (sys system) atTerminal() bool {
	f, ok := sys.stdin.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (sys system) home() string { return cmp.Or(sys.getenv("HOME"), sys.getenv("USERPROFILE")) }

// stateDir returns the folder for receipts, or the empty string if there is no home.
func (sys system) stateDir() string { return sys.xdgDir("XDG_STATE_HOME", ".local/state") }

// configDir returns the folder of the policy, or the empty string if there is no home.
func (sys system) configDir() string { return sys.xdgDir("XDG_CONFIG_HOME", ".config") }

// xdgDir ignores a relative setting, as the XDG specification demands.
func (sys system) xdgDir(variable, underHome string) string {
	if dir := sys.getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "floorgate")
	}
	if home := sys.home(); filepath.IsAbs(home) {
		return filepath.Join(home, underHome, "floorgate")
	}
	return ""
}
