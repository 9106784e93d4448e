package shell

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/corpus"
)

// FuzzSameInZsh checks that the second reading is left out only where it would find the same.
func FuzzSameInZsh(f *testing.F) {
	e := edges.Load()
	vectors, err := corpus.Load()
	if err != nil {
		f.Fatal(err)
	}
	for _, v := range vectors {
		f.Add(v.Command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		setting := Setting{Edges: e, Dir: "/p", Home: "/h", Candidate: func(string) bool { return false }}
		if len(Analyze(command, setting).Doubts) > 0 {
			return
		}
		bash, zsh := newAnalyzer(setting), newAnalyzer(setting)
		if stmts, cause := bash.readAs(false, withoutMarks(command)); cause != 0 || !bash.sameInZsh(stmts) {
			return
		}
		if _, cause := zsh.readAs(true, withoutMarks(command)); cause != 0 {
			return
		}
		bash.result.Work, zsh.result.Work = 0, 0
		if diff := cmp.Diff(bash.result, zsh.result); diff != "" {
			t.Errorf("%q (-bash +zsh):\n%s", command, diff)
		}
	})
}
