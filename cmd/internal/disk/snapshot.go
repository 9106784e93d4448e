package disk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// An Entry is what has been learned about one path that holds no link before its last name.
type Entry struct {
	// Info is nil if Err says why the path could not be looked at.
	Info fs.FileInfo
	Err  error
	// Target is where a link leads.
	Target string
	// Opened says that a file was read or a folder listed. OpenErr says why that failed.
	Opened   bool
	OpenErr  error
	Contents []byte
	Names    []string
	// Original is the digest of the file on its machine, if Contents are not all of it.
	Original string
}

// IsUnreadable reports whether there may be more at the path than could be learned.
func (e *Entry) IsUnreadable() bool { return e.Err != nil && !Absent(e.Err) || e.OpenErr != nil }

// A Snapshot remembers each answer that a disk gave, so that a question is asked once and can be answered again
// somewhere else.
type Snapshot struct {
	Entries map[string]*Entry
	// Beyond holds the paths that were looked for below one that is absent or unreadable, with that error.
	Beyond map[string]error

	// sealed says that there is no machine behind it.
	sealed bool
	places map[string]located
	// work counts what a sealed snapshot has been asked for.
	work int64
}

type located struct {
	Place
	err error
}

var (
	// ErrAbsent reports that there is no such file, in the same words on every system.
	ErrAbsent error = absentError{}
	// ErrNotCollected reports a question that a snapshot has no answer to. It never means that a file is absent.
	ErrNotCollected = errors.New("it was not collected")
)

type absentError struct{}

func (absentError) Error() string        { return "no such file or directory" }
func (absentError) Is(target error) bool { return target == fs.ErrNotExist }

// Record makes the disk remember its answers from now on.
func (d *Disk) Record() *Snapshot {
	d.snapshot = &Snapshot{Entries: map[string]*Entry{}, Beyond: map[string]error{}, places: map[string]located{}}
	return d.snapshot
}

// Replay returns a disk that answers from entries alone. It opens no file of this machine.
func Replay(entries map[string]*Entry, layout Layout) *Disk {
	d := &Disk{unread: &[]Unread{}}
	d.snapshot = &Snapshot{Entries: entries, Beyond: map[string]error{}, sealed: true, places: map[string]located{}}
	d.Home, d.Project, d.shortHome, d.shortProject, d.mounts = layout.Home, layout.Project, layout.Home, layout.Project, layout.Mounts
	return d
}

// A few links can make a small snapshot look like a huge disk, so each question to one has a price, and it answers
// only so many.
const (
	maxWork      = 40_000_000
	newPathWork  = 50
	bytesPerWork = 32
)

// ErrTooMuchWork is every answer of a replay that has been asked too much.
var ErrTooMuchWork = errors.New("it takes more reading than any machine should")

func (d *Disk) charge(work int64) error {
	if !d.IsReplay() {
		return nil
	}
	if d.snapshot.work += work; d.snapshot.work > maxWork {
		return ErrTooMuchWork
	}
	return nil
}

// Exhausted returns [ErrTooMuchWork] once a replay has stopped answering.
func (d *Disk) Exhausted() error { return d.charge(0) }

// IsReplay reports whether the disk is a snapshot with no machine behind it.
func (d *Disk) IsReplay() bool { return d.snapshot != nil && d.snapshot.sealed }

// Aside returns the same disk for questions that are neither remembered nor counted as unread: those that may hold
// a secret, and those whose answer may have changed.
func (d *Disk) Aside() *Disk {
	aside := *d
	if aside.unread = &[]Unread{}; !d.IsReplay() {
		aside.snapshot = nil
	}
	return &aside
}

// entry looks at a path without following a link at its end.
func (d *Disk) entry(p string) *Entry {
	if d.snapshot == nil {
		return d.lookAt(p)
	}
	e := d.snapshot.Entries[p]
	switch {
	case e != nil:
	case d.snapshot.sealed:
		e = &Entry{Err: ErrNotCollected}
	default:
		e = d.lookAt(p)
		d.snapshot.Entries[p] = e
	}
	return e
}

func (d *Disk) lookAt(p string) *Entry {
	info, err := os.Lstat(d.Host(p))
	if err == nil && (p == "/" || info.Mode()&fs.ModeIrregular != 0) { // the root may be named by a link, and Windows has junctions
		info, err = os.Stat(d.Host(p))
	}
	var target string
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		target, err = os.Readlink(d.Host(p))
	}
	switch {
	case Absent(err):
		return &Entry{Err: ErrAbsent}
	case err != nil:
		return &Entry{Err: withoutPath(err)}
	}
	return &Entry{Info: info, Target: filepath.ToSlash(Slashed(target))}
}

// open reads a regular file, or lists a folder as far as it can.
func (d *Disk) open(at Place) (*Entry, error) {
	e := d.entry(at.Path)
	switch {
	case e.Err != nil:
		return e, e.Err
	case e.Opened:
	case d.IsReplay():
		return e, ErrNotCollected
	case at.Info.IsDir():
		listed, err := os.ReadDir(at.Host)
		for _, one := range listed {
			e.Names = append(e.Names, one.Name())
		}
		e.Opened, e.OpenErr = true, withoutPath(err)
	default:
		contents, err := readWhole(at.Host, at.Info.Size())
		if e.Opened, e.OpenErr = true, withoutPath(err); err == nil {
			e.Contents = contents
		}
	}
	return e, e.OpenErr
}

func readWhole(name string, size int64) ([]byte, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	contents := make([]byte, size)
	_, err = io.ReadFull(file, contents)
	return contents, cmp.Or(err, file.Close())
}
