package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

// A Change is a planned edit of one settings file.
type Change struct {
	File   string
	Backup string   // where the present text goes, or empty if there is nothing to keep
	Notes  []string // side effects that the user should know of

	before, after []byte // nil stands for no file
	mode          fs.FileMode
}

// Needed reports whether the file would differ.
func (c Change) Needed() bool { return !bytes.Equal(c.before, c.after) }

// Apply makes the change. A reader sees the old file or the new one, and a link stays a link.
func (c Change) Apply() error {
	if !c.Needed() {
		return nil
	}
	target, err := follow(c.File)
	if err != nil {
		return err
	}
	now, err := smallfile.Read(target, maxSettingsBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(now, c.before) {
		return fmt.Errorf("%s was changed by another program just now: try again", c.File)
	}
	if err == nil {
		return c.rewrite(target)
	}
	folder, err := makeFolder(filepath.Dir(target), c.mode|c.mode&0o444>>2)
	if err != nil {
		return err
	}
	return replaceFile(target, c.after, c.mode, folder)
}

func (c Change) rewrite(target string) error {
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 { // a rename would not mind
		return fmt.Errorf("%s is read-only: make it writable, or copy the lines that --dry-run shows to its source", target)
	}
	if c.Backup != "" {
		if err := replaceFile(c.Backup, c.before, 0o600, info); err != nil {
			return fmt.Errorf("keeping a backup of %s: %w", c.File, err)
		}
	}
	if c.after == nil {
		return os.Remove(target)
	}
	return replaceFile(target, c.after, info.Mode().Perm(), info)
}
