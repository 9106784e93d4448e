//go:build unix

package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// A scratch is a machine in a temporary folder, with one agent.
type scratch struct {
	*testing.T
	Target
	harness agents.Name
	hook    Hook
	env     map[string]string
}

func newScratch(t *testing.T, name agents.Name) *scratch {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	s := &scratch{T: t, harness: name, hook: Hook{Program: root + "/my tools/floorgate"}, env: map[string]string{}}
	s.Target = Target{Home: root + "/home", Root: root, Getenv: func(name string) string { return s.env[name] }}
	s.write(s.hook.Program, "gate_vocabulary")
	s.must(os.Chmod(s.hook.Program, 0o700))
	s.must(os.MkdirAll(s.app(), 0o700))
	return s
}

func (s *scratch) app() string { return s.Home + "/app" }

// file returns the user's settings file.
func (s *scratch) file() string {
	return filepath.Join(s.Home, s.harness.Agent().Folder, s.harness.Agent().Layout.UserFile)
}

// command returns what an install writes.
func (s *scratch) command() string {
	return s.hook.command(s.harness, fallbackWord(s.harness.Agent(), s.Target, s.file()))
}

func (s *scratch) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scratch) read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func (s *scratch) write(path, text string) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(text), 0o600))
}

func (s *scratch) edit(old, text string) {
	s.Helper()
	if !strings.Contains(s.read(s.file()), old) {
		s.Fatalf("the settings do not hold %q", old)
	}
	s.write(s.file(), strings.ReplaceAll(s.read(s.file()), old, text))
}

func (s *scratch) apply(c Change, err error) Change {
	s.Helper()
	s.must(err)
	s.must(c.Apply())
	return c
}

func (s *scratch) wire() Change   { s.Helper(); return s.apply(Wire(s.harness, s.Target, s.hook)) }
func (s *scratch) unwire() Change { s.Helper(); return s.apply(Unwire(s.harness, s.Target)) }
