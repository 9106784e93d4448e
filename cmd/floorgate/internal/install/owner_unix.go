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
