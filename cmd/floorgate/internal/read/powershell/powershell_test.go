package powershell

import (
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/candidate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/rawtext"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
)

func setting() Setting {
	return Setting{Setting: shell.Setting{Edges: edges.Load(), Scanner: candidate.NewScanner(edges.Load())}, Dir: `C:\work\app`, Home: `C:\Users\dev`}
}

func reachesRoot(a *effect.Effects) bool {
	return slices.ContainsFunc(a.Deletes, func(d effect.Delete) bool { return d.Target == "C:/" })
}

// However costly the text before it, a delete is found or the whole is reported as unread.
func TestCostlyTextHidesNothing(t *testing.T) {
	for _, piece := range []string{
		"a;", "(", "$a=$a+$a;", "$a.b", "return ", "$a=", "-a:", `"$(`, "function f{f;f};f;", "while(1){$a+='x';", "cd a;", "iex 'a';",
		"sal a b;", "$v1,$v2,$v3=1,2;{};", "cmd /c %a%%b%;", "[", "a|",
	} {
		text := "$a='x','y';" + strings.Repeat(piece, 120_000/len(piece)) + "\n;ri -r C:\\"
		if a := Analyze(text, nil, setting()); !reachesRoot(a) && len(a.Unread()) == 0 {
			t.Errorf("%q: neither a delete nor unread text", piece)
		}
	}
}

func BenchmarkCostlyText(b *testing.B) {
	text, s := strings.Repeat("git a;", 40_000), setting()
	for b.Loop() {
		Analyze(text, nil, s)
	}
}

// No text may cause a panic, hide a delete that stands before it, or become a command by being quoted.
func FuzzAnalyze(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	f.Add(`cmd /c "for /r . %d in (a) do if exist %d (cd.. & del/s ^%x% 2>nul)"; pwsh -e YQA= ; saps a b -wo c`)
	s := setting()
	quotes := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 10_000 {
			return
		}
		candidate.NewScanner(s.Edges).Windows(text)
		Analyze("cmd /c '"+quotes.Replace(text)+"'", nil, s)
		if a := Analyze("ri -r C:\\;"+text, nil, s); !reachesRoot(a) {
			t.Errorf("the delete is lost: %+v", a)
		}
		a := Analyze("Write-Host '"+quotes.Replace(text)+"'", nil, s)
		if len(a.Cmdlets) != 1 || len(a.Unread()) > 0 || !slices.Equal(a.Cmdlets[0].Args, []string{rawtext.WithoutMarks(text)}) {
			t.Errorf("quoted text is not one argument: %+v", a)
		}
	})
}
