package gate_test

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/shell"
	"github.com/floorcheck/floorcheck/corpus"
)

const refusedTail = "\nrm -rf /usr"

// stresses returns commands of about the given size that are built to be costly.
func stresses(size int) map[string]string {
	size -= 200
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	nest := func(open, middle, end string) string {
		n := size / (len(open) + len(end))
		return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
	}
	numbered := func(format string) string {
		var b strings.Builder
		for i := 0; b.Len() < size-100; i++ {
			fmt.Fprintf(&b, format, i, i+1)
		}
		return b.String()
	}
	return map[string]string{
		"open parentheses":   fill("("),
		"faults":             fill("a ) ${b c} `if` $((+)) "),
		"faulty payloads":    fill("eval '! ! { a; } ((b) ) <<E'\n"),
		"lost data":          numbered("a 'b %d; c $(d %d)'; eval \"$e\"\n"),
		"qualifiers":         "a " + fill("*(e:'b c':) "),
		"subshells":          nest("( ", "a", " )"),
		"groups":             nest("{ ", "a", ";}"),
		"substitutions":      nest("$(", "a", ")"),
		"defaults":           "a " + nest("${a:-", "a", "}"),
		"arithmetic":         "a $((" + nest("(", "1", ")") + "))",
		"sum":                "a $((" + fill("1+") + "1))",
		"test":               "[[ " + fill("a && ") + "a ]]",
		"pipeline":           fill("a|") + "a",
		"and list":           fill("a&&") + "a",
		"list":               fill("a;"),
		"background":         fill("a&"),
		"elif":               "if a; then a; " + fill("elif a; then a; ") + "fi",
		"arguments":          "a " + fill("b "),
		"word parts":         "a " + fill(`""b`),
		"parameters":         "a " + fill("$b"),
		"redirects":          "a " + fill(">b"),
		"here-documents":     fill("a <<E\nE\n"),
		"one here-document":  "cat <<'E' >f\n" + fill("some text to keep\n") + "E",
		"continued comments": fill("a #\\\n"),
		"wrappers":           fill("env ") + "a",
		"tails":              "a " + fill("rm -r "),
		"guesses":            "a " + fill("'rm -r b' "),
		"evals":              fill("eval ") + "a",
		"brace products":     "a " + fill("{a,b}"),
		"open braces":        "a " + fill("{"),
		"brace ranges":       "a " + fill("{1..60} "),
		"brackets":           "a " + fill("["),
		"doubling":           "a=xx;" + fill("a=$a$a;"),
		"doubling arrays":    "a=(x);" + fill(`a=("${a[@]}" "${a[@]}");`),
		"doubling output":    "a=xx;" + fill(`a=$(printf "%s$a" 1 2);`),
		"trims":              "a=" + strings.Repeat("x", size/2) + ";" + strings.Repeat("b=${a%%*x*x*y};", size/30),
		"branches":           numbered("if a; then v%d=x; cd d%d; fi;"),
		"choices":            numbered("a && v%d=x$v%d;") + "rm -r $v0$v1$v2$v3$v4$v5$v6$v7$v8$v9",
		"variables":          numbered("v%d=$v%d;"),
		"functions":          numbered("f%d() { f%[2]d; f%[2]d; };") + "f0",
		"nested loops":       strings.Repeat("while a; do cd b; ", 30) + "a" + strings.Repeat("; done", 30),
		"links":              numbered("ln -s l%d l%d;") + "rm -r l99/",
		"files":              numbered("echo a >f%d; sh g%d;"),
		"targets":            "rm -r " + numbered("d%d/e%d "),
		"globs":              "rm -r " + fill("*/*/*/* "),
		"one glob":           "rm -r " + fill("*a") + "/x",
		"dot dots":           "rm -r " + fill("a/../"),
		"inline code":        "python3 -c '" + fill("run(run(") + "'",
		"inline quotes":      "perl -e '" + fill("qx( ") + "'",
	}
}

func TestCostlyCommandsKeepTheirBlock(t *testing.T) {
	const maxAllocated = 100 << 20 // in all, so less is live at any one time
	for name, command := range stresses(realEdges().MaxCommandBytes) {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			d := decide(command + refusedTail)
			runtime.ReadMemStats(&after)
			if d.Verdict != ruling.Deny {
				t.Errorf("got %v, want deny", d.Verdict)
			}
			if d.Rulings[0].Confidence == ruling.Oversize {
				t.Errorf("%d bytes are past the cap, so nothing was tested", len(command))
			}
			if d.Analysis.Work > 2*shell.MaxWork {
				t.Errorf("took %d steps, with a budget of %d", d.Analysis.Work, shell.MaxWork)
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > maxAllocated {
				t.Errorf("allocated %d MiB", allocated>>20)
			}
		})
	}
}

// The budget is for hostile text. Long commands of the kind that agents write must be read to their end.
func TestLongOrdinaryCommandsAreRead(t *testing.T) {
	for name, command := range map[string]string{
		"here-document": stresses(realEdges().MaxCommandBytes)["one here-document"],
		"dense data":    "cat <<'E' >f.json\n" + strings.Repeat(`{"a":[1,2]},`, 21_000) + "\nE",
		"script":        strings.Repeat("echo \"step $n\" >> log.txt && make -C src all\n", 1000),
		"branches":      strings.Repeat("if [ -f a ]; then mode=x; else mode=y; fi\n", 500),
		"arguments":     "touch " + strings.Repeat("src/some/file.go ", 10_000),
	} {
		if d := decide(command + "\nrm -rf build"); d.Verdict != ruling.Pass {
			t.Errorf("%s: got %v, want pass\n%s", name, d.Verdict, d.Message())
		}
	}
}

func TestPastTheCapNothingIsParsed(t *testing.T) {
	text := strings.Repeat("echo a b\n", (1<<20)/9)
	for command, want := range map[string]ruling.Verdict{text: ruling.Pass, text + refusedTail: ruling.Deny} {
		if d := decide(command); d.Verdict != want || d.Analysis.Work != 0 {
			t.Errorf("got %v after %d steps, want %v after none", d.Verdict, d.Analysis.Work, want)
		}
	}
}

// endless is a tree in which every folder holds a thousand more. It counts what is read of it.
type endless struct{ reads *int }

func (e endless) Stat(string) locate.Entry {
	*e.reads++
	return locate.Entry{Type: locate.Folder}
}

func (e endless) List(string, int) (names []string, read int) {
	for i := range 1000 {
		names = append(names, fmt.Sprint("d", i))
	}
	*e.reads += len(names)
	return names, len(names)
}

func TestAGlobOverAHugeTreeIsBoundedAndAsks(t *testing.T) {
	for _, command := range []string{"rm -rf */*/*/*/x", "find -L . -delete", "rm -rf ***/x"} {
		g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: command, Fixture: standard()})
		reads := 0
		g.Filesystem = endless{&reads}
		if d := g.Decide(req); d.Verdict != ruling.Ask || reads > 100_000 {
			t.Errorf("%s: got %v after %d reads, want ask after at most 100,000", command, d.Verdict, reads)
		}
	}
}

func BenchmarkCostly(b *testing.B) {
	commands := stresses(realEdges().MaxCommandBytes)
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: commands[name] + refusedTail, Fixture: standard()})
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				g.Decide(req)
			}
		})
	}
}
