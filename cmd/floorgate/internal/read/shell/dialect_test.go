package shell

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/candidate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/corpus"
)

var realEdges = edges.Load()

func TestSameInZsh(t *testing.T) {
	vectors, err := corpus.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors {
		holdSameInZsh(t, v.Command)
	}
}

func FuzzSameInZsh(f *testing.F) {
	f.Add(`cd a && echo "b c" 'd' ~/e* | tee f 2>&1 >/dev/null; git log --oneline || true`)
	f.Add(`find . -name \*.o -exec ls {} + | xargs -n1 env A=b cat > c`)
	f.Fuzz(holdSameInZsh)
}

// holdSameInZsh checks that the second reading is left out only where it would find the same.
func holdSameInZsh(t *testing.T, command string) {
	setting := Setting{Edges: realEdges, Dir: "/p", Home: "/h", Scanner: candidate.NewScanner(realEdges)}
	if len(Analyze(command, setting).Unread()) > 0 {
		return
	}
	bash, zsh := newAnalyzer(setting), newAnalyzer(setting)
	if stmts, cause := bash.readAs(false, word.WithoutMarks(command)); cause != 0 || !bash.sameInZsh(stmts) {
		return
	}
	if _, cause := zsh.readAs(true, word.WithoutMarks(command)); cause != 0 {
		return
	}
	onlyInMessages := cmpopts.IgnoreFields(effect.Site{}, "Command")
	bash.result.Work, zsh.result.Work = 0, 0
	if diff := cmp.Diff([]any{bash.result, bash.data, bash.ranUnknownCode}, []any{zsh.result, zsh.data, zsh.ranUnknownCode}, onlyInMessages); diff != "" {
		t.Errorf("%q (-bash +zsh):\n%s", command, diff)
	}
}
