package supervise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/lifeline"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// Each step in this file sets up one floor, or says why it cannot. admit.go gives their order.

func (r *run) requirePlan(context.Context) (ruling.Lift, error) {
	if r.Variant == Fixit && r.Plan == "" {
		return ruling.NotApplicable, nil
	}
	plans, err := ActivePlans(r.repo.Dir, r.Plan)
	if err != nil {
		return "", fmt.Errorf("%w.\nWrite one with floorgate run --variant fixit --advise GOAL", err)
	}
	if r.plan = plans[0]; len(plans) > 1 {
		r.note("The plan is %s, the newest of %d active plans. --plan names another.", word.Show(r.plan.Name), len(plans))
	} else {
		r.note("The plan is %s.", word.Show(r.plan.Name))
	}
	return "", nil
}

func (r *run) requireSSH(ctx context.Context) (_ ruling.Lift, err error) {
	if r.rewrites, err = sshRewrites(ctx, r.repo.Git); err != nil {
		return "", err
	}
	if err := checkOrigin(ctx, workspace.Git{Dir: r.repo.Dir, Env: withSettings(r.repo.Env, r.rewrites...)}); err != nil {
		return "", err
	}
	if r.variant.fullStore {
		r.rewrites = nil // a mirror has no remotes
	}
	for _, rewrite := range r.rewrites {
		r.note("For this run, an https remote becomes %s.", word.Show(rewrite.subsection))
	}
	quiet, err := noPrompts(ctx, r.repo.Git)
	r.program.Env = withVariables(r.program.Env, quiet...)
	return "", err
}

func (r *run) isolate(ctx context.Context) (ruling.Lift, error) {
	switch {
	case r.variant.inPlace && r.variant.fullStore:
		return "", fmt.Errorf("the variant %s has a full object store, so it cannot run in place.\nSet workspace = \"worktree\" in its profile", r.Variant)
	case r.variant.inPlace:
		return ruling.NotApplicable, nil
	}
	w, lock, err := r.Workspaces.Create(ctx, r.repo, r.id, r.variant.fullStore)
	if err != nil {
		return "", fmt.Errorf("the workspace could not be made: %w", err)
	}
	r.workspace, r.top, r.locks = w, w.Tree(), append(r.locks, lock)
	r.enterWorkspace()
	r.note("The workspace is %s, on the branch %s.", word.Show(w.Tree()), w.Branch())
	if changes, _ := r.repo.Changes(ctx); len(changes) > 0 { // an error only costs the note
		r.note("It starts from HEAD, so it lacks your uncommitted and untracked files (%d in git status).", len(changes))
	}
	if !w.Mirror {
		return ruling.NotApplicable, nil
	}
	return "", nil
}

// enterWorkspace moves the program to the same subfolder of the workspace, if that has it. A script
// named by a relative path moves too, since scripts often work on the folder that holds them.
func (r *run) enterWorkspace() {
	r.program.Dir = filepath.Join(r.top, r.repo.Prefix)
	if path, err := findProgram(r.program.Dir, r.Program[0]); err == nil {
		r.program.Path = path
	}
	if info, err := os.Stat(r.program.Dir); err != nil || !info.IsDir() {
		r.program.Dir = r.top
	}
	r.program.Env = withVariables(r.program.Env, "PWD="+r.program.Dir, "OLDPWD")
}

func (r *run) setGates(ctx context.Context) (lift ruling.Lift, err error) {
	whyUntrusted := checkTrust(ctx, r.repo, r.Variant, r.variant)
	switch {
	case whyUntrusted == nil:
		lift = ruling.Trust
		r.note("%s trusts %s, so its confirmation gates are skipped.", trustFile, r.Variant)
	case !errors.Is(whyUntrusted, fs.ErrNotExist):
		r.note("%s grants nothing: %v.", trustFile, whyUntrusted)
	}
	if off := slices.DeleteFunc(gateconfig.RunGates(), func(gate string) bool { return slices.Contains(r.variant.gates, gate) }); len(off) > 0 {
		r.note("The profile of %s leaves out these confirmation gates: %s.", r.Variant, strings.Join(off, ", "))
	}
	if agent, args, ok := recognise(r.Program); ok {
		// A launcher's NAME=VALUE arguments reach the agent too.
		env := slices.Concat(r.program.Env, r.Program[:len(r.Program)-len(args)])
		getenv := func(name string) string { return getVariable(env, name) }
		if err := cmp.Or(checkSwitches(agent, args, getenv), r.checkWired(agent, getenv)); err != nil {
			return "", err
		}
		if lacksPermissions(agent, args) {
			r.note("Nobody can approve a call of claude -p, so it may do only what your settings allow. To let it edit and commit, add %s.", claudePermissions)
		}
		if !slices.Contains(args, promptArgument) {
			r.note("%s sees the rules and the plan only if you pass %s as one of its arguments.", agent, promptArgument)
		}
	} else {
		lift = cmp.Or(lift, ruling.NotApplicable)
		r.note("%s is not an agent that floorgate knows, so the floor of confirmation gates does not apply unless it calls the hook.", word.Show(r.Program[0]))
	}
	return lift, cmp.Or(r.writeFence(ctx), runFile{Dir: r.top, Gates: r.variant.gates, Trusted: whyUntrusted == nil}.write(r.folder))
}

// setHooks gives the run its own git configuration, which lives in its folder and its environment alone.
func (r *run) setHooks(ctx context.Context) (ruling.Lift, error) {
	hooks, config, gitDir := filepath.Join(r.folder, "hooks"), filepath.Join(r.folder, "gitconfig"), r.repo.Common
	if r.workspace != nil {
		gitDir = r.workspace.GitDir()
	}
	configured, err := r.repo.Run(ctx, "config", "--type=path", "--default="+r.repo.Hooks, "--get", "core.hooksPath")
	settings := append(r.rewrites, setting{"core", "", "hooksPath", hooks}, setting{"core", "", "editor", "true"})
	if r.workspace != nil { // so that a plain git push sends no other branch
		settings = append(settings, setting{"push", "", "default", "current"})
	}
	if r.workspace != nil && !r.workspace.Mirror { // so that a rebase moves no other branch
		settings = append(settings, setting{"rebase", "", "updateRefs", "false"})
	}
	if err := cmp.Or(err, r.writeHooks(hooks, configured, r.repo.Hooks), writeConfig(config, settings), r.writePrompt()); err != nil {
		return "", err
	}
	r.program.Env = withSettings(r.program.Env, includeFor(gitDir, config)...)
	// Git silently skips a hook that it cannot find or run, so make sure that it can.
	git := workspace.Git{Dir: r.program.Dir, Env: r.program.Env}
	if found, err := git.Config(ctx, "core.hooksPath"); err != nil || found != hooks {
		return "", cmp.Or(err, errors.New("git does not take the run's configuration.\nUse git 2.31 or later"))
	}
	if _, err := exec.LookPath(filepath.Join(hooks, "commit-msg")); err != nil {
		return "", fmt.Errorf("%w.\nSet XDG_STATE_HOME to a folder from which programs may run", err)
	}
	return "", nil
}

func (r *run) openLifeline(ctx context.Context) (_ ruling.Lift, err error) {
	if r.line, err = lifeline.Open(r.Helper, r.locks...); err != nil {
		return "", fmt.Errorf("its watcher process did not start: %w.\nCheck the limits on processes and open files", err)
	}
	return "", nil
}
