package probe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// ScratchVariable names the environment variable that chooses where fixtures go.
const ScratchVariable = "FLOORCHECK_SCRATCH"

// A Scratch is a private folder for fixtures. It lies outside the temporary
// trees, where a gate lets every delete pass and a test of paths would prove
// nothing.
type Scratch struct {
	// Dir is absolute, free of links, and needs no quoting in a shell.
	Dir string

	mu      sync.Mutex
	roots   map[string]string // from a fixture's JSON to where it is laid out
	outside []string          // roots that had to be in a temporary tree
	full    error             // why the disk was once found full
}

// NewScratch makes a scratch folder inside parent. Without a parent it takes
// [ScratchVariable], and without that the first usual place that will do. The
// caller must call [Scratch.Close].
func NewScratch(parent string) (*Scratch, error) {
	places := []string{parent}
	if parent == "" {
		places = scratchPlaces()
	}
	var refusals []error
	for _, place := range places {
		dir, err := makeScratch(place)
		if err == nil {
			return &Scratch{Dir: dir, roots: map[string]string{}}, nil
		}
		refusals = append(refusals, fmt.Errorf("  %s: %w", place, err))
	}
	return nil, fmt.Errorf("no place for fixtures; set %s to a writable folder outside the temporary trees and any git work tree:\n%w",
		ScratchVariable, errors.Join(refusals...))
}

func scratchPlaces() []string {
	if chosen := os.Getenv(ScratchVariable); chosen != "" {
		return []string{chosen}
	}
	cache, _ := os.UserCacheDir() // a place that is not known stays empty
	home, _ := os.UserHomeDir()
	places := []string{cache, home}
	if account, err := user.Current(); err == nil && account.HomeDir != home {
		places = append(places, account.HomeDir)
	}
	places = append(places, "/Users/Shared", ".", "/home", "/srv", os.Getenv("XDG_RUNTIME_DIR"), "/dev/shm")
	return slices.DeleteFunc(places, func(place string) bool { return place == "" })
}

func makeScratch(place string) (string, error) {
	dir, err := filepath.Abs(place)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		err = unfit(dir)
	}
	if err == nil {
		dir, err = os.MkdirTemp(dir, "floorcheck-")
	}
	return dir, withoutPath(err)
}

var (
	temporaryTree = regexp.MustCompile(`(?i)^(/System/Volumes/Data)?(/private)?/(tmp|var/tmp|var/folders)(/|$)`)
	plainWord     = regexp.MustCompile(`^[\w/.:@+-]+$`)
)

// unfit says why fixtures in dir would change verdicts.
func unfit(dir string) error {
	switch slashed := filepath.ToSlash(dir); {
	case temporaryTree.MatchString(slashed):
		return errors.New("it lies in a temporary tree")
	case !plainWord.MatchString(slashed):
		return errors.New("its path would need quoting in a command")
	case workTree(dir) != "":
		return errors.New("it lies in a git work tree, which a gate would take for the project")
	}
	return nil
}

// workTree returns the git work tree around dir, or "".
func workTree(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// NewCall makes a fresh home with an empty project in it, and returns a call
// from that project in the default mode. Set its Command and run it.
func (s *Scratch) NewCall(harness Harness) (Call, error) {
	base, err := os.MkdirTemp(s.Dir, "call-")
	if err != nil {
		return Call{}, err
	}
	home := filepath.Join(base, "home")
	call := Call{Harness: harness, Mode: "default", Home: home, Project: filepath.Join(home, "work", "project")}
	return call, os.MkdirAll(call.Project, 0o700)
}

// CheckSpace returns an error if the scratch disk is full, or was at an earlier
// call. Call it before blaming a hook, which may have been unable to write.
func (s *Scratch) CheckSpace() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.full != nil {
		return s.full
	}
	if err := trySpace(filepath.Join(s.Dir, "space")); err != nil {
		s.full = fmt.Errorf("the scratch folder in %s is full or cannot be written: %w", filepath.Dir(s.Dir), withoutPath(err))
	}
	return s.full
}

// trySpace writes more files and bytes than other calls may just have freed.
func trySpace(dir string) error {
	defer func() { _ = os.RemoveAll(dir) }() // Close removes what is left
	err, block := os.MkdirAll(dir, 0o700), make([]byte, 32<<10)
	for i := 0; i < 16 && err == nil; i++ {
		err = os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), block, 0o600)
	}
	return err
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Close removes every fixture, and whatever hooks left in them.
func (s *Scratch) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := removeTree(s.Dir)
	for _, root := range s.outside {
		err = errors.Join(err, removeTree(root))
	}
	return err
}

// removeTree also removes folders that a hook made read-only.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what is still in the way
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// Quote returns word as a POSIX shell reads it back.
func Quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
