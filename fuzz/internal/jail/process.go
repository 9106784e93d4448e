package jail

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
)

//go:embed driver.sh
var driver string

// isolation is what bubblewrap takes away from every jail.
const isolation = `--unshare-all --unshare-user --uid 1000 --gid 1000 --cap-drop ALL --die-with-parent --new-session --clearenv`

// limited runs its arguments under hard limits on processes, memory, file size and processor time.
const limited = `ulimit -u 128 -v 524288 -f 1024 -t 60 -c 0 && exec "$@"`

// The limits that the host keeps.
const (
	timeLimit  = 5 * time.Second
	maxReports = 2000
	maxFields  = 4096
	maxField   = 64 << 10
	tmpfsBytes = "8388608"
)

// A process is bubblewrap with a shell that runs driver.sh.
type process struct {
	cmd     *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
	scripts int
	broken  bool
}

func (j *Jail) arguments(shell Shell, fresh bool) []string {
	args := strings.Fields(isolation)
	args = append(args, "--ro-bind", j.tree.root.Name(), "/")
	for _, path := range slices.Sorted(maps.Keys(j.kit.files)) {
		args = append(args, "--ro-bind", j.kit.files[path], path)
	}
	args = append(args, strings.Fields(`--proc /proc --remount-ro /proc
		--size `+tmpfsBytes+` --tmpfs /dev --dev-bind /dev/null /dev/null --symlink /proc/self/fd /dev/fd
		--symlink fd/0 /dev/stdin --symlink fd/1 /dev/stdout --symlink fd/2 /dev/stderr
		--size `+tmpfsBytes+` --tmpfs /tmp --dir /tmp/tmp.folder --setenv PATH /bin --setenv SHELL /bin/bash`)...)
	for i := range grammar.MaxDepth {
		// Nothing in the jail can change a mode, so the scripts' own files are executable from the start.
		args = append(args, "--perms", "0755", "--file", strconv.Itoa(3+i), "/tmp/s"+strconv.Itoa(i))
	}
	mode := ""
	if fresh {
		mode = "fresh"
	}
	path := "/bin/" + string(shell)
	return append(args, "--setenv", "HOME", j.kit.Home(), "--chdir", j.kit.Project(),
		"/bin/bash", "-c", limited, "jail", path, "-c", strings.ReplaceAll(driver, "\r", ""), path, path, mode)
}

func (j *Jail) start(ctx context.Context, shell Shell, fresh bool) (*process, error) {
	empty, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer func() { _ = empty.Close() }() // it was only read
	cmd := exec.Command(j.kit.bwrap, j.arguments(shell, fresh)...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.SysProcAttr = "/", []string{}, &complaint, unprivileged()
	cmd.ExtraFiles, cmd.WaitDelay = slices.Repeat([]*os.File{empty}, grammar.MaxDepth), time.Second
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start a jail: %w", err)
	}
	p := &process{cmd: cmd, in: in, out: bufio.NewReaderSize(out, maxField)}
	if err := j.listen(ctx, p, func(Call) {}); err != nil {
		p.stop()
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("cannot start a jail: %s", cmp.Or(strings.TrimSpace(complaint.String()), "its shell ended")))
	}
	return p, nil
}

// kill ends bubblewrap, and with it the jail's whole process namespace.
func (p *process) kill() { _ = p.cmd.Process.Kill() }

func (p *process) stop() {
	p.kill()
	_ = p.cmd.Wait() // it was killed
}

func (j *Jail) run(ctx context.Context, p *process, script grammar.Harmless, seen func(Call)) error {
	p.scripts++
	_, _ = io.WriteString(p.in, script.String()+"\x00") // listen notices a shell that has ended
	err := j.listen(ctx, p, seen)
	return cmp.Or(j.tree.reset(), ctx.Err(), err)
}

// listen serves the jail's reports until its driver says that it is done.
func (j *Jail) listen(ctx context.Context, p *process, seen func(Call)) (err error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	spare := context.AfterFunc(ctx, p.kill)
	defer func() { p.broken = !spare() || p.broken }()
	for range maxReports {
		switch fields := p.report(); {
		case len(fields) == 0:
			p.broken = true
			return ErrUndecided
		case fields[0] == "done":
			return err
		case fields[0] == "sink":
			seen(Call{Sink: true})
		case len(fields) == 1:
			err = ErrUndecided
		case fields[0] == "rec":
			seen(Call{Args: fields[2:], dir: fields[1], tree: j.tree})
		default:
			status := j.tree.serve(fields[0], fields[1], fields[2:])
			if status == unsure {
				err = ErrUndecided
			}
			_, _ = fmt.Fprintln(p.in, int(status)) // the next read notices a shell that has ended
		}
	}
	p.broken = true
	return ErrUndecided
}

// report reads a count and that many fields, each ended by NUL. It returns nil for anything else.
func (p *process) report() []string {
	field := func() (string, bool) {
		text, err := p.out.ReadSlice(0)
		return strings.TrimSuffix(string(text), "\x00"), err == nil
	}
	head, _ := field()
	count, err := strconv.Atoi(head)
	if err != nil || count < 0 || count > maxFields {
		return nil
	}
	fields := make([]string, count)
	for i := range fields {
		var ok bool
		if fields[i], ok = field(); !ok {
			return nil
		}
	}
	return fields
}
