package gate_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/candidate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/corpus"
)

// Work that escapes the counts shows in what is allocated, and in what is read of a disk without end.
func TestCostlyCommandsAreBoundedAndKeepTheirBlock(t *testing.T) {
	const maxAllocated = 100 << 20 // in all, so less is live at any one time
	for _, c := range costlyCalls() {
		t.Run(c.name, func(t *testing.T) {
			g, req := prepare(realEdges(), corpus.Vector{Tool: c.tool, Command: c.command + c.tail, Fixture: standard()})
			reads := 0
			g.Filesystem = endless{&reads}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			d := layered(g, policy.Policy{}).Decide(req)
			runtime.ReadMemStats(&after)
			if len(req.Command) > g.Edges.MaxCommandBytes {
				t.Errorf("%d bytes are past the cap, so nothing was tested", len(req.Command))
			}
			if c.tail != "" && d.Verdict != ruling.Deny {
				t.Errorf("got %v, want deny", d.Verdict)
			}
			if d.Effects != nil && d.Effects.Work > 2*maxWork() {
				t.Errorf("took %d steps, with a budget of %d", d.Effects.Work, maxWork())
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > maxAllocated || reads > 200_000 {
				t.Errorf("allocated %d MiB, and read %d entries", allocated>>20, reads)
			}
		})
	}
}

// What follows a spent budget is stopped, even where it is disguised so that no scan sees it.
func TestSpentBudgetsHideNothing(t *testing.T) {
	for name, padding := range map[string]string{
		"many targets":     "dd " + room(200_000).numbered("of=d%d/e%d "),
		"many directories": sixCds + "dd " + room(10_000).numbered("of=d%d/e%d "),
	} {
		for command, want := range map[string]ruling.Verdict{
			"d=/dev; a >$d/sda":        ruling.Deny,
			"d=/d; cd ${d}ev; a >sda":  ruling.Ask,
			"c=r; ${c}m -r /usr":       ruling.Deny,
			"c=r; cd /; ${c}m -r usr/": ruling.Ask,
			"m=7; chmod -R ${m}77 /":   ruling.Ask,
		} {
			if d := decide(padding + "\n" + command); d.Verdict < want || len(d.Effects.Unread()) > 0 {
				t.Errorf("%s, then %s: got %v, want at least %v from a whole reading", name, command, d.Verdict, want)
			}
		}
		g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: padding + "\ntee .git/hooks/pre-push", Fixture: standard()})
		if d := layered(g, policy.Policy{}).Decide(req); !slices.ContainsFunc(d.Rulings, func(r ruling.Ruling) bool { return r.Rule == policy.ConfigWrite }) {
			t.Errorf("%s: the policy missed a write to a hook", name)
		}
	}
}

// Readings of one call share a budget, so that each language and each script of git does not add its own.
func TestReadingsShareOneBudget(t *testing.T) {
	costly := room(100_000).fill("a;")
	g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: "pwsh -c '" + costly + "';" + costly, Fixture: standard()})
	c := g.Read(req)
	bash := shell.Analyze(req.Command, shell.Setting{Edges: g.Edges, Scanner: candidate.NewScanner(g.Edges), Dir: req.Dir, Home: g.Home})
	if c.Effects.Work <= bash.Work || c.Effects.Work > maxWork()*11/10 {
		t.Errorf("bash took %d steps, and both %d, with a budget of %d", bash.Work, c.Effects.Work, maxWork())
	}
}

func TestTheRestOfAHugePlanIsUnresolved(t *testing.T) {
	g, req := prepare(realEdges(), corpus.Vector{
		Tool: "Bash", Command: sixCds + room(300).numbered("git -C t%d-%d clean -f;") + "rm -r " + room(10_000).numbered("t%d-%d "), Fixture: standard(),
	})
	plan := tripwire.PlanOf(g.Read(req))
	if last := plan.Targets[len(plan.Targets)-1]; last.Path != word.Unknown {
		t.Errorf("the last of %d targets is %q", len(plan.Targets), last.Path)
	}
	if last := plan.Git[len(plan.Git)-1]; last.Dir != word.Unknown {
		t.Errorf("the last of %d git commands runs in %q", len(plan.Git), last.Dir)
	}
}

