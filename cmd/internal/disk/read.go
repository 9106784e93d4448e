package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// Absent reports whether an error means that there is no such file.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// Exists reports whether a path leads to anything.
func (d *Disk) Exists(p string) bool {
	_, err := d.Locate(p)
	return err == nil
}

// IsDir reports whether a path leads to a folder.
func (d *Disk) IsDir(p string) bool {
	at, err := d.Locate(p)
	return err == nil && at.Info.IsDir()
}

// IsFile reports whether a path leads to a regular file.
func (d *Disk) IsFile(p string) bool {
	at, err := d.Locate(p)
	return err == nil && at.Info.Mode().IsRegular()
}

// Real returns the path without links, as far as it exists.
func (d *Disk) Real(p string) string {
	at, _ := d.Locate(p)
	return at.Path
}

// ErrIrregular reports a folder, a pipe or a device where a file should be.
var ErrIrregular = errors.New("it is not a regular file")

// Read returns a regular file of at most limit bytes. It never opens a pipe or a device.
func (d *Disk) Read(p string, limit int64) ([]byte, Place, error) {
	at, err := d.Locate(p)
	switch {
	case err != nil:
		return nil, at, err
	case !at.Info.Mode().IsRegular():
		return nil, at, ErrIrregular
	}
	contents, err := readAtMost(at.Host, at.Info.Size(), limit)
	return contents, at, withoutPath(err)
}

func readAtMost(name string, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
	}
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	contents := make([]byte, size)
	_, err = io.ReadFull(file, contents)
	return contents, cmp.Or(err, file.Close())
}

// withoutPath leaves it to the caller to name the file, since an error holds its path on this machine.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// maxEntries bounds what one folder adds to a search.
const maxEntries = 1000

// Glob returns the paths under dir that match one pattern for each level, in order.
func (d *Disk) Glob(dir string, patterns ...string) []string {
	at, err := d.Locate(dir)
	if err != nil {
		return nil
	}
	if len(patterns) == 0 {
		return []string{dir}
	}
	if !at.Info.IsDir() {
		return nil
	}
	entries, _ := os.ReadDir(at.Host) // what could be listed
	var found []string
	for _, entry := range entries[:min(len(entries), maxEntries)] {
		if ok, _ := path.Match(patterns[0], entry.Name()); ok {
			found = append(found, d.Glob(path.Join(dir, entry.Name()), patterns[1:]...)...)
		}
	}
	return found
}
