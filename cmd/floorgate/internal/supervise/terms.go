package supervise

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
)

const (
	// runVariable holds the id of the run in the environment of its program, and so of the program's hooks.
	runVariable  = "FLOORGATE_RUN"
	grantName    = "run.json"
	grantVersion = 1
)

// Terms are what a run demands of the hook. The zero value stands for no run.
type Terms struct {
	Supervised bool     // the call belongs to a run, where git's hooks may not be skipped
	Trusted    bool     // the Gates are lifted
	Gates      []string // the git confirmations that apply, by their rule names
}

// grant is the private file in which the supervisor leaves a run's terms for the hook.
type grant struct {
	Version int      `json:"version"`
	Dir     string   `json:"dir"`
	Gates   []string `json:"gates"`
	Trusted bool     `json:"trusted"`
}

func runsDir(stateDir string) string { return filepath.Join(stateDir, "runs") }

// TermsAt returns the terms for a call that runs in dir. getenv must be the hook's own environment.
//
// The variable only names a run. Its terms hold while its supervisor lives and inside its own work tree,
// so an id that is stale, borrowed or made up gets every gate and no trust. So does a call inside a
// run's work tree without the variable, which an agent may have filtered out.
func TermsAt(stateDir string, getenv func(string) string, dir string) Terms {
	id := getenv(runVariable)
	if g, ok := liveGrant(stateDir, id, dir); ok {
		return Terms{Supervised: true, Trusted: g.Trusted, Gates: g.Gates}
	}
	if id != "" || anyRunAt(stateDir, dir) {
		return Terms{Supervised: true, Gates: allGates()}
	}
	return Terms{}
}

// liveGrant returns the grant of a run that lives and covers dir.
func liveGrant(stateDir, id, dir string) (g grant, ok bool) {
	folder := filepath.Join(runsDir(stateDir), id)
	if stateDir == "" || !isName(id) || !lifeline.Held(folder) {
		return g, false
	}
	text, err := readText(filepath.Join(folder, grantName))
	ok = err == nil && json.Unmarshal([]byte(text), &g) == nil && g.Version == grantVersion && within(dir, g.Dir)
	return g, ok
}

func anyRunAt(stateDir, dir string) bool {
	runs, _ := os.ReadDir(runsDir(stateDir)) // most machines have never had one
	return slices.ContainsFunc(runs, func(e os.DirEntry) bool { _, ok := liveGrant(stateDir, e.Name(), dir); return ok })
}

func within(dir, top string) bool {
	resolved, err := filepath.EvalSymlinks(dir)
	return err == nil && filepath.IsAbs(top) && strings.HasPrefix(resolved+"/", top+"/")
}

// openRunFolder makes and holds the folder of a run's private files. It also removes those that killed
// supervisors left.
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
	entries, _ := os.ReadDir(runs) // what stays behind grants nothing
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

func (g grant) write(folder string) error {
	g.Version = grantVersion
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, grantName), data, 0o600)
}
