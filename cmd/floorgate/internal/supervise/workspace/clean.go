package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
)

// A State says whether a workspace can be removed, and if not, why.
type State string

// The states.
const (
	Running     State = "running"
	Uncommitted State = "uncommitted" // it holds changed or untracked files, or another worktree
	Unmerged    State = "unmerged"    // it holds commits that the operator's branches and tags do not
	Ignored     State = "ignored"     // it holds files that git ignores, and nothing else of its own
	Finished    State = "finished"    // removing it loses nothing
)

// ids lists the workspaces by name.
func (s Store) ids() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, e := range entries {
		if e.IsDir() {
			ids = append(ids, e.Name())
		}
	}
	return ids, err
}

// Open reads the record of a workspace.
func (s Store) Open(id string) (*Workspace, error) {
	dir, err := filepath.EvalSymlinks(filepath.Join(s.Dir, id))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, recordName)
	data, err := smallfile.Read(path, maxOutputBytes)
	if err != nil {
		return nil, err
	}
	w := &Workspace{ID: id, dir: dir, env: s.Env}
	err = json.Unmarshal(data, &w.record)
	if err != nil || w.Version != recordVersion || len(w.Start) == 0 || !filepath.IsAbs(w.Common) {
		return nil, fmt.Errorf("%s is not a workspace record of version %d", path, recordVersion)
	}
	return w, nil
}

// State looks at what the workspace holds.
func (w *Workspace) State(ctx context.Context) (State, error) {
	state, _, err := w.stateWithFiles(ctx)
	return state, err
}

// stateWithFiles also describes the files that make the state [Ignored].
func (w *Workspace) stateWithFiles(ctx context.Context) (state State, files []string, err error) {
	if state, err = w.stateInGit(ctx); state == Finished && err == nil {
		files, err = w.unseenFiles(ctx)
		if files = append(files, w.largeFiles()...); len(files) > 0 {
			state = Ignored
		}
	}
	return state, files, err
}

func (w *Workspace) stateInGit(ctx context.Context) (State, error) {
	if lifeline.Held(w.dir) {
		return Running, nil
	}
	if !exists(w.Common) {
		return "", fmt.Errorf("its repository is no longer at %s", w.Source)
	}
	if uncommitted, err := w.hasUncommitted(ctx); uncommitted || err != nil {
		return Uncommitted, err
	}
	tips, err := w.newTips(ctx)
	if err != nil || len(tips) == 0 {
		return Finished, err
	}
	// This also fails for a commit that the operator's repository has never seen.
	missing, err := w.in(w.Common).runWithInput(ctx, strings.Join(tips, "\n")+"\n",
		"rev-list", "--objects", "--max-count=1", "--stdin", "--not", "--exclude="+branchPrefix+"*", "--branches", "--tags", "--remotes")
	if err != nil || missing != "" {
		return Unmerged, context.Cause(ctx)
	}
	return Finished, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (w *Workspace) hasUncommitted(ctx context.Context) (bool, error) {
	entries, err := os.ReadDir(w.dir)
	stray := slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !slices.Contains([]string{recordName, treeName, mirrorName, ".DS_Store"}, e.Name())
	})
	if stray || err != nil || !exists(w.GitDir()) {
		return stray || exists(w.Tree()), err
	}
	// A worktree that the program added may lie in an ignored folder, or anywhere if it is the mirror's.
	trees, err := w.worktrees(ctx)
	for path := range trees {
		if path != w.Tree() && (w.Mirror || strings.HasPrefix(path, w.Tree()+"/")) && exists(path) {
			return true, nil
		}
	}
	if err != nil || !exists(w.Tree()) {
		return false, err
	}
	changes, err := w.git().Changes(ctx)
	return len(changes) > 0, err
}

// worktrees maps the path of each worktree in the workspace's repository to its HEAD.
func (w *Workspace) worktrees(ctx context.Context) (map[string]string, error) {
	lines, err := w.in(w.GitDir()).Lines(ctx, "worktree", "list", "--porcelain")
	trees := map[string]string{}
	for i := 1; i < len(lines); i++ {
		if head, ok := strings.CutPrefix(lines[i], "HEAD "); ok {
			trees[strings.TrimPrefix(lines[i-1], "worktree ")] = head
		}
	}
	return trees, err
}

// newTips returns the commits at the tips of the refs that the run made or moved. Removing the workspace drops those refs.
func (w *Workspace) newTips(ctx context.Context) ([]string, error) {
	if !exists(w.GitDir()) {
		return nil, nil
	}
	refs := "refs/heads/" + w.Branch()
	if w.Mirror {
		refs = "refs/"
	}
	tips, errRefs := w.in(w.GitDir()).Lines(ctx, "for-each-ref", "--format=%(objectname)", refs)
	trees, errTrees := w.worktrees(ctx)
	old := map[string]bool{}
	for _, tip := range w.Start {
		old[tip] = true
	}
	// A HEAD that is absent or unborn is empty or all zeros.
	tips = slices.DeleteFunc(append(tips, trees[w.Tree()]), func(tip string) bool { return old[tip] || strings.Trim(tip, "0") == "" })
	return tips, errors.Join(errRefs, errTrees)
}

// Clean removes the workspace and its branch if its state is [Finished], and returns that state. One that holds
// ignored files counts as finished if mayLose agrees.
func (w *Workspace) Clean(ctx context.Context, mayLose func(files []string) bool) (State, error) {
	state, files, err := w.stateWithFiles(ctx)
	if state == Ignored && err == nil && mayLose(files) {
		state = Finished
	}
	if state != Finished || err != nil {
		return state, err
	}
	if exists(w.GitDir()) {
		if err := w.removeTree(ctx); err != nil {
			return state, err
		}
	}
	return state, os.RemoveAll(w.dir)
}

// removeTree does not force the removal, so git itself still refuses to lose a change, a submodule or a
// branch that is in use.
func (w *Workspace) removeTree(ctx context.Context) error {
	git := w.in(w.GitDir())
	trees, err := w.worktrees(ctx)
	if err == nil && trees[w.Tree()] != "" {
		_, err = git.Run(ctx, "worktree", "remove", w.Tree())
	}
	if err != nil || w.Mirror {
		return err
	}
	branch, err := git.Run(ctx, "for-each-ref", "refs/heads/"+w.Branch())
	if branch != "" {
		_, err = git.Run(ctx, "branch", "--delete", "--force", w.Branch())
	}
	return err
}
