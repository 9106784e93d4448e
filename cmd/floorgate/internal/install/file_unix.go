//go:build unix

package install

import (
	"io/fs"
	"os"
	"syscall"
)

// giveTo hands a new file to the owner of like. Only root can, and only root needs to.
func giveTo(path string, like fs.FileInfo) error {
	if owner, ok := like.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		return os.Lchown(path, int(owner.Uid), int(owner.Gid))
	}
	return nil
}

// lockFolder makes other runs of floorgate wait until unlock is called. A disk without locks gets none.
func lockFolder(dir string) (unlock func()) {
	f, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	return func() { _ = f.Close() }
}
