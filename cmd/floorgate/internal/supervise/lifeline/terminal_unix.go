//go:build unix

package lifeline

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A terminal is the supervisor's controlling terminal, which it lends to the program as a shell does to
// a job. Its operations fail only when the terminal is absent or gone, and then nothing is left to do.
type terminal struct {
	fd    int // -1 if there is none
	modes *term.State
	lent  bool
	// relaying is set when the supervisor catches SIGTSTP, after which Go cannot be stopped by it.
	relaying bool
}

func openTerminal() *terminal {
	fd, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return &terminal{fd: -1}
	}
	return &terminal{fd: fd}
}

func (t *terminal) close() { _ = unix.Close(t.fd) }

// foreground returns the group that holds the terminal behind fd, or 0.
func foreground(fd int) group {
	id, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	if err != nil {
		return 0
	}
	return group(id)
}

func ownGroup() group { return group(syscall.Getpgrp()) }

// attributes lends the terminal from the start if it is the standard input. Otherwise it stays with the
// rest of the pipeline until the program tries to use it, and Ctrl-Z has to be relayed.
func (t *terminal) attributes(relay chan<- os.Signal) *syscall.SysProcAttr {
	if t.fd >= 0 && foreground(syscall.Stdin) == ownGroup() {
		t.lend()
		return &syscall.SysProcAttr{Foreground: true, Ctty: t.fd}
	}
	if t.relaying = t.fd >= 0; t.relaying {
		signal.Notify(relay, syscall.SIGTSTP)
	}
	return &syscall.SysProcAttr{Setpgid: true}
}

func (t *terminal) lend() {
	if t.lent = true; t.modes == nil {
		t.modes, _ = term.GetState(t.fd)
	}
}

func (t *terminal) give(to group) { _ = unix.IoctlSetPointerInt(t.fd, unix.TIOCSPGRP, int(to)) }

// reclaim takes the terminal from the program or from one of its jobs that has died, but never from the operator's shell.
func (t *terminal) reclaim(leader group) {
	if holder := foreground(t.fd); t.lent && holder > 1 && (holder == leader || !holder.signal(0)) {
		t.give(ownGroup())
	}
}

// restore undoes the raw mode that a killed program leaves. A shell would, but it sees a plain exit.
func (t *terminal) restore() {
	if t.modes != nil && foreground(t.fd) == ownGroup() {
		_ = term.Restore(t.fd, t.modes)
	}
}

// stopped handles a stop of the program: the supervisor stops with it, so that the operator's shell
// gets the terminal, and both go on together.
func (t *terminal) stopped(leader group, by syscall.Signal) {
	held := foreground(t.fd) == leader
	wantsTerminal := by == syscall.SIGTTIN || by == syscall.SIGTTOU
	if t.fd < 0 || !held && !wantsTerminal && by != syscall.SIGTSTP {
		return // whoever paused it will continue it
	}
	if !wantsTerminal || foreground(t.fd) != ownGroup() {
		t.reclaim(leader)
		t.suspend()
	}
	if (t.lent || wantsTerminal) && foreground(t.fd) == ownGroup() {
		t.lend()
		t.give(leader)
	}
	leader.signal(syscall.SIGCONT)
}

// suspend stops the supervisor's job. It avoids SIGSTOP, because the kernel drops the other stop signals
// where no shell is there to continue the job.
func (t *terminal) suspend() {
	stop := syscall.SIGTSTP
	if t.relaying {
		stop = syscall.SIGTTIN
	}
	_ = syscall.Kill(0, stop)
	time.Sleep(10 * pollInterval) // the signal may reach another thread first
}
