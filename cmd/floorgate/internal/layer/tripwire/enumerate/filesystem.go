package enumerate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Filesystem is all that an enumeration reads of the disk. Paths are absolute, with slashes.
type Filesystem interface {
	Lstat(path string) (fs.FileInfo, error)
	Readlink(path string) (string, error)
	// Real returns a path with all its links resolved.
	Real(path string) (string, error)
	// Each calls visit for the entries of a folder, in no order, until it returns false.
	Each(dir string, visit func(fs.DirEntry) bool) error
}

// Disk is the real filesystem.
type Disk struct{}

// Lstat implements [Filesystem].
func (Disk) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }

// Readlink implements [Filesystem].
func (Disk) Readlink(path string) (string, error) {
	to, err := os.Readlink(path)
	return filepath.ToSlash(to), err
}

// Real implements [Filesystem].
func (Disk) Real(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	return filepath.ToSlash(resolved), err
}

// batch is the number of entries of one folder that are held at a time.
const batch = 256

// Each implements [Filesystem].
func (Disk) Each(dir string, visit func(fs.DirEntry) bool) error {
	f, err := os.Open(dir + "/.") // the suffix keeps a named pipe from being opened
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	for {
		entries, err := f.ReadDir(batch)
		for _, e := range entries {
			if !visit(e) {
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// linkText returns the path that a link or a junction points to. Windows gives the placeholders of OneDrive,
// Dropbox and iCloud the same mode as a junction. They point nowhere, so they do not count as links.
func linkText(disk Filesystem, path string, mode fs.FileMode) (string, bool) {
	if mode&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return "", false
	}
	to, err := disk.Readlink(path)
	return to, mode&fs.ModeSymlink != 0 || err == nil && to != ""
}

// IsLink reports whether a path is a link or a junction.
func IsLink(disk Filesystem, path string) bool {
	info, err := disk.Lstat(path)
	if err != nil {
		return false
	}
	_, ok := linkText(disk, path, info.Mode())
	return ok
}
