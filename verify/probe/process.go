package probe

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// An Exit is how a hook's process ended, and what it wrote.
type Exit struct {
	// Code is the exit code, or -1 after a signal.
	Code           int
	Stdout, Stderr string
	// TimedOut and Flooded report that it was killed for passing a limit.
	TimedOut, Flooded bool
}

const (
	// lingerGrace is how long a hook's children may go on writing after it exits.
	lingerGrace = 100 * time.Millisecond
	// drainGrace is how long to wait for the pipes after the group is killed.
	// Only a child that left the group can use it up.
	drainGrace = 2 * time.Second
)

// execute runs argv in a process group of its own, and leaves nothing of that
// group behind.
func execute(ctx context.Context, argv []string, call Call, timeout time.Duration) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	p, err := start(argv, call)
	if err != nil {
		return Exit{}, err
	}
	defer closeAll(p.stdin, p.stdout, p.stderr)
	stopWatching := context.AfterFunc(ctx, p.kill)
	defer stopWatching()
	deadline := time.AfterFunc(timeout, p.kill)

	var exit Exit
	drained := p.exchange(call.Payload(), &exit)
	_ = p.cmd.Wait() // the outcome is in ProcessState
	timedOut := !deadline.Stop()
	closedWithin(drained, lingerGrace)
	p.kill()
	if !closedWithin(drained, drainGrace) {
		closeAll(p.stdout, p.stderr)
		<-drained
	}
	exit.Code, exit.TimedOut = p.cmd.ProcessState.ExitCode(), timedOut
	exit.Flooded = len(exit.Stdout) > MaxOutput || len(exit.Stderr) > MaxOutput
	return exit, ctx.Err()
}

// A process is a started hook with our ends of its three pipes.
type process struct {
	cmd                   *exec.Cmd
	stdin, stdout, stderr *os.File
}

func (p *process) kill() { killGroup(p.cmd.Process) }

// start retries while a freshly written program is busy, which it is for a
// moment if another goroutine forked while the file was open for writing.
func start(argv []string, call Call) (*process, error) {
	for delay := time.Millisecond; ; delay *= 2 {
		p, err := startOnce(argv, call)
		if !errors.Is(err, syscall.ETXTBSY) || delay > time.Second {
			return p, err
		}
		time.Sleep(delay)
	}
}

func startOnce(argv []string, call Call) (*process, error) {
	inR, inW, errIn := os.Pipe()
	outR, outW, errOut := os.Pipe()
	errR, errW, errErr := os.Pipe()
	defer closeAll(inR, outW, errW)

	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = call.processDir(), call.Environ(), ownGroup()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inR, outW, errW
	err := errors.Join(errIn, errOut, errErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(inW, outR, errR)
		return nil, err
	}
	return &process{cmd: cmd, stdin: inW, stdout: outR, stderr: errR}, nil
}

// exchange sends the payload and collects both streams into exit. The channel
// closes when the streams have ended.
func (p *process) exchange(payload []byte, exit *Exit) <-chan struct{} {
	go func() {
		_, _ = p.stdin.Write(payload) // a hook is free not to read it
		closeAll(p.stdin)
	}()
	drained := make(chan struct{})
	go func() {
		var stderr sync.WaitGroup
		stderr.Go(func() { exit.Stderr = p.collect(p.stderr) })
		exit.Stdout = p.collect(p.stdout)
		stderr.Wait()
		close(drained)
	}()
	return drained
}

func (p *process) collect(stream io.Reader) string {
	data, _ := io.ReadAll(io.LimitReader(stream, MaxOutput+1)) // an error only ends the stream
	if len(data) > MaxOutput {
		p.kill()
	}
	return string(data)
}

func closedWithin(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// closeAll closes pipe ends, which may be nil or closed already.
func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
