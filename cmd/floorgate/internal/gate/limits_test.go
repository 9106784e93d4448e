package gate_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/shell"
	"github.com/floorcheck/floorcheck/corpus"
)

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
