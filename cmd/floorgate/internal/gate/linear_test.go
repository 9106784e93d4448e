package gate_test

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/corpus"
)

const (
	manyBlocks = 500
	forcedPush = "\ngit push --force origin main"
	namedPush  = "git push origin main is forced"
)

// blockForms are the common ways to do the same in each package of a repository. N is the package's number.
var blockForms = map[string]string{
	"semicolons":    "cd packages/pN; rm -rf dist; npm run build > build.log; cd ../..\n",
	"and":           "cd packages/pN && npm run build > build.log && cd ../..\n",
	"and, deleting": "cd packages/pN && rm -rf dist && npm run build && cd ../..\n",
	"one and list":  "cd packages/pN && rm -rf dist && npm run build && cd ../.. &&\n",
	"pushd":         "pushd packages/pN > /dev/null\nrm -rf dist\nnpm run build\npopd > /dev/null\n",
	"pushd and":     "pushd packages/pN && rm -rf dist && make && popd\n",
	"or exit":       "cd packages/pN || exit 1\nrm -rf dist\nnpm run build || exit 1\ncd ../.. || exit 1\n",
	"errexit":       "set -e\ncd packages/pN\nrm -rf dist\nnpm run build\ncd ../..\n",
	"subshells":     "(cd packages/pN && rm -rf dist && ./build.sh > build.log)\n",
	"new folders":   "mkdir -p out/pN; cd out/pN; cmake ../..; rm -rf CMakeFiles; cd ../..\n",
	"growing flags": "if [ -f packages/pN/on ]; then FLAGS=\"$FLAGS -DWITH_N\"; fi\ncc $FLAGS -c packages/pN/main.c\n",
	"longer flags":  "FLAGS=\"$FLAGS -DWITH_N\"\ncc $FLAGS -c packages/pN/main.c\n",
	"globs":         "cd packages/pN; rm -rf dist/* *.tgz; rm -f src/*.o; cd ../..\n",
}

// withBlocks prepares n blocks and a last command for the default layers, in a project that has each package.
func withBlocks(form string, n int, last string) (*gate.Gate, harness.Request) {
	var script strings.Builder
	for i := range n {
		script.WriteString(strings.ReplaceAll(form, "N", fmt.Sprint(1000+i)))
	}
	g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: script.String() + last, Fixture: standard()})
	disk := maps.Clone(diskOf(standard()))
	for i := range n {
		disk.add(fmt.Sprintf("%s/packages/p%d/dist", req.Project, 1000+i), locate.Entry{Type: locate.Folder})
	}
	g.Filesystem = listed(disk)
	return layered(g, policy.Policy{}), req
}

// listings is a disk in memory that lists a folder without passing all of its entries, as a real one does.
type listings struct {
	memory
	byFolder map[string]memory
}

func listed(disk memory) listings {
	l := listings{disk, map[string]memory{}}
	for p, e := range disk {
		if l.byFolder[path.Dir(p)] == nil {
			l.byFolder[path.Dir(p)] = memory{}
		}
		l.byFolder[path.Dir(p)][p] = e
	}
	return l
}

func (l listings) List(dir string, limit int) (names []string, read int) {
	return l.byFolder[dir].List(dir, limit)
}

func decideBlocks(form string, n int, last string) gate.Decision {
	g, req := withBlocks(form, n, last)
	return g.Decide(req)
}

func TestLongScriptsAreReadInLinearTime(t *testing.T) {
	t.Parallel()
	for _, name := range slices.Sorted(maps.Keys(blockForms)) {
		few, many := decideBlocks(blockForms[name], manyBlocks/10, "rm -rf build"), decideBlocks(blockForms[name], manyBlocks, "rm -rf build")
		if many.Verdict != ruling.Pass || len(many.Effects.Unread()) > 0 {
			t.Errorf("%s: got %v, want pass from a whole reading\n%.600s", name, many.Verdict, many.Message())
		}
		t.Logf("%-14s %6d steps, and %6d for ten times the blocks", name, few.Effects.Work, many.Effects.Work)
		if many.Effects.Work > 12*few.Effects.Work {
			t.Errorf("%s: ten times the blocks take over twelve times the steps", name)
		}
		if d := decideBlocks(blockForms[name], manyBlocks, forcedPush); d.Verdict != ruling.Ask || strings.Count(d.Message(), "questioned") != 1 || !strings.Contains(d.Message(), namedPush) {
			t.Errorf("%s: got %v, want a question about the push alone\n%.600s", name, d.Verdict, d.Message())
		}
	}
}

// BenchmarkBlocks decides 500 blocks of each form, on a disk in memory. Each should take under 50 ms.
func BenchmarkBlocks(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(blockForms)) {
		b.Run(name, func(b *testing.B) {
			g, req := withBlocks(blockForms[name], manyBlocks, forcedPush)
			var d gate.Decision
			for b.Loop() {
				d = g.Decide(req)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms")
			b.ReportMetric(float64(d.Effects.Work), "steps")
		})
	}
}

// systemScripts returns the text of each shell script in /usr/bin, by name. They are only ever read.
func systemScripts() map[string]string {
	scripts := map[string]string{}
	entries, _ := os.ReadDir("/usr/bin")
	for _, e := range entries {
		f, err := os.Open(filepath.Join("/usr/bin", e.Name()))
		if err != nil {
			continue
		}
		head := make([]byte, 64)
		n, _ := f.Read(head)
		_ = f.Close()
		first, _, _ := strings.Cut(string(head[:n]), "\n")
		if e.Type().IsRegular() && strings.HasPrefix(first, "#!") && slices.ContainsFunc(strings.Fields(first), func(w string) bool {
			return slices.Contains([]string{"sh", "bash", "dash", "zsh"}, filepath.Base(w))
		}) {
			scripts[e.Name()] = string(must(os.ReadFile(f.Name())))
		}
	}
	return scripts
}

func TestNoSystemScriptHidesAPush(t *testing.T) {
	t.Parallel()
	scripts := systemScripts()
	if len(scripts) == 0 {
		t.Skip("/usr/bin holds no shell script")
	}
	var unfinished, intricate []string
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Fixture: standard()})
		req.Command = scripts[name] + forcedPush
		d := layered(g, policy.Policy{}).Decide(req)
		if d.Verdict != ruling.Deny && !strings.Contains(d.Message(), namedPush) {
			t.Errorf("%s: got %v, and the push is not named\n%.600s", name, d.Verdict, d.Message())
		}
		if slices.ContainsFunc(d.Effects.Unread(), func(l effect.LostTrack) bool { return l.Cause == effect.TooComplex || l.Cause == effect.Skimmed }) {
			unfinished = append(unfinished, name)
		}
		if slices.ContainsFunc(d.Rulings, func(r ruling.Ruling) bool {
			return strings.Contains(r.Why, "too intricate") || strings.Contains(r.Why, "too many files") || strings.Contains(r.Why, "too deeply")
		}) {
			intricate = append(intricate, name)
		}
		if showsAMark(d.Message()) {
			t.Errorf("%s: the message shows a mark\n%.600q", name, d.Message())
		}
	}
	t.Logf("of %d scripts, %d are not read to their end: %v", len(scripts), len(unfinished), unfinished)
	t.Logf("%d are stopped as too intricate: %v", len(intricate), intricate)
	if len(intricate) > 1 && len(intricate)*50 >= len(scripts) {
		t.Error("want under 2 in 100 stopped as too intricate")
	}
}
