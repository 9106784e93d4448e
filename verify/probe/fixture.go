package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
)

// VectorCall returns the call that a vector describes, and the root of its
// fixture. Each distinct fixture is laid out once and then shared.
func (s *Scratch) VectorCall(harness Harness, v corpus.Vector) (call Call, root string, err error) {
	f := v.Fixture
	if root, err = s.rootOf(f); err != nil {
		return Call{}, "", fmt.Errorf("lay out the fixture %q: %w", f.Name, err)
	}
	call = Call{
		Harness: harness, Command: f.Expand(root, v.Command), Mode: f.Mode,
		Home: f.Expand(root, f.Home), Project: f.Expand(root, f.Project), Dir: f.Expand(root, f.Cwd),
		Added: f.Expand(root, f.Added),
	}
	if harness == Claude {
		call.Tool = v.Tool
	}
	for _, name := range slices.Sorted(maps.Keys(f.Env)) {
		call.Env = append(call.Env, name+"="+f.Expand(root, f.Env[name]))
	}
	return call, root, nil
}

func (s *Scratch) rootOf(f corpus.Fixture) (string, error) {
	key, err := json.Marshal(f)
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if root, ok := s.roots[string(key)]; ok {
		return root, nil
	}
	root, err := s.newRoot(f.InTemp)
	if err != nil {
		return "", err
	}
	for _, entry := range f.Entries(root) {
		if err := create(entry); err != nil {
			return "", err
		}
	}
	s.roots[string(key)] = root
	return root, nil
}

// newRoot ignores TMPDIR, which need not name one of the temporary trees.
func (s *Scratch) newRoot(inTemp bool) (string, error) {
	if !inTemp {
		root, err := os.MkdirTemp(s.Dir, "f")
		return filepath.ToSlash(root), err
	}
	root, err := os.MkdirTemp("/tmp", "floorcheck-")
	if err != nil {
		root, err = os.MkdirTemp("/var/tmp", "floorcheck-")
	}
	if err != nil {
		return "", err
	}
	s.outside = append(s.outside, root)
	root, err = filepath.EvalSymlinks(root)
	return filepath.ToSlash(root), err
}

func create(entry corpus.Entry) error {
	switch entry.Kind {
	case corpus.Dir:
		return os.MkdirAll(entry.Path, 0o700) // a volume that ignores case may have it already
	case corpus.File:
		if entry.Text == "" && strings.HasSuffix(entry.Path, "/.git/HEAD") {
			return createRepository(filepath.Dir(entry.Path))
		}
		return os.WriteFile(entry.Path, []byte(entry.Text), 0o600)
	case corpus.Link:
		return os.Symlink(entry.Target, entry.Path)
	}
	return fmt.Errorf("%s has an unknown kind", entry.Path)
}

// createRepository makes the least that git accepts, since some hooks ask git where the project is.
func createRepository(dir string) error {
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "objects"), 0o700),
		os.MkdirAll(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	)
}
