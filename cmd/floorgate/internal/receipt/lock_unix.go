//go:build unix

package receipt

import (
	"os"
	"syscall"
)

// tryLock takes a lock that lasts until f is closed. It never waits.
func tryLock(f *os.File) bool {
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}
