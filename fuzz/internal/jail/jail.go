// Package jail runs harmless scripts in real bash and zsh under bubblewrap, and
// reports each call of the recorder.
//
// A jail holds the shells, their libraries and stand-ins written in shell. It has
// no other program, no disk, no network and no capability, and all but a few
// megabytes of memory is read-only. It accepts only [grammar.Harmless].
//
// A [Workshop] is a jail for [grammar.Work], in which real programs destroy a tree in memory.
package jail

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
)

// A Shell is bash or zsh.
type Shell string

// The shells.
const (
	Bash Shell = "bash"
	Zsh  Shell = "zsh"
)

// ErrUndecided means that a run passed a limit, or asked more of a stand-in than it can do.
var ErrUndecided = errors.New("the jail cannot tell what the script does")

// A Kit holds the programs and libraries of this machine that a jail needs.
type Kit struct {
	bwrap string
	// files maps paths in the jail to the shells and libraries here.
	files   map[string]string
	fixture corpus.Fixture
	parent  string // of each jail's tree
}

// NewKit finds the programs and proves that both shells run in a jail. Its error says why there can be none.
func NewKit(ctx context.Context, fixture corpus.Fixture) (*Kit, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("a jail needs Linux")
	}
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("bwrap (bubblewrap) is not installed")
	}
	k := &Kit{bwrap: bwrap, files: map[string]string{}, fixture: fixture}
	if err := errors.Join(k.addShell(ctx, "bash"), k.addShell(ctx, "zsh")); err != nil {
		return nil, err
	}
	if k.addShell(ctx, "dash") != nil {
		k.files["/bin/dash"] = k.files["/bin/bash"]
	}
	// The first may be closed to the jail's user, or run no programs.
	for _, k.parent = range []string{os.TempDir(), "/tmp", "/var/tmp"} {
		if err = k.prove(ctx); err == nil {
			return k, nil
		}
	}
	return nil, err
}

var libraryPath = regexp.MustCompile(`(?m)(/\S+) \(0x`)

func (k *Kit) addShell(ctx context.Context, name string) error {
	path, err := exec.LookPath(name)
	if err != nil {
		return fmt.Errorf("%s is not installed", name)
	}
	listing, _ := exec.CommandContext(ctx, "ldd", path).Output() // it fails on a static shell, which needs none
	for _, match := range libraryPath.FindAllSubmatch(listing, -1) {
		k.files[filepath.Clean(string(match[1]))] = string(match[1])
	}
	k.files["/bin/"+name] = path
	return nil
}

func (k *Kit) prove(ctx context.Context) error {
	j, err := k.Open()
	if err != nil {
		return err
	}
	defer j.Close()
	for _, shell := range []Shell{Bash, Zsh} {
		calls := 0
		if err := j.RunFresh(ctx, shell, grammar.Bare().Harmless(), func(Call) { calls++ }); err != nil {
			return err
		}
		if calls != 1 {
			return fmt.Errorf("the recorder does not run under %s in the jail", shell)
		}
	}
	return nil
}

// A Jail runs one script at a time.
type Jail struct {
	kit  *Kit
	tree *tree
	warm map[Shell]*process
}

// Open lays out a jail's tree. The caller must call [Jail.Close].
func (k *Kit) Open() (*Jail, error) {
	t, err := newTree(k)
	if err != nil {
		return nil, fmt.Errorf("cannot lay out a jail: %w", err)
	}
	return &Jail{kit: k, tree: t, warm: map[Shell]*process{}}, nil
}

// Close ends the jail's processes and removes its tree.
func (j *Jail) Close() {
	for _, p := range j.warm {
		p.stop()
	}
	j.tree.close()
}

// scriptsPerProcess keeps a long-lived shell well within its limit on processor time.
const scriptsPerProcess = 5000

// Run runs a script in a fork of a long-lived shell. That is quick, but files in
// /tmp outlast a script, so confirm what matters with [Jail.RunFresh].
func (j *Jail) Run(ctx context.Context, shell Shell, script grammar.Harmless, seen func(Call)) (err error) {
	p := j.warm[shell]
	if p == nil {
		if p, err = j.start(ctx, shell, false); err != nil {
			return err
		}
		j.warm[shell] = p
	}
	err = j.run(ctx, p, script, seen)
	if p.broken || p.scripts == scriptsPerProcess {
		p.stop()
		delete(j.warm, shell)
	}
	return err
}

// RunFresh runs a script as "shell -c" in new namespaces.
func (j *Jail) RunFresh(ctx context.Context, shell Shell, script grammar.Harmless, seen func(Call)) error {
	p, err := j.start(ctx, shell, true)
	if err != nil {
		return err
	}
	defer p.stop()
	return j.run(ctx, p, script, seen)
}

// A Call is one run of the recorder. It is valid only while it is being reported.
type Call struct {
	Args []string
	// Sink reports, in place of a call, that a redirect wrote to the stand-in for a disk.
	Sink bool

	dir  string
	tree *tree
}

// Resolve returns where a path leads from the call's folder, or "" if nothing
// is there. A final link is followed only with follow or a trailing slash.
func (c Call) Resolve(path string, follow bool) string {
	if found, exists := c.tree.resolve(c.dir, path, follow); exists {
		return found
	}
	return ""
}
