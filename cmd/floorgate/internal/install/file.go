package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

const (
	maxSettingsBytes = 4 << 20
	maxProgramBytes  = 128 << 20
	maxLinks         = 40
)

func executable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

// CheckProgram says why a file cannot serve as the gate. It looks for the gate's vocabulary in the file,
// which tells a gate from a stub but proves nothing about its origin.
func CheckProgram(path string) error {
	if !filepath.IsAbs(path) {
		return fmt.Errorf("the program %s is not an absolute path", path)
	}
	text, err := smallfile.Read(path, maxProgramBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the program %s does not exist", path)
	case err != nil:
		return err
	case !executable(path):
		return fmt.Errorf("the program %s is not executable", path)
	case !bytes.Contains(text, []byte("gate_vocabulary")):
		return fmt.Errorf("the program %s is not floorgate", path)
	}
	return nil
}

// isThisProgram reports whether a file holds the same bytes as the running program.
func isThisProgram(path string) bool {
	self, err := os.Executable()
	own, ownErr := smallfile.Read(self, maxProgramBytes)
	other, otherErr := smallfile.Read(path, maxProgramBytes)
	return errors.Join(err, ownErr, otherErr) == nil && bytes.Equal(own, other)
}

// follow returns the file that a path leads to, even if that does not exist yet.
func follow(path string) (string, error) {
	for range maxLinks {
		dir, name := filepath.Split(path)
		if dir, err := filepath.EvalSymlinks(dir); err == nil {
			path = filepath.Join(dir, name)
		}
		if info, _ := os.Lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) { // Join would drop a ".." that follows a link
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return "", fmt.Errorf("%s: too many symbolic links", path)
}

// makeFolder creates a folder and those above it. Each gets the owner of its parent, so that root can
// install for a user.
func makeFolder(dir string, mode fs.FileMode) (fs.FileInfo, error) {
	info, err := os.Stat(dir)
	if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return info, err
	}
	parent, err := makeFolder(filepath.Dir(dir), mode)
	if err != nil {
		return nil, err
	}
	if err = os.Mkdir(dir, mode); err == nil {
		err = os.Chmod(dir, mode) // whatever the umask, agents have to read system-wide settings
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return parent, giveTo(dir, parent)
}
