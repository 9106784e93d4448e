package supervise

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/fence"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

// The files in a run's folder that describe its fence. The branches are apart, since they may be many and few calls need them.
const (
	fenceFileName    = "fence.json"
	branchesFileName = "branches"
	maxFenceBytes    = 64 << 20
)

// writeFence tells the hook what is the run's own and what is the user's. A run in place has no fence.
func (r *run) writeFence(ctx context.Context) error {
	w := r.workspace
	if w == nil {
		return nil
	}
	tree := workspace.Git{Dir: w.Tree(), Env: r.repo.Env}
	gitDir, errDir := tree.Run(ctx, "rev-parse", "--absolute-git-dir")
	config, errConfig := tree.Lines(ctx, "config", "--list", "--name-only")
	branches, errBranches := r.repo.Run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/")
	users, errUsers := r.usersFolders(ctx)
	data, err := json.Marshal(fence.Fence{
		Tree: w.Tree(), GitDir: gitDir, Branch: w.Branch(), Users: users, Shared: !w.Mirror, PushRules: slices.ContainsFunc(config, isPushRule),
	})
	branches = strings.Replace("\n"+branches+"\n", "\n"+w.Branch()+"\n", "\n", 1)
	return cmp.Or(errDir, errConfig, errBranches, errUsers, err,
		smallfile.Replace(filepath.Join(r.folder, branchesFileName), []byte(branches)), smallfile.Replace(filepath.Join(r.folder, fenceFileName), data))
}

func isPushRule(key string) bool {
	return strings.HasPrefix(key, "remote.") && (strings.HasSuffix(key, ".push") || strings.HasSuffix(key, ".mirror"))
}

// usersFolders returns the repository's git folder, and each of its work trees but the run's.
func (r *run) usersFolders(ctx context.Context) ([]string, error) {
	folders := []string{r.repo.Dir, r.repo.Common}
	lines, err := r.repo.Lines(ctx, "worktree", "list", "--porcelain")
	for _, line := range lines {
		if tree, ok := strings.CutPrefix(line, "worktree "); ok && tree != r.top && tree != r.repo.Dir {
			folders = append(folders, tree)
		}
	}
	for i, folder := range folders {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			folders[i] = resolved
		}
	}
	return folders, err
}

// FenceAt returns the fence of the run that the hook's environment names, wherever the call runs. Without such a run,
// it is the fence of the run whose work tree holds dir.
func FenceAt(stateDir string, getenv func(string) string, dir string) (fence.Fence, bool) {
	if f, ok := fenceOf(stateDir, getenv(runVariable)); ok || stateDir == "" {
		return f, ok
	}
	if abandoned(stateDir, getenv(runVariable)) {
		return fence.Fence{Abandoned: true}, true
	}
	runs, _ := os.ReadDir(runsDir(stateDir)) // most machines have never had one
	for _, e := range runs {
		if f, ok := fenceOf(stateDir, e.Name()); ok && within(dir, f.Tree) {
			return f, true
		}
	}
	return fence.Fence{}, false
}

// abandoned reports whether a run has left its files behind, and nothing holds them.
func abandoned(stateDir, id string) bool {
	if !isSafeName(id) {
		return false
	}
	folder := filepath.Join(runsDir(stateDir), id)
	_, err := os.Stat(filepath.Join(folder, runFileName))
	return err == nil && !lifeline.Held(folder)
}

func fenceOf(stateDir, id string) (f fence.Fence, ok bool) {
	folder := filepath.Join(runsDir(stateDir), id)
	if stateDir == "" || !isSafeName(id) || !lifeline.Held(folder) {
		return f, false
	}
	read := func(dir, name string) []byte {
		data, _ := smallfile.Read(filepath.Join(dir, name), maxFenceBytes) // a run in place has no such file
		return data
	}
	f.Branches = sync.OnceValue(func() []string { return strings.Fields(string(read(folder, branchesFileName))) })
	f.Head = func() string { return strings.TrimSpace(strings.TrimPrefix(string(read(f.GitDir, "HEAD")), "ref: ")) }
	ok = json.Unmarshal(read(folder, fenceFileName), &f) == nil
	return f, ok
}
