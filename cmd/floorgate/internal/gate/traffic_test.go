package gate_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

type recorded struct{ Command, Cwd string }

// traffic reads public data that is kept beside the repository.
func traffic(tb testing.TB, names ...string) []recorded {
	tb.Helper()
	var all []recorded
	for _, name := range names {
		data, err := os.ReadFile("../../../../../shared/data/" + name)
		if err != nil {
			tb.Skipf("the public data is absent: %v", err)
		}
		for line := range bytes.Lines(data) {
			var r recorded
			if err := json.Unmarshal(line, &r); err != nil {
				tb.Fatal(err)
			}
			all = append(all, r)
		}
	}
	return all
}

// prepare takes the recorded directory as the project, and its first two parts as the home.
func (r recorded) prepare() (*gate.Gate, harness.Request) {
	cwd, home := cmp.Or(r.Cwd, "/workspace"), "/root"
	if parts := strings.Split(cwd, "/"); len(parts) > 2 && (parts[1] == "Users" || parts[1] == "home") {
		home = strings.Join(parts[:3], "/")
	}
	return &gate.Gate{Edges: realEdges(), Vocabulary: realVocabulary, Filesystem: memory{}, Home: home},
		harness.Request{Harness: agents.Claude, Tool: harness.Shell, Command: r.Command, Dir: cwd, Project: cwd, CanAsk: true}
}

// deletesRecursively reports whether the gate's shell reader found a recursive delete in the command.
func deletesRecursively(d gate.Decision) bool {
	return slices.ContainsFunc(d.Effects.Deletes, func(d effect.Delete) bool { return d.Extent == effect.Recursive && d.Runs == effect.Here })
}

// stops counts the commands that the floor does not pass. Most commands give it nothing to judge, so the log
// also says how many delete recursively.
func stops(t *testing.T, commands []recorded) (n int) {
	t.Helper()
	deleting := 0
	for _, r := range commands {
		g, req := r.prepare()
		d := g.Decide(req)
		if deletesRecursively(d) {
			deleting++
		}
		if d.Verdict != ruling.Pass {
			n++
			t.Logf("%v %.200q: %s", d.Verdict, r.Command, d.Rulings[0].Why)
		}
	}
	t.Logf("%d of %d commands are stopped; %d delete recursively", n, len(commands), deleting)
	return n
}

func TestFloorLeavesAgentsToWork(t *testing.T) {
	commands := traffic(t, "agent-claude-code.jsonl", "agent-openhands.jsonl")
	if n := stops(t, commands); n*1000 > len(commands) {
		t.Errorf("the floor stops %d of %d commands, want at most 1 in 1,000", n, len(commands))
	}
}

// People's one-liners delete all over the disk, so some must be stopped. None may cause a panic.
func TestFloorReadsPeoplesCommands(t *testing.T) {
	commands := traffic(t, "human-nl2bash.jsonl")
	if n := stops(t, commands); n == 0 || n*20 > len(commands) {
		t.Errorf("the floor stops %d of %d commands, want some and at most 1 in 20", n, len(commands))
	}
}

// BenchmarkAnalysis reports, with the default layers, the median and the 99th percentile over the commands, each at its median time.
func BenchmarkAnalysis(b *testing.B) {
	commands := traffic(b, "agent-claude-code.jsonl")
	times := make([][]time.Duration, len(commands))
	for b.Loop() {
		for i, r := range commands {
			g, req := r.prepare()
			layered(g, policy.Policy{})
			start := time.Now()
			g.Decide(req)
			times[i] = append(times[i], time.Since(start))
		}
	}
	medians := make([]time.Duration, len(times))
	for i, t := range times {
		slices.Sort(t)
		medians[i] = t[len(t)/2]
	}
	slices.Sort(medians)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(medians[len(medians)/2])/1000, "median-µs")
	b.ReportMetric(float64(medians[len(medians)*99/100])/1000, "p99-µs")
}
