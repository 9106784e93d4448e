//go:build unix

package lifeline

import (
	"errors"
	"os"
	"syscall"
)

// Hold locks a folder, waiting if it must. The lock lasts until every process that has the returned file
// has closed it or died.
func Hold(dir string) (*os.File, error) { return lock(dir, syscall.LOCK_EX) }

// Held reports whether a living process holds the folder. It never waits.
func Held(dir string) bool {
	f, err := lock(dir, syscall.LOCK_SH|syscall.LOCK_NB)
	closeAll(f)
	return errors.Is(err, syscall.EWOULDBLOCK)
}

func lock(dir string, how int) (*os.File, error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(f.Fd()), how)
	}
	if err != nil {
		closeAll(f)
		return nil, &os.PathError{Op: "lock", Path: dir, Err: err}
	}
	return f, nil
}
