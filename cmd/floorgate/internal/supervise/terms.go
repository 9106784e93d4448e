package supervise

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

const (
	// runVariable holds the id of the run in the environment of its program, and so of the program's hooks.
	runVariable    = "FLOORGATE_RUN"
	runFileName    = "run.json"
	runFileVersion = 1
)

// Terms are what a run demands of the hook. The zero value stands for no run.
type Terms struct {
	Supervised bool     // the call belongs to a run, where git's hooks may not be skipped
	Trusted    bool     // the operator trusts the variant, so the hook skips the Gates
	Gates      []string // the git confirmations that apply, by their rule names
}

// A runFile is the private file in which the supervisor leaves a run's terms for the hook.
type runFile struct {
	Version int      `json:"version"`
	Dir     string   `json:"dir"`
	Gates   []string `json:"gates"`
	Trusted bool     `json:"trusted"`
}

func runsDir(stateDir string) string { return filepath.Join(stateDir, "runs") }

// TermsAt returns the terms for a call that runs in dir. getenv must be the hook's own environment.
//
// FLOORGATE_RUN only names a run. That run's terms apply while its supervisor is alive, and only inside its
// work tree. Any other id gets every gate and no trust. So does a call inside a run's work tree without the
// variable, which an agent may have removed.
func TermsAt(stateDir string, getenv func(string) string, dir string) Terms {
	id := getenv(runVariable)
	if g, ok := activeRun(stateDir, id, dir); ok {
		return Terms{Supervised: true, Trusted: g.Trusted, Gates: g.Gates}
	}
	if id != "" || anyRunAt(stateDir, dir) {
		return Terms{Supervised: true, Gates: gateconfig.RunGates()}
	}
	return Terms{}
}

// activeRun returns the file of the run with this id, if it is still running and dir is in its work tree.
func activeRun(stateDir, id, dir string) (g runFile, ok bool) {
	folder := filepath.Join(runsDir(stateDir), id)
	if stateDir == "" || !isSafeName(id) || !lifeline.Held(folder) {
		return g, false
	}
	text, err := readText(filepath.Join(folder, runFileName))
	ok = err == nil && json.Unmarshal([]byte(text), &g) == nil && g.Version == runFileVersion && within(dir, g.Dir)
	return g, ok
}

func anyRunAt(stateDir, dir string) bool {
	runs, _ := os.ReadDir(runsDir(stateDir)) // most machines have never had one
	return slices.ContainsFunc(runs, func(e os.DirEntry) bool { _, ok := activeRun(stateDir, e.Name(), dir); return ok })
}

func within(dir, top string) bool {
	resolved, err := filepath.EvalSymlinks(dir)
	return err == nil && filepath.IsAbs(top) && strings.HasPrefix(resolved+"/", top+"/")
}

// openRunFolder makes and locks the folder for a run's private files. It also removes the folders that killed
// supervisors left behind.
func openRunFolder(stateDir, id string) (string, *os.File, error) {
	if stateDir == "" {
		return "", nil, errors.New("there is no state folder: set HOME or XDG_STATE_HOME")
	}
	runs := runsDir(stateDir)
	if err := os.MkdirAll(runs, 0o700); err != nil {
		return "", nil, err
	}
	turn, err := lifeline.Hold(runs)
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = turn.Close() }()
	entries, _ := os.ReadDir(runs) // a stale folder that stays is harmless: it is not locked
	for _, e := range entries {
		if stale := filepath.Join(runs, e.Name()); !lifeline.Held(stale) {
			_ = os.RemoveAll(stale)
		}
	}
	folder := filepath.Join(runs, id)
	if err := os.Mkdir(folder, 0o700); err != nil {
		return "", nil, err
	}
	lock, err := lifeline.Hold(folder)
	return folder, lock, err
}

func (g runFile) write(folder string) error {
	g.Version = runFileVersion
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, runFileName), data, 0o600)
}
