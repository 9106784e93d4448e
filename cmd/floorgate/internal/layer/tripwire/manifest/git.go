package manifest

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Bounds on one question to git.
const (
	gitDeadline  = 30 * time.Second
	maxGitOutput = 16 << 20
)

// A Repository is a folder in a git work tree, which is only ever asked questions.
type Repository string

// path leaves a ".." in place, since the folder may be reached through a link.
func (r Repository) path(name string) string { return strings.TrimSuffix(string(r), "/") + "/" + name }

// capped is a buffer that refuses to grow past maxGitOutput.
type capped struct{ text strings.Builder }

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxGitOutput {
		return 0, errors.New("too much output")
	}
	return c.text.Write(p)
}

// ask runs git without the programs that a repository's own configuration can make it start.
func (r Repository) ask(args ...string) (string, error) {
	var inert []string
	filters, _ := r.git(nil, "config", "--null", "--name-only", "--get-regexp", `^filter\.`) // it fails if there are none
	for _, key := range append(splitOn(filters, "\x00"), "core.fsmonitor") {
		n := strconv.Itoa(len(inert) / 2)
		inert = append(inert, "GIT_CONFIG_KEY_"+n+"="+key, "GIT_CONFIG_VALUE_"+n+"=")
	}
	return r.git(append(inert, "GIT_CONFIG_COUNT="+strconv.Itoa(len(inert)/2)), args...)
}

func (r Repository) git(env []string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitDeadline)
	defer cancel()
	var out, complaint capped
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", string(r), "-c", "core.fsmonitor=", "-c", "protocol.allow=never", "--no-optional-locks"}, args...)...)
	cmd.Env = append(append(cmd.Environ(), "LC_ALL=C", "GIT_NO_LAZY_FETCH=1"), env...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &out, &complaint, time.Second
	if err := cmd.Run(); err != nil {
		if line, _, _ := strings.Cut(complaint.text.String(), "\n"); line != "" {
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

// Unsaved is the work in a repository that exists nowhere else.
type Unsaved struct{ Changed, Untracked, Unpushed, Stashes int }

// Changes counts the changed and untracked files under paths, which may be globs, or under the whole folder.
func (r Repository) Changes(paths ...string) (Unsaved, error) {
	args := []string{"status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=all", "--"}
	for _, p := range paths {
		if word.IsGlob(p) {
			args = append(args, word.Literal(p))
		} else {
			args = append(args, ":(literal)"+p)
		}
	}
	status, err := r.ask(args...)
	var u Unsaved
	for line := range strings.Lines(status) {
		if strings.HasPrefix(line, "??") {
			u.Untracked++
		} else {
			u.Changed++
		}
	}
	return u, err
}

// Unsaved is Changes for the whole repository, with the commits that no remote has and the stashes.
func (r Repository) Unsaved() (Unsaved, error) {
	u, err := r.Changes()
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

// Cleaned returns what git clean would remove, by its dry run. The options are those that choose files.
func (r Repository) Cleaned(options, paths []string) ([]enumerate.Target, error) {
	args := append(append([]string{"clean"}, options...), "--dry-run", "--")
	report, err := r.ask(append(args, paths...)...)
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

// Overwritten returns the files that a hard reset to a revision would change.
func (r Repository) Overwritten(revision string) ([]enumerate.Target, error) {
	top, err := r.git(nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r = Repository(strings.TrimSuffix(top, "\n"))
	// Unlike git diff, the plumbing never refreshes the index. It lists a file that was only touched, too.
	names, err := r.ask("diff-index", "--name-only", "-z", "--ignore-submodules", "--end-of-options", revision, "--")
	var targets []enumerate.Target
	for _, name := range splitOn(names, "\x00") {
		targets = append(targets, enumerate.Target{Path: r.path(name)})
	}
	return targets, err
}