// Each cd that may fail doubles the directories in which the commands after it may run.
func TestWanderingScriptsAndWideGlobsAreRead(t *testing.T) {
	numbered := func(format string, n int) (text string) {
		for i := range n {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	const block = "cd packages/p%d\nnpm ci\nnpm run build\nnpm test\ncd ../..\n"
	for _, c := range []struct{ tool, command string }{
		{"Bash", "rm -f node_modules/*/*.md"},
		{"Bash", "chmod +x node_modules/*/bin/*"},
		{"Bash", "sed -i s/a/b/ node_modules/*/lib/*.js"},
		{"Bash", "rm -rf node_modules/*/*/__tests__"},
		{"Bash", "find -L node_modules -name x -delete"},
		{"Bash", sixCds + numbered("echo x > f%d.txt\n", 60)},
		{"Bash", numbered("cd sub%d\nrm -f *.o *.a\nmake > make.log\n", 20)},
		{"Bash", "rmdir old\n" + numbered(block, 30)},
		{"Bash", "gcc " + numbered("-I/usr/include/some/library/dir%[1]d -DFEATURE_%[1]d=1 src/f%[1]d.c ", 1000)},
		{"Bash", numbered("mkdir -p out/p%[1]d && cp src/a%[1]d.txt out/p%[1]d/\n", 500)},
		{"PowerShell", numbered(block, 20)},
	} {
		for tail, want := range map[string]ruling.Verdict{"rm -r /tmp/out": ruling.Pass, "git push --force origin main": ruling.Ask} {
			g, req := withPackages(c.tool, c.command+"\n"+tail)
			if d := g.Decide(req); d.Verdict != want {
				t.Errorf("%.60q, then %s: got %v, want %v\n%s", c.command, tail, d.Verdict, want, d.Message())
			}
		}
	}
}

// A search of a huge tree may not take the work that the plain paths after it need.
func TestASearchLeavesWorkForPlainPaths(t *testing.T) {
	for command, want := range map[string]string{
		"cp .bashrc ~":                              policy.ConfigWrite,
		"cp settings.json .claude":                  policy.ConfigWrite,
		"ln -s .git/hooks h; echo x > h/pre-commit": policy.ConfigWrite,
		"ln -s /dev/sda d; cat x > d":               string(edges.DiskRedirect),
		"rm -rf ~/*":                                string(edges.RecursiveDelete),
	} {
		g, req := withPackages("Bash", "rm -rf huge/*/*/*/x; "+command)
		reads := 0
		g.Filesystem = grafted{g.Filesystem, req.Project + "/huge", endless{&reads}}
		d := g.Decide(req)
		if reads < 10_000 || !slices.ContainsFunc(d.Rulings, func(r ruling.Ruling) bool {
			return r.Rule == want && (r.Verdict == ruling.Deny || r.Layer == ruling.Policy && !strings.Contains(r.Why, "too many"))
		}) {
			t.Errorf("%s: after %d reads, %s did not stop it\n%s", command, reads, want, d.Message())
		}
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
		g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: command + "\nrm -rf build", Fixture: standard()})
		if d := layered(g, policy.Policy{}).Decide(req); d.Verdict != ruling.Pass {
			t.Errorf("%s: got %v, want pass\n%s", name, d.Verdict, d.Message())
		}
	}
}

func TestPastTheCapNothingIsParsed(t *testing.T) {
	text := strings.Repeat("echo a b\n", (1<<20)/9)
	for command, want := range map[string]ruling.Verdict{text: ruling.Pass, text + refusedTail: ruling.Deny} {
		if d := decide(command); d.Verdict != want || d.Effects.Work != 0 {
			t.Errorf("got %v after %d steps, want %v after none", d.Verdict, d.Effects.Work, want)
		}
	}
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
