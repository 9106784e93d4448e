package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Change is a planned edit of one file.
type Change struct {
	File   string
	Backup string   // where the present text goes, or empty if there is nothing to keep
	Notes  []string // side effects that the user should know of
	// Fallback is what happens to the fallback script beside a settings file.
	Fallback *Change
	// Pin is what happens to another file, in which a managed install keeps hooks switched on.
	Pin *Change

	before, after []byte // nil stands for no file
	mode          fs.FileMode
}

// ErrChanged reports that another program changed the file after the change was planned. Its edit is kept.
var ErrChanged = errors.New("another program is changing it")

// Needed reports whether any file would differ.
func (c Change) Needed() bool { return slices.ContainsFunc(c.steps(), (*Change).differs) }

// steps returns the changes of single files, in an order in which no hook names a script that is not there.
func (c Change) steps() []*Change {
	steps := []*Change{c.Fallback, &c, c.Pin}
	if c.Fallback != nil && c.Fallback.Removes() {
		steps = []*Change{&c, c.Fallback, c.Pin}
	}
	return slices.DeleteFunc(steps, func(step *Change) bool { return step == nil })
}

// Removes reports whether the file would be gone.
func (c Change) Removes() bool { return c.after == nil }

func (c Change) differs() bool { return !bytes.Equal(c.before, c.after) }

// Apply makes the change. A reader sees the old file or the new one, and a link stays a link. Even a change that is
// not needed removes the temporary files of an earlier one that was killed.
func (c Change) Apply() error {
	for _, step := range c.steps() {
		if err := step.applyToFile(); err != nil {
			return fmt.Errorf("%s: %w", step.File, err)
		}
	}
	return nil
}

func (c Change) applyToFile() error {
	target, err := follow(c.File)
	if err != nil {
		return err
	}
	folder, err := os.Stat(filepath.Dir(target))
	if c.differs() && errors.Is(err, fs.ErrNotExist) {
		folder, err = makeFolder(filepath.Dir(target), c.mode|c.mode&0o444>>2)
	}
	if err == nil {
		defer lockFolder(filepath.Dir(target))()
		removeDrafts(filepath.Dir(target))
	}
	switch info, missing := os.Stat(target); {
	case !c.differs():
		return nil
	case err != nil:
		return err
	case missing == nil:
		return c.rewrite(target, info)
	case c.before != nil:
		return ErrChanged
	}
	return createFile(target, c.after, c.mode, folder)
}

func (c Change) rewrite(target string, info fs.FileInfo) error {
	if info.Mode()&0o200 == 0 { // a rename would not mind
		return errors.New("it is read-only: make it writable, or copy the lines that --dry-run shows to its source")
	}
	if c.Backup != "" {
		if err := writeBackup(c.Backup, c.before, info); err != nil {
			return fmt.Errorf("keeping a backup: %w", err)
		}
	}
	if c.after == nil {
		return removeIfUnchanged(target, c.before)
	}
	return replaceIfUnchanged(target, c.before, c.after, info)
}

// Apply plans a change and makes it. If another program edits the file meanwhile, it plans again.
func Apply(plan func() (Change, error)) (c Change, err error) {
	const attempts = 10
	for range attempts {
		if c, err = plan(); err == nil {
			err = c.Apply()
		}
		if !errors.Is(err, ErrChanged) {
			break
		}
	}
	return c, err
}
