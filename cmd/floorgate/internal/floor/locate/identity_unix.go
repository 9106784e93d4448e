//go:build unix

package locate

import (
	"io/fs"
	"syscall"
)

func identity(info fs.FileInfo) (device, inode uint64) {
	if st, ok := info.Sys().(*syscall.Stat_t); ok {
		return uint64(st.Dev), st.Ino //nolint:unconvert // Dev is narrower on macOS
	}
	return 0, 0
}
