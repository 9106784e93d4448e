package gitcall

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

func read(args ...string) Call {
	git, _ := Read(effect.Call{Site: effect.Site{Dirs: []string{"/p", "/"}}, Name: "git", Args: args})
	return git
}

func TestEachDirectoryStartsFromTheOneBefore(t *testing.T) {
	for moves, want := range map[string][]string{
		"a,b":                      {"/p/a/b", "/a/b"},
		",b":                       {"/p/b", "/b"},
		"a,/q,b,":                  {"/q/b", "/q/b"},
		"a," + word.Unknown + ",b": {word.Unknown + "/b", word.Unknown + "/b"},
	} {
		var args []string
		for dir := range strings.SplitSeq(moves, ",") {
			args = append(args, "-C", dir)
		}
		if diff := cmp.Diff(want, read(append(args, "status")...).Dirs); diff != "" {
			t.Errorf("%q (-want +got):\n%s", moves, diff)
		}
	}
}

func TestAnAliasIsExpandedOnce(t *testing.T) {
	git := read("-c", "alias.a=b 1", "-c", `alias.b=a "2"`, "a")
	if diff := cmp.Diff([]string{"2", "1"}, git.Args); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
