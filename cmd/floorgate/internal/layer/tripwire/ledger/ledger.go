// Package ledger keeps the entries that are written before a delete: one Markdown file each.
package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

// Size limits of an entry.
const (
	MaxBytes            = 4 << 20
	MaxHandWrittenBytes = 256 << 10
)

// A Dir is the folder of a ledger. The empty string means that there is no ledger.
type Dir string

// Find returns the ledger that the --ledger flag names, or else the one in the home folder, if there is a home.
func Find(flag, home string) Dir {
	switch rest, inHome := strings.CutPrefix(flag, "~/"); {
	case inHome && home != "": // no shell expands the tilde in --ledger=~/x
		return Dir(home + "/" + rest)
	case flag != "" || !filepath.IsAbs(home):
		return Dir(flag)
	}
	return Dir(filepath.Join(home, ".claude", "deletion-ledger"))
}

var errNoLedger = errors.New("there is no ledger folder: set HOME or give --ledger")

// CheckID refuses an id that could name anything but a file in the ledger, or mean something to a shell.
func CheckID(id string) error {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	if id == "" || len(id) > 100 || strings.Trim(id, alphanumeric+"._-") != "" || !strings.Contains(alphanumeric, id[:1]) || strings.Contains(id, "..") {
		return errors.New("an id is up to 100 letters, digits, dashes, underscores and single dots, and starts with a letter or digit")
	}
	return nil
}

// Path returns the file of an entry.
func (d Dir) Path(id string) string { return filepath.Join(string(d), id+".md") }

// Read returns an entry. With an error, only its id and its time may be set.
func (d Dir) Read(id string) (Entry, error) {
	if d == "" {
		return Entry{ID: id}, errNoLedger
	}
	if err := CheckID(id); err != nil {
		return Entry{ID: id}, err
	}
	info, err := os.Lstat(d.Path(id))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Entry{ID: id}, fmt.Errorf("there is no entry %s", d.Path(id))
	case err != nil:
		return Entry{ID: id}, err
	case !info.Mode().IsRegular():
		return Entry{ID: id}, fmt.Errorf("%s is not a regular file", d.Path(id))
	}
	var e Entry
	data, err := smallfile.Read(d.Path(id), MaxBytes)
	if err == nil {
		e, err = Parse(data)
	}
	e.ID, e.Written = id, info.ModTime()
	return e, err
}

// Add writes a new entry. It never replaces one, since an entry is the record of what was deleted.
func (d Dir) Add(id string, r Record) error {
	if d == "" {
		return errNoLedger
	}
	if err := CheckID(id); err != nil {
		return err
	}
	text := r.markdown(id)
	if len(text) > MaxBytes {
		return fmt.Errorf("the entry would be larger than %d MiB: delete in smaller steps", MaxBytes>>20)
	}
	err := smallfile.Create(d.Path(id), []byte(text))
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("the entry %s exists already: choose another id", d.Path(id))
	}
	return err
}
