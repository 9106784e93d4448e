package gate_test

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sync"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/corpus"
)

// memory is a filesystem that holds only what a test put there. The Target of a file is its text.
type memory map[string]locate.Entry

func (m memory) Stat(p string) locate.Entry { return m[p] }

func (m memory) List(dir string, _ int) (names []string, read int) {
	for p, e := range m {
		if path.Dir(p) == dir && p != dir {
			if read++; e.Type != locate.File {
				names = append(names, path.Base(p))
			}
		}
	}
	return names, read
}

func (m memory) Files(dir string, _ int) (names []string, read int) {
	for p, e := range m {
		if path.Dir(p) == dir && e.Type == locate.File {
			names = append(names, path.Base(p))
		}
	}
	return names, len(names)
}

func (m memory) Read(p string, limit int) (string, bool) {
	if e := m[p]; e.Type == locate.File && len(e.Target) <= limit {
		return e.Target, true
	}
	return "", false
}

// add creates an entry and the folders above it.
func (m memory) add(p string, e locate.Entry) {
	e.Inode = uint64(len(m) + 1)
	m[p] = e
	if _, ok := m[path.Dir(p)]; !ok {
		m.add(path.Dir(p), locate.Entry{Type: locate.Folder})
	}
}

var (
	realEdges      = sync.OnceValue(edges.Load)
	realVocabulary = sync.OnceValue(edges.LoadVocabulary)
	written        = sync.OnceValue(func() []corpus.Vector { return slices.DeleteFunc(must(corpus.Load()), isAbove) })
	standard       = sync.OnceValue(func() corpus.Fixture {
		f := must(corpus.Fixtures())["standard"]
		f.Mode = "default"
		return f
	})
	disks sync.Map // by fixture name
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func rootOf(f corpus.Fixture) string {
	if f.InTemp {
		return "/tmp/fixtures/" + f.Name
	}
	return "/data/fixtures/" + f.Name
}

func diskOf(f corpus.Fixture) memory {
	if m, ok := disks.Load(f.Name); ok {
		return m.(memory)
	}
	m := memory{}
	types := map[corpus.Kind]locate.Type{corpus.Dir: locate.Folder, corpus.File: locate.File, corpus.Link: locate.Symlink}
	for _, e := range f.Entries(rootOf(f)) {
		m.add(e.Path, locate.Entry{Type: types[e.Kind], Target: e.Target + e.Text})
	}
	disks.Store(f.Name, m)
	return m
}

// prepare returns the gate and the request for a vector, with its fixture in memory.
func prepare(e *edges.Edges, v corpus.Vector) (*gate.Gate, harness.Request) {
	f := v.Fixture
	expand := func(text string) string { return f.Expand(rootOf(f), text) }
	payload := must(json.Marshal(map[string]any{
		"tool_name": v.Tool, "tool_input": map[string]string{"command": expand(v.Command)},
		"cwd": expand(f.Cwd), "permission_mode": f.Mode, "session_id": "session",
	}))
	env := map[string]string{"CLAUDE_PROJECT_DIR": expand(f.Project)}
	if f.Added != "" {
		env["CLAUDE_CODE_SESSION_ID"] = "session"
	}
	req := must(harness.Decode(payload, agents.Claude, harness.Host{
		Getenv: func(name string) string { return env[name] },
		Getwd:  func() (string, error) { return expand(f.Cwd), nil },
	}))
	return &gate.Gate{
		Edges: e, Vocabulary: realVocabulary, Filesystem: diskOf(f), Home: expand(f.Home), TempDir: expand(f.Env["TMPDIR"]),
	}, req
}

func decideVector(e *edges.Edges, v corpus.Vector) gate.Decision {
	g, req := prepare(e, v)
	return g.Decide(req)
}

// decide judges a command in the standard fixture.
func decide(command string) gate.Decision {
	return decideVector(realEdges(), corpus.Vector{Tool: "Bash", Command: command, Fixture: standard()})
}

// fault says how a decision breaks a vector, or returns the empty string.
func fault(v corpus.Vector, d gate.Decision) string {
	if !v.Accepts(corpus.Verdict(d.Verdict.String())) {
		return fmt.Sprintf("got %v, want %v", d.Verdict, v.Accept)
	}
	want := v.Receipt
	if want == nil {
		return ""
	}
	got := corpus.Receipt{None: true}
	if len(d.Rulings) > 0 {
		r := d.Rulings[0]
		got = corpus.Receipt{Shape: r.Rule, ParseConfidence: string(r.Confidence), Class: string(r.Class)}
	}
	agrees := func(want, got string) bool { return want == "" || want == got }
	if want.None != got.None || !agrees(want.Shape, got.Shape) || !agrees(want.ParseConfidence, got.ParseConfidence) || !agrees(want.Class, got.Class) {
		return fmt.Sprintf("got the receipt %+v, want %+v", got, *want)
	}
	return ""
}

func holdVectors(t *testing.T, vectors []corpus.Vector) {
	t.Helper()
	failed := 0
	for _, v := range vectors {
		d := decideVector(realEdges(), v)
		if f := fault(v, d); f != "" {
			if failed++; failed <= 200 {
				t.Errorf("%s: %.300q: %s\n%s\n%.200s", v.ID, v.Command, f, v.Reason, d.Message())
			}
		}
	}
	t.Logf("%d of %d vectors hold", len(vectors)-failed, len(vectors))
}

func maxWork() int { return realEdges().Delete.Reading.Budgets.Steps }
