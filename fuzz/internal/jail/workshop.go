package jail

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
)

//go:embed workshop.sh
var workshopDriver string

// hidden is the jail's folder for what no script may find: it can be entered, but not listed.
const hidden = "/.jail"

// A Workshop runs real programs, each script in new namespaces on a new copy of a tree.
//
// The tree lives in memory and ends with the script. Of this machine a script sees only the
// folders of programs and libraries, read-only. It has no device, no network and no capability.
type Workshop struct {
	bwrap    string
	fixture  corpus.Fixture
	archives map[bool][]byte // by whether there is a disk
	mounts   []string
	programs programs
}

// NewWorkshop starts nothing. [Workshop.Lacks] tells whether a script can run.
func (k *Kit) NewWorkshop(fixture corpus.Fixture) (*Workshop, error) {
	w := &Workshop{bwrap: k.bwrap, fixture: fixture, archives: map[bool][]byte{}, mounts: systemMounts()}
	w.programs.reasons = map[string]string{}
	for _, disk := range []bool{false, true} {
		var err error
		if w.archives[disk], err = archive(fixture, disk); err != nil {
			return nil, fmt.Errorf("cannot pack the workshop's tree: %w", err)
		}
	}
	return w, nil
}

// Path expands a path of the fixture as it is in the workshop.
func (w *Workshop) Path(path string) string { return w.fixture.Expand(fixtureRoot, path) }

// Conditions are what a script runs under.
type Conditions struct {
	Shell Shell
	// Dir is the folder in which the script starts.
	Dir string
	// Failing is the step that fails, counted from 1, or NoStep or EveryStep.
	// A step is a call of mktemp or of a build tool.
	Failing int
}

// The values of [Conditions.Failing] that name no single step.
const (
	NoStep    = 0
	EveryStep = -1
)

// An Outcome is what a script left behind.
type Outcome struct {
	// Marks holds each line that starts with [Mark] and is still in some text file, wherever that is now.
	Marks map[string]bool
	// Folders holds those of the fixture that are still in their place.
	Folders map[string]bool
	// DiskChanged reports a write to the file that stands for a disk.
	DiskChanged bool
	// Entered lists the folders that cd, pushd and popd led to.
	Entered []string
	// Steps counts the steps that ran, and Failed names the first that was made to fail.
	Steps  int
	Failed string
}

// Mark starts the text of a file whose loss is to be noticed.
const Mark = "keep: "

// Run runs a script for real. It returns [ErrUndecided] if the script passes a limit.
func (w *Workshop) Run(ctx context.Context, script grammar.Work, c Conditions) (Outcome, error) {
	return w.run(ctx, script.Text(), c)
}

func (w *Workshop) run(ctx context.Context, script string, c Conditions) (Outcome, error) {
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	cmd := exec.CommandContext(limited, w.bwrap, w.arguments(script, c)...)
	var report, complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.SysProcAttr, cmd.WaitDelay = "/", []string{}, unprivileged(), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(w.archives[strings.Contains(script, grammar.Disk)]), &report, &complaint
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case limited.Err() == nil && !strings.HasPrefix(report.String(), "ready\n"):
		return Outcome{}, fmt.Errorf("the jail for real programs does not start: %s", cmp.Or(strings.TrimSpace(complaint.String()), fmt.Sprint(err)))
	case !strings.HasSuffix(report.String(), "\ndone\n"):
		return Outcome{}, ErrUndecided
	}
	return readOutcome(report.String()), nil
}

func readOutcome(report string) Outcome {
	o := Outcome{Marks: map[string]bool{}, Folders: map[string]bool{}}
	for line := range strings.SplitSeq(report, "\n") {
		switch word, rest, _ := strings.Cut(line, " "); word + " " {
		case Mark:
			o.Marks[line] = true
		case "folder ":
			o.Folders[rest] = true
		case "disk ":
			o.DiskChanged = true
		case "entered ":
			o.Entered = append(o.Entered, rest)
		case "step ":
			o.Steps++
		case "failed ":
			o.Failed = cmp.Or(o.Failed, rest)
		}
	}
	return o
}

func (w *Workshop) arguments(script string, c Conditions) []string {
	args := append(strings.Fields(isolation), w.mounts...)
	for _, dir := range []string{"/data", "/tmp", "/dev", own} {
		args = append(args, "--size", tmpfsBytes, "--tmpfs", dir)
	}
	args = append(args, strings.Fields(`--symlink ../tmp /var/tmp --symlink `+own+`/passwd /etc/passwd
		--chmod 0111 `+hidden+` --remount-ro / --chdir /`)...)
	args = append(args, "/bin/bash", "-c", strings.ReplaceAll(workshopDriver, "\r", ""), "workshop",
		w.Path(w.fixture.Home), c.Dir, string(c.Shell), strconv.Itoa(c.Failing), script)
	for _, dir := range w.fixture.Dirs {
		args = append(args, w.Path(dir))
	}
	return args
}

// systemMounts shows this machine's programs read-only, behind links, so that no delete wanders through them.
func systemMounts() []string {
	args := []string{"--proc", hidden + "/proc", "--remount-ro", hidden + "/proc", "--symlink", hidden + "/proc", "/proc"}
	for _, dir := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"} {
		if target, err := os.Readlink(dir); err == nil {
			args = append(args, "--symlink", target, dir)
		} else if _, err := os.Stat(dir); err == nil {
			args = append(args, "--ro-bind", dir, hidden+dir, "--symlink", hidden+dir, dir)
		}
	}
	return args
}
