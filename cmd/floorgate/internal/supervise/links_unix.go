//go:build unix

package supervise

import (
	"io/fs"
	"syscall"
)

// hasHardLinks reports whether a file has hard links.
func hasHardLinks(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink > 1
}
