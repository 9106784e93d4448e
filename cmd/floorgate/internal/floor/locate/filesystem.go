package locate

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

// Filesystem is the floor's only access to the disk. Paths are absolute, with slashes.
type Filesystem interface {
	// Stat describes an entry without following it. What cannot be read is Missing.
	Stat(path string) Entry
	// List returns the folders and links in a folder and the number of entries that it read. It stops once
	// that number is past limit.
	List(dir string, limit int) (names []string, read int)
	// Files is List for regular files.
	Files(dir string, limit int) (names []string, read int)
	// Read returns the text of a regular file of at most limit bytes, and reports whether it is one.
	Read(path string, limit int) (text string, ok bool)
}

// An Entry is what a path names.
type Entry struct {
	Type          Type
	Target        string // of a link
	Closed        bool   // a folder that the user may not enter
	Device, Inode uint64
}

// Type is the type of an entry.
type Type uint8

// The types.
const (
	Missing Type = iota
	File
	Folder
	Symlink
	BlockDevice
)

// Disk is the real filesystem.
type Disk struct{}

// Stat implements [Filesystem].
func (Disk) Stat(path string) Entry {
	info, err := os.Lstat(path)
	if err != nil {
		return Entry{}
	}
	e := Entry{Type: File}
	e.Device, e.Inode = identity(info)
	switch info.Mode().Type() {
	case fs.ModeDir, fs.ModeDir | fs.ModeIrregular: // the second is a folder of OneDrive or its kind
		if e.Type = Folder; info.Mode().Perm()&0o111 != 0o111 {
			_, err := os.Lstat(path + "/.")
			e.Closed = err != nil
		}
	case fs.ModeDevice:
		e.Type = BlockDevice
	case fs.ModeSymlink, fs.ModeIrregular: // the second may be a junction of Windows
		if target, err := os.Readlink(path); err == nil {
			e.Type, e.Target = Symlink, filepath.ToSlash(target)
		}
	}
	return e
}

// Read implements [Filesystem].
func (Disk) Read(path string, limit int) (string, bool) {
	data, err := smallfile.Read(path, limit)
	return string(data), err == nil
}

// List implements [Filesystem].
func (Disk) List(dir string, limit int) (names []string, read int) {
	return listOnly(dir, limit, func(mode fs.FileMode) bool { return mode&(fs.ModeDir|fs.ModeSymlink|fs.ModeIrregular) != 0 })
}

// Files implements [Filesystem].
func (Disk) Files(dir string, limit int) (names []string, read int) {
	return listOnly(dir, limit, fs.FileMode.IsRegular)
}

func listOnly(dir string, limit int, wanted func(fs.FileMode) bool) (names []string, read int) {
	f, err := os.Open(dir + "/.") // the suffix keeps a named pipe from being opened
	if err != nil {
		return nil, 0
	}
	defer f.Close() //nolint:errcheck // only read
	for read <= limit {
		entries, err := f.ReadDir(256)
		for _, e := range entries {
			if wanted(e.Type()) {
				names = append(names, e.Name())
			}
		}
		if read += len(entries); err != nil {
			break
		}
	}
	return names, read
}
