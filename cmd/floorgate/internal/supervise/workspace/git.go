package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// maxOutputBytes is the most that is read from git, or from a workspace's record.
const maxOutputBytes = 64 << 20

// Git runs the real git in one folder.
type Git struct {
	Dir string
	Env []string
}

// Detach returns env without the variables that tie git to one repository, wherever it runs. They are
// set inside hooks and aliases, and would lead out of a workspace.
func Detach(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		switch name, _, _ := strings.Cut(entry, "="); name {
		case "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_CONFIG",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_NAMESPACE":
			return true
		}
		return false
	})
}

// Run returns git's output without its last line break.
func (g Git) Run(ctx context.Context, args ...string) (string, error) {
	return g.runWithInput(ctx, "", args...)
}

// Lines returns git's output as lines.
func (g Git) Lines(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.Run(ctx, args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(out, "\n"), err
}

// Config returns the effective value of a key, or the empty string.
func (g Git) Config(ctx context.Context, key string) (string, error) {
	return g.Run(ctx, "config", "--default=", "--get", key)
}

// runWithInput is [Git.Run] with text for standard input.
func (g Git) runWithInput(ctx context.Context, input string, args ...string) (string, error) {
	var stdout, stderr boundedBuffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.Dir, strings.NewReader(input), &stdout, &stderr
	cmd.Env = append(slices.Clip(g.Env), "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	// Git removes its locks and half-made folders when it is asked to end.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		said := strings.Join(strings.Fields(stderr.data.String()), " ")
		return "", cmp.Or(context.Cause(ctx), fmt.Errorf("git failed: %s", word.Show(cmp.Or(said, err.Error()))))
	}
	return strings.TrimSuffix(stdout.data.String(), "\n"), nil
}

type boundedBuffer struct{ data bytes.Buffer }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > maxOutputBytes {
		return 0, fmt.Errorf("its output is larger than %d MiB", maxOutputBytes>>20)
	}
	return b.data.Write(p)
}

// A Repository is the operator's checkout. Its Dir is the top of the work tree.
type Repository struct {
	Git
	Common string // the folder of its objects, refs and configuration
	Hooks  string // the folder of its own hooks
	Prefix string // the operator's working folder, relative to Dir
}

// Find returns the repository around dir.
func Find(ctx context.Context, dir string, env []string) (Repository, error) {
	git := Git{Dir: dir, Env: Detach(env)}
	out, err := git.Lines(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--show-prefix", "--git-path", "hooks")
	if err != nil {
		return Repository{}, fmt.Errorf("no git work tree was found at %s: %w.\nRun this inside your repository", word.Show(dir), err)
	}
	if len(out) != 4 {
		return Repository{}, errors.New("this needs git 2.31 or later, and a repository whose path holds no line break")
	}
	git.Dir = out[0]
	return Repository{Git: git, Common: out[1], Prefix: out[2], Hooks: out[3]}, nil
}

// Changes lists the uncommitted and untracked files, as git status does in its short form.
func (g Git) Changes(ctx context.Context) ([]string, error) {
	return g.Lines(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
}
