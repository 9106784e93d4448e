package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"syscall"
)

// Absent reports whether an error means that there is no such file.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// look returns nil if a path leads nowhere, or if that cannot be told.
func (d *Disk) look(p string) fs.FileInfo {
	at, err := d.Locate(p)
	d.NoteUnread(p, err)
	return at.Info
}

// Exists reports whether a path leads to anything.
func (d *Disk) Exists(p string) bool { return d.look(p) != nil }

// IsDir reports whether a path leads to a folder.
func (d *Disk) IsDir(p string) bool {
	info := d.look(p)
	return info != nil && info.IsDir()
}

// IsFile reports whether a path leads to a regular file.
func (d *Disk) IsFile(p string) bool {
	info := d.look(p)
	return info != nil && info.Mode().IsRegular()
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
	case at.Info.Size() > limit:
		return nil, at, fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
	}
	e, err := d.open(at)
	_ = d.charge(int64(len(e.Contents) / bytesPerWork)) // the next question gets the error
	return e.Contents, at, err
}

// withoutPath leaves it to the caller to name the file, since an error holds its path on this machine.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// maxEntries bounds the entries that one search looks at.
const maxEntries = 10_000

// Glob returns the paths under dir that match one pattern for each level, in order.
func (d *Disk) Glob(dir string, patterns ...string) []string {
	left := maxEntries
	found := d.glob(dir, patterns, &left)
	if left < 0 {
		d.NoteUnread(dir, fmt.Errorf("it has more than %d entries", maxEntries))
	}
	return found
}

func (d *Disk) glob(dir string, patterns []string, left *int) (found []string) {
	at, err := d.Locate(dir)
	if d.NoteUnread(dir, err); err != nil {
		return nil
	}
	if len(patterns) == 0 {
		return []string{dir}
	}
	if !at.Info.IsDir() {
		return nil
	}
	e, err := d.open(at)
	d.NoteUnread(dir, err)
	for _, name := range e.Names {
		if *left--; *left < 0 {
			break
		}
		if ok, _ := path.Match(patterns[0], name); ok {
			found = append(found, d.glob(path.Join(dir, name), patterns[1:], left)...)
		}
	}
	return found
}
