package supervise

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

// A run is a request, with what the floors have set up for it so far.
type run struct {
	Supervisor
	Request
	id      string
	repo    workspace.Repository
	variant variant
	folder  string // holds the run's private files
	locks   []*os.File

	plan      Plan
	rewrites  []setting            // git settings that turn https remotes into SSH
	workspace *workspace.Workspace // nil for a run in place
	top       string               // the top folder of the work tree in which the program runs
	program   lifeline.Program
	line      *lifeline.Line
	notes     []string // for the operator, once the run is admitted
}

// admit is the only way to start a run. Each floor sets up its part and records an event. If one refuses,
// everything that the earlier floors made is removed.
func (s Supervisor) admit(ctx context.Context, req Request) (_ *run, err error) {
	r := &run{Supervisor: s, Request: req}
	defer func() {
		if err != nil {
			if r.workspace != nil {
				r.workspace.Abandon()
			}
			r.release()
		}
	}()
	if err := r.prepare(ctx); err != nil {
		if b, ok := errors.AsType[floorViolation](err); ok {
			return nil, s.refuse(b.floor, err)
		}
		return nil, err
	}
	for _, step := range []struct {
		floor floor
		apply func(context.Context) (ruling.Lift, error)
	}{
		{plansFirst, r.requirePlan},
		{sshOnly, r.requireSSH},
		{mirrorIsolation, r.isolate},
		{confirmationGates, r.setGates},
		{conventionalCommits, r.setHooks},
		{lifelinePipe, r.openLifeline},
	} {
		lift, err := step.apply(ctx)
		if ctx.Err() != nil {
			return nil, fmt.Errorf("nothing was started: %w", context.Cause(ctx))
		} else if err != nil {
			return nil, s.refuse(step.floor, err)
		}
		s.record(step.floor, nil, lift)
	}
	return r, nil
}

func (r *run) prepare(ctx context.Context) (err error) {
	if r.repo, err = workspace.Find(ctx, r.Dir, r.Env); err != nil {
		return err
	}
	if r.variant, err = loadVariant(r.repo.Dir, r.Variant); err != nil {
		return err
	}
	r.id = r.Variant + r.Now().UTC().Format("-20060102-1504-") + randomPart()
	// If an agent started floorgate run, these variables still name that agent's project, so remove them.
	env := withVariables(r.repo.Env, runVariable+"="+r.id, "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "GEMINI_CWD", "CURSOR_PROJECT_DIR")
	r.top, r.program = r.repo.Dir, lifeline.Program{Dir: r.Dir, Env: env}
	if r.program.Path, err = findProgram(r.Dir, r.Program[0]); err != nil {
		return fmt.Errorf("%w.\nInstall the program, or give its path after --", err)
	}
	var lock *os.File
	r.folder, lock, err = openRunFolder(r.StateDir, r.id)
	r.locks = append(r.locks, lock)
	return err
}

func findProgram(dir, name string) (string, error) {
	if strings.Contains(name, "/") && !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return exec.LookPath(name)
}

// release removes the run's private files and gives up its locks. The workspace stays.
func (r *run) release() {
	if r.line != nil {
		r.line.Close()
	}
	_ = os.RemoveAll(r.folder) // the next run removes what is left
	for _, lock := range r.locks {
		_ = lock.Close()
	}
}

func (r *run) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}
