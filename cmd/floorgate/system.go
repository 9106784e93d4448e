package main

import (
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/hook"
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

func (sys system) process() hook.Process {
	return hook.Process{Stdin: sys.stdin, Stdout: sys.stdout, Stderr: sys.stderr, Env: sys.getenv, Getwd: sys.getwd, Now: sys.now, Exit: sys.exit}
}

func (sys system) home() string     { return sys.getenv.Home() }
func (sys system) stateDir() string { return sys.getenv.StateDir() }

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
