package install

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

// Agents and editors save the same settings files, and honour no lock. To compare a file and then replace it would
// lose an edit that comes in between. So the file is first taken away in one step, and compared afterwards.

// draftPrefix and some digits name a temporary file.
const draftPrefix = ".floorgate-"

// writerPause lets a program that has opened the old file finish writing to it.
const writerPause = 30 * time.Millisecond

// writeDraft puts text into a temporary file beside path. The file gets the owner of like.
func writeDraft(path string, text []byte, mode fs.FileMode, like fs.FileInfo) (string, error) {
	f, err := os.CreateTemp(filepath.Dir(path), draftPrefix+"*")
	if err != nil {
		return "", err
	}
	_, err = f.Write(text)
	if err = errors.Join(err, f.Chmod(mode), giveTo(f.Name(), like), f.Sync(), f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}

// removeDrafts is for a caller that holds the folder's lock, so that no draft is in use.
func removeDrafts(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		digits, ok := strings.CutPrefix(entry.Name(), draftPrefix)
		if _, err := strconv.ParseUint(digits, 10, 64); ok && err == nil && entry.Type().IsRegular() {
			discard(filepath.Join(dir, entry.Name()))
		}
	}
}

func discard(draft string) { _ = os.Remove(draft) } // the next change tries again

func writeBackup(path string, text []byte, like fs.FileInfo) error {
	draft, err := writeDraft(path, text, 0o600, like)
	if err != nil {
		return err
	}
	defer discard(draft)
	return os.Rename(draft, path)
}

func holds(path string, text []byte) bool {
	now, err := smallfile.Read(path, maxSettingsBytes)
	return err == nil && bytes.Equal(now, text)
}

func createFile(path string, text []byte, mode fs.FileMode, like fs.FileInfo) error {
	draft, err := writeDraft(path, text, mode, like)
	if err != nil {
		return err
	}
	defer discard(draft)
	return putUnlessPresent(draft, path)
}

func putUnlessPresent(draft, path string) error {
	switch err := os.Link(draft, path); {
	case err == nil:
		return nil
	case exists(path):
		return ErrChanged
	}
	return os.Rename(draft, path) // the disk has no hard links
}

func replaceIfUnchanged(path string, before, after []byte, like fs.FileInfo) error {
	draft, err := writeDraft(path, after, like.Mode().Perm(), like)
	if err != nil {
		return err
	}
	defer discard(draft)
	if !holds(path, before) {
		return ErrChanged
	}
	if exchange(draft, path) != nil { // the system or the disk cannot
		return os.Rename(draft, path)
	}
	if time.Sleep(writerPause); holds(draft, before) {
		return nil
	}
	// Put the other program's edit back. If it has saved once more by now, that edit is the one to keep.
	if err = exchange(draft, path); err == nil && !holds(draft, after) {
		err = exchange(draft, path)
	}
	return errors.Join(ErrChanged, err)
}

func removeIfUnchanged(path string, before []byte) error {
	draft := filepath.Join(filepath.Dir(path), draftPrefix+strconv.Itoa(os.Getpid()))
	if err := os.Rename(path, draft); err != nil {
		return err
	}
	defer discard(draft)
	if holds(draft, before) {
		return nil
	}
	return errors.Join(ErrChanged, putUnlessPresent(draft, path))
}
