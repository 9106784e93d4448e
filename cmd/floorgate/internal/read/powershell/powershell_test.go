package powershell

import (
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

func setting() Setting {
	return Setting{Setting: shell.Setting{Edges: edges.Load(), Candidate: func(string) bool { return true }}, Dir: `C:\work\app`, Home: `C:\Users\dev`}
}

func TestAbsolute(t *testing.T) {
	for _, c := range [][3]string{
		{"C:/work", `a\..\b.`, "C:/work/b"}, {"C:/work", `..\..\..`, "C:/"}, {"C:/work", `\x`, "C:/x"},
		{"C:/work", `c:x`, "C:/work/x"}, {"C:/work", `d:x`, "D:/x"}, {"C:/work", `~\x`, "C:/Users/dev/x"},
		{"C:/work", `\\?\UNC\s\t\u`, "//s/t/u"}, {"C:/work", `\\.\d:\x`, "D:/x"}, {"//s/t/u", `..\..`, "//s/t/"},
		{"C:/work", `Registry::HKEY_USERS\x`, ""}, {"C:/work", `Env:\x`, ""}, {"C:/work", `Mine:\x`, word.Unknown + "/x"},
		{"/work", `a\..\b\`, "/work/a/../b/"}, {"/work", "//etc/x", "/etc/x"}, {word.Unknown, "x", word.Unknown + "/x"},
	} {
		if got := Absolute(&edges.Load().Delete.Windows, c[0], "C:/Users/dev", c[1]); got != c[2] {
			t.Errorf("%q from %q: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func reachesRoot(a *Analysis) bool {
	return slices.ContainsFunc(a.Deletes, func(d Delete) bool { return d.Target == "C:/" })
}

// However costly the text before it, a delete is found or the whole is a doubt.
func TestCostlyTextHidesNothing(t *testing.T) {
	for _, piece := range []string{
		"a;", "(", "$a=$a+$a;", "$a.b", "return ", "$a=", "-a:", `"$(`, "function f{f;f};f;", "while(1){$a+='x';", "cd a;", "iex 'a';",
		"sal a b;", "$v1,$v2,$v3=1,2;{};", "cmd /c %a%%b%;", "[", "a|",
	} {
		text := "$a='x','y';" + strings.Repeat(piece, 120_000/len(piece)) + "\n;ri -r C:\\"
		if a := Analyze(text, nil, setting()); !reachesRoot(a) && len(a.Doubts) == 0 {
			t.Errorf("%q: neither a delete nor a doubt", piece)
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
		Candidate(s.Edges, text)
		Analyze("cmd /c '"+quotes.Replace(text)+"'", nil, s)
		if a := Analyze("ri -r C:\\;"+text, nil, s); !reachesRoot(a) {
			t.Errorf("the delete is lost: %+v", a)
		}
		a := Analyze("Write-Host '"+quotes.Replace(text)+"'", nil, s)
		if len(a.Calls) != 1 || len(a.Doubts) > 0 || !slices.Equal(a.Calls[0].Args, []string{withoutMarks(text)}) {
			t.Errorf("quoted text is not one argument: %+v", a)
		}
	})
}
