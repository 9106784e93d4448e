package manifest

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Bounds on one run of git.
const (
	gitDeadline  = 30 * time.Second
	maxGitOutput = 16 << 20
)

// A repository is a folder in a git work tree. None of its methods changes anything.
type repository string

// path leaves a ".." in place, since the folder may be reached through a link.
func (r repository) path(name string) string { return strings.TrimSuffix(string(r), "/") + "/" + name }

// A boundedBuffer refuses to grow past maxGitOutput.
type boundedBuffer struct{ text strings.Builder }

func (c *boundedBuffer) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxGitOutput {
		return 0, errors.New("too much output")
	}
	return c.text.Write(p)
}

// gitWithoutFilters runs git with the repository's filters and file monitor switched off. Through them, its
// configuration could start any program.
func (r repository) gitWithoutFilters(args ...string) (string, error) {
	var overrides []string
	filters, _ := r.git(nil, "config", "--null", "--name-only", "--get-regexp", `^filter\.`) // it fails if there are none
	for _, key := range append(splitOn(filters, "\x00"), "core.fsmonitor") {
		n := strconv.Itoa(len(overrides) / 2)
		overrides = append(overrides, "GIT_CONFIG_KEY_"+n+"="+key, "GIT_CONFIG_VALUE_"+n+"=")
	}
	return r.git(append(overrides, "GIT_CONFIG_COUNT="+strconv.Itoa(len(overrides)/2)), args...)
}

func (r repository) git(env []string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitDeadline)
	defer cancel()
	var out, stderr boundedBuffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", string(r), "-c", "core.fsmonitor=", "-c", "protocol.allow=never", "--no-optional-locks"}, args...)...)
	cmd.Env = append(append(cmd.Environ(), "LC_ALL=C", "GIT_NO_LAZY_FETCH=1"), env...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &out, &stderr, time.Second
	if err := cmd.Run(); err != nil {
		if line, _, _ := strings.Cut(stderr.text.String(), "\n"); line != "" {
			return "", fmt.Errorf("git: %s", line)
		}
		return "", fmt.Errorf("git: %w", err)
	}
	return out.text.String(), nil
}

func splitOn(text, separator string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, separator), separator)
}

// unsavedWork is the work in a repository that exists nowhere else.
type unsavedWork struct{ Changed, Untracked, Unpushed, Stashes int }

// changes counts the changed and untracked files under paths, which may be globs, or under the whole folder.
func (r repository) changes(paths ...string) (unsavedWork, error) {
	args := []string{"status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=all", "--"}
	for _, p := range paths {
		if word.IsGlob(p) {
			args = append(args, word.Literal(p))
		} else {
			args = append(args, ":(literal)"+p)
		}
	}
	status, err := r.gitWithoutFilters(args...)
	var u unsavedWork
	for line := range strings.Lines(status) {
		if strings.HasPrefix(line, "??") {
			u.Untracked++
		} else {
			u.Changed++
		}
	}
	return u, err
}

// others returns the paths of a work tree that have one of these marks in git's status: !! if ignored, and ?? if
// untracked. A folder ends in a slash.
func (r repository) others(marks ...string) (paths []string, err error) {
	status, err := r.gitWithoutFilters("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching", "--ignore-submodules=all")
	for _, line := range splitOn(status, "\x00") {
		if mark, name, _ := strings.Cut(line, " "); slices.Contains(marks, mark) {
			paths = append(paths, r.path(name))
		}
	}
	return paths, err
}

// allUnsaved counts the changes in the whole repository, the commits that no remote has and the stashes.
func (r repository) allUnsaved() (unsavedWork, error) {
	u, err := r.changes()
	if err != nil {
		return u, err
	}
	count := func(args ...string) int {
		text, failure := r.git(nil, append([]string{"rev-list", "--count", "--ignore-missing"}, args...)...)
		n, _ := strconv.Atoi(strings.TrimSpace(text)) // empty on a failure
		err = errors.Join(err, failure)
		return n
	}
	u.Unpushed = count("--exclude=refs/stash", "--all", "--not", "--remotes")
	u.Stashes = count("--walk-reflogs", "refs/stash", "--")
	return u, err
}

// cleanTargets returns what git clean would remove, by its dry run. The options are those that choose files.
func (r repository) cleanTargets(options, paths []string) ([]enumerate.Target, error) {
	args := append(append([]string{"clean"}, options...), "--dry-run", "--")
	report, err := r.gitWithoutFilters(append(args, paths...)...)
	var targets []enumerate.Target
	for _, line := range splitOn(report, "\n") {
		name, ok := strings.CutPrefix(line, "Would remove ")
		if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = unquoted
		}
		if ok {
			targets = append(targets, enumerate.Target{Path: r.path(strings.TrimSuffix(name, "/"))})
		}
	}
	return targets, err
}

// resetTargets returns the files that a hard reset to a revision would change.
func (r repository) resetTargets(revision string) ([]enumerate.Target, error) {
	top, err := r.git(nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r = repository(strings.TrimSuffix(top, "\n"))
	// Unlike git diff, diff-index never writes the index. In return it also lists files that were only touched.
	names, err := r.gitWithoutFilters("diff-index", "--name-only", "-z", "--ignore-submodules", "--end-of-options", revision, "--")
	var targets []enumerate.Target
	for _, name := range splitOn(names, "\x00") {
		targets = append(targets, enumerate.Target{Path: r.path(name)})
	}
	return targets, err
}
