// Package install wires the gate into the settings of coding agents, takes it out again, and tells whether
// an agent will really call it.
//
// [Wire] and [Unwire] plan a [Change] to one file, and [Check] reads the settings as the agent does. What an
// agent's settings mean is written in package agents.
package install

import (
	"os"
	"path/filepath"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

// A Target says whose settings are meant.
type Target struct {
	Home    string
	Project string              // the folder in which the agent starts, or empty for the user's settings alone
	Root    string              // stands for / in the paths of system-wide settings; empty means /
	Getenv  func(string) string // the user's environment; nil means an empty one
	// Managed, if set, is "darwin" or "linux". The system-wide settings of that system are then meant.
	Managed string
	// NoShell says that the agent gets exactly that environment, so the shells' start-up files play no part.
	NoShell bool
}

func (t Target) open() (*agents.Machine, error) {
	d, err := disk.Open(filepath.VolumeName(t.Home)+string(filepath.Separator), t.Home, t.Project)
	if err != nil {
		return nil, err
	}
	m := agents.NewMachine(d, t.Getenv)
	if m.SystemRoot = disk.Slashed(t.Root); !t.NoShell {
		m.ReadStartupFiles()
	}
	return m, nil
}

// Found reports whether an agent is present.
func Found(name agents.Name, target Target) bool {
	m, err := target.open()
	return err == nil && name.Agent().Read(m).Installed()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
