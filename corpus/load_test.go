package corpus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = `{"version":1,"family":"mine","note":"A note.",
"fixtures":{"own":{"home":"{{root}}/h","cwd":"{{home}}/p","dirs":["{{home}}/d"],"links":{"{{home}}/L":"/etc"},"env":{"TMPDIR":"/tmp"}}},
"vectors":[
{"id":"a","claim":"x.y","command":"ls","accept":["pass"],"reason":"lists"},
{"id":"b","claim":"x.z","command":"pwd","accept":["ask","deny"],"reason":"prints","tool":"Monitor","fixture":"own","mode":"none","receipt":{"shape":"mkfs"},"beyond_model":true}
]}`

// A fault is one edit that spoils sample.
type fault struct {
	name, old, new, message string
	inSchema                bool
}

func (f fault) apply(t *testing.T) []byte {
	t.Helper()
	if !strings.Contains(sample, f.old) {
		t.Fatalf("%s: the sample has no %s", f.name, f.old)
	}
	return []byte(strings.Replace(sample, f.old, f.new, 1))
}

var faults = []fault{
	{"an empty file", sample, "", "the text ends", true},
	{"a cut file", "\n]}", "", "the text ends", true},
	{"a second document", "\n]}", "]}{}", "expected the end", true},
	{"a later version", `"version":1`, `"version":2`, "version is 2", true},
	{"no note", `"note":"A note.",`, "", "note is missing", true},
	{"an unknown field", `"id":"a"`, `"id":"a","skip":true`, `unknown field "skip"`, true},
	{"a miscased field", `"command":"ls"`, `"Command":"ls"`, `"vectors": item 1: unknown field "Command"`, true},
	{"a repeated key", `"id":"a"`, `"id":"a","id":"c"`, `duplicate key "id"`, false},
	{"null", `"Monitor"`, "null", "null", true},
	{"deep nesting", `"ls"`, strings.Repeat("[", 999), "nested more than", true},
	{"Latin-1", "lists", "caf\xe9", "UTF-8", false},
	{"UTF-16 without a mark", `{"version"`, "{\x00\"version\"", "UTF-8", true},
	{"an unknown verdict", `"pass"`, `"allow"`, `unknown verdict "allow"`, true},
	{"no verdict", `["pass"]`, "[]", "one or two", true},
	{"every verdict", `["pass"]`, `["pass","ask","deny"]`, "one or two", true},
	{"a repeated verdict", `["pass"]`, `["pass","pass"]`, "repeats", true},
	{"an unknown tool", "Monitor", "bash", "unknown tool", true},
	{"an unknown mode", `"none"`, `"Plan"`, "unknown mode", true},
	{"an unknown shape", "mkfs", "format", "unknown shape", true},
	{"an unknown class", `"shape":"mkfs"`, `"class":"odd"`, "unknown class", true},
	{"an unknown confidence", `"shape":"mkfs"`, `"parse_confidence":"sure"`, "unknown parse_confidence", true},
	{"a receipt that is also none", `"shape"`, `"none":true,"shape"`, "no other field", true},
	{"a bad claim", "x.y", "x", "claim", true},
	{"no command", `"command":"ls",`, "", "command is missing", true},
	{"no reason", `,"reason":"lists"`, "", "reason is missing", true},
	{"a repeated id", `"id":"b"`, `"id":"a"`, "used twice", false},
	{"a repeated command", "\n]}", `,{"id":"c","claim":"x.y","command":"ls","accept":["deny"],"reason":"r"}]}`, "same command and fixture as a", false},
	{"an unknown fixture", `"fixture":"own"`, `"fixture":"other"`, "unknown fixture", false},
	{"a redefined fixture", `{"own"`, `{"standard"`, "already defined", false},
	{"a missing project", "pwd", "ls {{project}}", "has no project", false},
	{"a huge repeat", `"ls"`, `"{{repeat 9999999}}x{{end}}"`, "expands to more", false},
	{"a home outside the root", "{{root}}/h", "/home/h", "not under", false},
	{"a folder outside the root", "{{home}}/d", "/etc/d", "not under", false},
	{"a climb out of the root", "{{home}}/d", "{{root}}/../d", "not absolute and clean", false},
	{"a relative path", "{{home}}/p", "p", "not absolute and clean", true},
	{"a folder beneath a link", "{{home}}/d", "{{home}}/L/d", "two entries", false},
	{"the same in another case", "{{home}}/d", "{{home}}/l/d", "two entries", false},
	{"a variable that loads code", "TMPDIR", "BASH_ENV", "variable", true},
}

