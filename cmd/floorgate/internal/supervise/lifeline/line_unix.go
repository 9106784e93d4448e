//go:build unix

package lifeline

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
)

// Supported reports whether this system has lifelines.
const Supported = true

// A Line is the supervisor's side of a lifeline.
type Line struct {
	helper      []string
	mark        string // see family
	watcher     *exec.Cmd
	read, write *os.File // the lifeline itself
	report      *os.File // on which the program's process tells the watcher its id
}

// Open makes the pipe and starts the watcher, which keeps the held files open for as long as it lives.
func Open(helper []string, held ...*os.File) (*Line, error) {
	read, write, errLine := os.Pipe()
	reported, report, errReport := os.Pipe()
	defer closeAll(reported)
	watcher := exec.Command(helper[0], append(slices.Clone(helper[1:]), WatchRole)...)
	watcher.Dir, watcher.Stdin, watcher.ExtraFiles = "/", reported, append([]*os.File{read}, held...)
	mark := fmt.Sprintf("%s=%d-%s", markVariable, os.Getpid(), rand.Text())
	watcher.Env = append(os.Environ(), mark)
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of whatever hits the supervisor's group
	err := errors.Join(errLine, errReport)
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		closeAll(read, write, report)
		return nil, err
	}
	return &Line{helper: helper, mark: mark, watcher: watcher, read: read, write: write, report: report}, nil
}

// Close ends the watcher and closes the pipe.
func (l *Line) Close() {
	_ = l.watcher.Process.Kill() // it may have gone already
	_ = l.watcher.Wait()
	closeAll(l.read, l.write, l.report)
}

// Interrupts lists the signals that ask a process to end, except those that this one was told to ignore.
func Interrupts() []os.Signal {
	return slices.DeleteFunc([]os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM}, signal.Ignored)
}

// Run runs the program as the leader of a new process group, passes signals on to that group, and ends
// what is left of its family afterwards. It returns the exit code, which after a signal is 128 plus its number.
// The context only decides whether the program starts. A Line runs one program.
func (l *Line) Run(ctx context.Context, p Program) (int, error) {
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, append(Interrupts(), syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH)...)
	defer signal.Stop(signals)
	if err := context.Cause(ctx); err != nil {
		return 0, err
	}
	tty := openTerminal()
	defer tty.close()
	adopts := adoptOrphans()
	process, err := os.StartProcess(l.helper[0], slices.Concat(l.helper, []string{StartRole, p.Path}, p.Args), &os.ProcAttr{
		Dir: p.Dir, Env: append(slices.DeleteFunc(slices.Clone(p.Env), isMark), l.mark), Sys: tty.attributes(signals),
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr, l.read, l.report},
	})
	if err != nil {
		return 0, err
	}
	// Taking the terminal back raises SIGTTOU. Ignoring it any earlier would be inherited.
	signal.Ignore(syscall.SIGTTOU)
	leader := group(process.Pid)
	all := newFamily(leader, os.Getpid(), l.watcher.Process.Pid, l.mark)
	stop := all.limit(p.TimeLimit)
	status, err := follow(leader, adopts, signals, tty)
	err = errors.Join(err, stop())
	all.end()
	if adopts {
		reapOrphans()
	}
	tty.reclaim(leader)
	if status.Signaled() {
		tty.restore()
		return 128 + int(status.Signal()), err
	}
	return status.ExitStatus(), err
}

// follow relays signals and stops until the leader has ended.
func follow(leader group, adopts bool, signals <-chan os.Signal, tty *terminal) (syscall.WaitStatus, error) {
	var status syscall.WaitStatus
	changed, children := make(chan error), int(leader)
	if adopts {
		children = -1
	}
	wait := func() {
		for { // the other children are orphans that the supervisor has adopted
			if pid, err := syscall.Wait4(children, &status, syscall.WUNTRACED, nil); err != nil || group(pid) == leader {
				changed <- err
				return
			}
		}
	}
	go wait()
	for {
		select {
		case s := <-signals:
			leader.signal(s.(syscall.Signal))
		case err := <-changed:
			switch {
			case errors.Is(err, syscall.EINTR):
			case err != nil || status.Exited() || status.Signaled():
				return status, err
			default:
				tty.stopped(leader, status.StopSignal())
			}
			go wait()
		}
	}
}

// reapOrphans collects the adopted processes that have ended, so that their groups are gone too.
func reapOrphans() {
	for pid := 1; pid > 0; {
		pid, _ = syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
	}
}

// closeAll closes files that hold nothing unwritten. Any of them may be nil.
func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
