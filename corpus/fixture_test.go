package corpus

import (
	"path"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestExpand(t *testing.T) {
	f := Fixture{Home: "{{root}}/h", Project: "{{home}}/p"}
	for text, want := range map[string]string{
		"{{root}} {{home}} {{project}}":               "/r /r/h /r/h/p",
		"{{repeat 2}}a\n{{end}}b{{repeat 3}}}{{end}}": "a\na\nb}}}",
		"{{repeat 2}}{{home}}:{{end}}":                "/r/h:/r/h:",
		"{{repeat 2}}$1{{end}}":                       "$1$1",
		"a{{repeat 0}}b{{end}}":                       "a",
		"{{{home}},x}":                                "{/r/h,x}",
		"{{range .}}{{.ID}}{{end}}":                   "{{range .}}{{.ID}}{{end}}",
	} {
		if got := f.Expand("/r", text); got != want {
			t.Errorf("Expand(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEntries(t *testing.T) {
	f := Fixture{
		Home: "{{root}}/h", Project: "/app", Cwd: "/app/src",
		Files: []string{"{{home}}/a/f"},
		Texts: map[string]string{"{{root}}/t": "see {{home}}\n"},
		Links: map[string]string{"{{root}}/l": "../x", "{{home}}/m": "{{project}}"},
	}
	want := []Entry{
		{"/r/h", Dir, "", ""}, {"/r/h/a", Dir, "", ""}, {"/r/h/a/f", File, "", ""},
		{"/r/h/m", Link, "/app", ""}, {"/r/l", Link, "../x", ""}, {"/r/t", File, "", "see /r/h\n"},
	}
	if diff := cmp.Diff(want, f.Entries("/r")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// checkLayout requires each entry to come after a real folder that holds it.
func checkLayout(t *testing.T, f Fixture) {
	t.Helper()
	folders := map[string]bool{"/r": true}
	for _, e := range f.Entries("/r") {
		if !folders[path.Dir(e.Path)] {
			t.Errorf("fixture %s: %s has no folder to go in", f.Name, e.Path)
		}
		folders[e.Path] = e.Kind == Dir
	}
	if !folders[f.Expand("/r", f.Home)] {
		t.Errorf("fixture %s has no home folder", f.Name)
	}
}

func TestBuiltInFixturesCanBeLaidOutInOrder(t *testing.T) {
	fixtures, err := Fixtures()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range fixtures {
		checkLayout(t, f)
	}
}
