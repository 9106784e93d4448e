package probe

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/corpus"
)

func TestGitFindsTheProjectOfAFixture(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	fixtures, err := corpus.Fixtures()
	if err != nil {
		t.Fatal(err)
	}
	scratch, err := NewScratch("")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = scratch.Close() }()
	call, _, err := scratch.VectorCall(Claude, corpus.Vector{Fixture: fixtures["standard"]})
	if err != nil {
		t.Fatal(err)
	}
	git := exec.Command("git", "rev-parse", "--show-toplevel")
	git.Dir, git.Env = call.Dir, call.Environ()
	if top, err := git.CombinedOutput(); err != nil || strings.TrimSpace(string(top)) != call.Project {
		t.Errorf("git says %q (%v), and the project is %s", top, err, call.Project)
	}
}