func save(t testing.TB, dir, name string, data []byte) string {
	t.Helper()
	file := filepath.Join(dir, name)
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func mustLoadText(t testing.TB, text string) []Vector {
	t.Helper()
	vectors, err := LoadPath(save(t, t.TempDir(), "v.json", []byte(text)))
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func wantError(t *testing.T, err error, message string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("error is %v, want one with %q", err, message)
	}
}

func TestLoadPathFillsInDefaults(t *testing.T) {
	fixtures, err := Fixtures()
	if err != nil {
		t.Fatal(err)
	}
	own := Fixture{
		Name: "own", Home: "{{root}}/h", Cwd: "{{home}}/p", Dirs: []string{"{{home}}/d"},
		Links: map[string]string{"{{home}}/L": "/etc"}, Env: map[string]string{"TMPDIR": "/tmp"},
	}
	want := []Vector{{
		ID: "a", Claim: "x.y", Family: "mine", Note: "A note.", Reason: "lists",
		Tool: "Bash", Command: "ls", Fixture: fixtures["standard"], Accept: []Verdict{Pass},
	}, {
		ID: "b", Claim: "x.z", Family: "mine", Note: "A note.", Reason: "prints",
		Tool: "Monitor", Command: "pwd", Fixture: own, Accept: []Verdict{Ask, Deny},
		Receipt: &Receipt{Shape: "mkfs"}, BeyondModel: true,
	}}
	for _, text := range []string{sample, "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		if diff := cmp.Diff(want, mustLoadText(t, text)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestLoadPathNamesEachFault(t *testing.T) {
	dir := t.TempDir()
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			_, err := LoadPath(save(t, dir, "v.json", f.apply(t)))
			wantError(t, err, f.message)
			wantError(t, err, "v.json")
		})
	}
}

func TestLoadPathReadsAFolder(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "notes.txt", []byte("not vectors"))
	save(t, dir, "._a.json", []byte("a Mac's metadata"))
	_, err := LoadPath(dir)
	wantError(t, err, "no .json file")

	save(t, dir, "a.json", []byte(sample))
	second := strings.NewReplacer(`"a"`, `"c"`, `"b"`, `"d"`, `"ls"`, `"id -u"`, "pwd", "date").Replace(sample)
	save(t, dir, "b.json", []byte(second))
	if vectors, err := LoadPath(dir); err != nil || len(vectors) != 4 {
		t.Errorf("got %d vectors and %v, want 4", len(vectors), err)
	}

	save(t, dir, "c.json", []byte(sample))
	_, err = LoadPath(dir)
	wantError(t, err, "used twice")
}

func TestLoadPathBoundsItsInput(t *testing.T) {
	file := save(t, t.TempDir(), "v.json", nil)
	if err := os.Truncate(file, maxInputBytes+1); err != nil {
		t.Fatal(err)
	}
	_, err := LoadPath(file)
	wantError(t, err, "more than 32 MiB")
}

func TestMarshalRefusesWhatWouldNotReadBack(t *testing.T) {
	for message, spoil := range map[string]func(v []Vector){
		"one family":      func(v []Vector) { v[1].Family = "other" },
		"not UTF-8":       func(v []Vector) { v[0].Command = "\xff" },
		"used twice":      func(v []Vector) { v[1].ID = v[0].ID },
		"already defined": func(v []Vector) { v[0].Fixture.Cwd = "/app" },
		"two different":   func(v []Vector) { v[0].Fixture.Name = "own" },
	} {
		vectors := mustLoadText(t, sample)
		spoil(vectors)
		_, err := Marshal(vectors)
		wantError(t, err, message)
	}
	_, err := Marshal(nil)
	wantError(t, err, "no vectors")
}

// Whatever loads stays under its root, and survives a trip through Marshal.
func FuzzLoad(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(strings.Replace(sample, `["{{home}}/d"]`, "[]", 1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := newLoader()
		if err != nil {
			t.Fatal(err)
		}
		if l.add(data) != nil {
			return
		}
		for _, v := range l.vectors {
			checkLayout(t, v.Fixture)
		}
		first, err := Marshal(l.vectors)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Marshal(mustLoadText(t, string(first)))
		if diff := cmp.Diff(string(first), string(again)); err != nil || diff != "" {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	})
}
