package main

import (
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// system is all that a command takes from its process.
type system struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         gateconfig.Env
	getwd          func() (string, error)
	exit           func(code int) // for a watchdog only
	now            func() time.Time
}

// atTerminal reports whether standard input is a terminal.
func (sys system) atTerminal() bool {
	f, ok := sys.stdin.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (sys system) home() string      { return sys.getenv.Home() }
func (sys system) stateDir() string  { return sys.getenv.StateDir() }
func (sys system) configDir() string { return sys.getenv.ConfigDir() }
