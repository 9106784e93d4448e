// Package workspace makes, lists and removes the worktrees in which supervised runs work.
//
// Each workspace is one folder of a [Store]. It holds a record, the worktree and, for an isolated run, the
// mirror clone that the worktree belongs to.
package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
)

const (
	recordVersion = 1
	branchPrefix  = "floorgate-run/"

	recordName = "workspace.json"
	treeName   = "work"
	mirrorName = "mirror.git"
)

// A Store is the folder of all workspaces.
type Store struct {
	Dir string
	Env []string // for git
}

// A Workspace is a branch and a worktree for one run.
type Workspace struct {
	ID string
	record
	dir string
	env []string
}

// record is the stored part of a workspace.
type record struct {
	Version int    `json:"version"`
	Source  string `json:"source"` // the operator's work tree
	Common  string `json:"common"` // and its git folder
	Mirror  bool   `json:"mirror"`
	// Start lists the commits that existed at the tips of refs before the run. The first is where the run started.
	Start []string `json:"start"`
}

// Branch returns the name of the run's branch.
func (w *Workspace) Branch() string { return branchPrefix + w.ID }

// Tree returns the top of the worktree.
func (w *Workspace) Tree() string { return filepath.Join(w.dir, treeName) }

// GitDir returns the repository that the worktree belongs to: the mirror, or else the operator's.
func (w *Workspace) GitDir() string {
	if w.Mirror {
		return filepath.Join(w.dir, mirrorName)
	}
	return w.Common
}

// in runs git on a git folder. It names the folder, since git may be set not to discover a bare one.
func (w *Workspace) in(gitDir string) Git {
	return Git{Dir: gitDir, Env: append(Detach(w.env), "GIT_DIR="+gitDir)}
}

// Create makes a workspace at the repository's HEAD, or leaves nothing. The workspace counts as running
// until the returned lock is closed.
func (s Store) Create(ctx context.Context, repo Repository, id string, mirror bool) (*Workspace, *os.File, error) {
	head, err := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if err != nil {
		return nil, nil, errors.New("the repository has no commit to start a worktree from; make a first commit")
	}
	w := &Workspace{ID: id, env: s.Env, record: record{recordVersion, repo.Dir, repo.Common, mirror, []string{head}}}
	if w.dir, err = s.makeFolder(id); err != nil {
		return nil, nil, err
	}
	lock, err := lifeline.Hold(w.dir)
	if err == nil {
		err = w.fill(ctx, repo)
	}
	if err != nil {
		w.Abandon()
		_ = lock.Close() // nothing was written to it
		return nil, nil, err
	}
	return w, lock, nil
}

// makeFolder returns the real path, which is how git knows a folder.
func (s Store) makeFolder(id string) (string, error) {
	if s.Dir == "" {
		return "", errors.New("there is no folder for workspaces: set HOME or XDG_DATA_HOME")
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return "", err
	}
	root, err := filepath.EvalSymlinks(s.Dir)
	if err != nil {
		return "", err
	}
	return filepath.Join(root, id), os.Mkdir(filepath.Join(root, id), 0o700)
}

func (w *Workspace) fill(ctx context.Context, repo Repository) error {
	// The record comes first, so that a workspace can be cleaned even if its supervisor is killed now.
	if err := w.save(); err != nil {
		return err
	}
	if w.Mirror {
		if err := w.clone(ctx, repo); err != nil {
			return err
		}
	}
	// Git can trip over a worktree that another git is still adding.
	turn, err := lifeline.Hold(w.GitDir())
	if err != nil {
		return err
	}
	_, err = w.in(w.GitDir()).Run(ctx, "-c", "core.hooksPath="+os.DevNull, "worktree", "add", "--quiet", "--no-track", "-b", w.Branch(), w.Tree(), w.Start[0])
	return errors.Join(err, turn.Close())
}

// clone makes a mirror that shares no file with its source and knows no remote.
func (w *Workspace) clone(ctx context.Context, repo Repository) error {
	mirror := w.in(w.GitDir())
	if _, err := repo.Run(ctx, "-c", "clone.defaultRemoteName=origin", "clone", "--quiet", "--mirror", "--no-hardlinks", "--dissociate", "--", repo.Dir, w.GitDir()); err != nil {
		return err
	}
	// This takes the URL and the mirror push with it. "git remote remove" would also delete refs.
	if _, err := mirror.Run(ctx, "config", "--remove-section", "remote.origin"); err != nil {
		return err
	}
	// A clone does not inherit the identity that the operator set for this repository.
	for _, key := range []string{"user.name", "user.email", "user.signingKey", "commit.gpgSign", "gpg.format"} {
		value, err := repo.Config(ctx, key)
		if err == nil && value != "" {
			_, err = mirror.Run(ctx, "config", "--", key, value)
		}
		if err != nil {
			return err
		}
	}
	tips, err := mirror.Lines(ctx, "for-each-ref", "--format=%(objectname)")
	if w.Start = append(w.Start, tips...); err != nil {
		return err
	}
	return w.save()
}

func (w *Workspace) save() error {
	data, err := json.Marshal(w.record)
	if err != nil {
		return err
	}
	return smallfile.Replace(filepath.Join(w.dir, recordName), data)
}

// Abandon removes a workspace in which nothing has run. Any part of it may be missing.
func (w *Workspace) Abandon() {
	if !w.Mirror {
		ctx, git := context.Background(), w.in(w.Common)
		_, _ = git.Run(ctx, "worktree", "remove", "--force", "--force", w.Tree())
		_, _ = git.Run(ctx, "update-ref", "-d", "refs/heads/"+w.Branch(), w.Start[0])
	}
	_ = os.RemoveAll(w.dir)
}
