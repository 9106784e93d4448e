//go:build unix

package lifeline

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// The descriptors that a helper inherits.
const (
	lineFD   = 3
	reportFD = 4
)

const (
	// The program must be gone within three seconds. These two take half, and leave the rest for a busy machine.
	terminateGrace = time.Second
	hangUpGrace    = 500 * time.Millisecond

	pollInterval  = 10 * time.Millisecond
	trackInterval = 500 * time.Millisecond
)

// Become tells the watcher this process's id and then turns into the program. In that order, there is no
// moment at which the program runs and the watcher does not know of it. It returns only on a failure.
func Become(path string, args []string) error {
	report := os.NewFile(reportFD, "lifeline")
	if _, err := fmt.Fprintln(report, os.Getpid()); errors.Join(err, report.Close()) != nil {
		return errors.New("the lifeline's watcher is not running")
	}
	return syscall.Exec(path, args, os.Environ())
}

// Watch is the watcher. It waits for the supervisor's death and ends the program's family, if a program was
// started. It calls onDeath at the same time, so a slow onDeath delays nothing.
func Watch(onDeath func()) {
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	var leader group
	if _, err := fmt.Fscanln(os.Stdin, &leader); err != nil || leader <= 1 {
		return
	}
	// The supervisor may be dead already, and then this process has another parent, whose children must be left alone.
	id, _, _ := strings.Cut(os.Getenv(markVariable), "-")
	supervisor, _ := strconv.Atoi(id)
	all := newFamily(leader, supervisor, os.Getpid(), markVariable+"="+os.Getenv(markVariable))
	go all.track()
	if !awaitEnd(lineFD) {
		return
	}
	var ending sync.WaitGroup
	ending.Go(all.end)
	onDeath()
	ending.Wait()
}

// awaitEnd reports whether the descriptor reached its end. The program shares the pipe's flags, and
// may make it non-blocking at any time.
func awaitEnd(fd int) bool {
	for {
		n, err := syscall.Read(fd, make([]byte, 64))
		switch {
		case errors.Is(err, syscall.EAGAIN), errors.Is(err, syscall.EINTR):
			time.Sleep(10 * pollInterval)
		case n <= 0:
			return err == nil
		}
	}
}

// A group is a process group, named by its leader's id.
type group int

// signal reports whether the group had a member to take the signal.
func (g group) signal(s syscall.Signal) bool { return syscall.Kill(-int(g), s) == nil }
