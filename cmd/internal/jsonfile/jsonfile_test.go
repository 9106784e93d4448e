package jsonfile_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

var lenient = jsonfile.Syntax{Comments: true, ByteOrderMark: true}

func parse(t *testing.T, text string) *jsonfile.Document {
	t.Helper()
	d, err := jsonfile.Parse([]byte(text), lenient)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

var appends = []struct{ before, after string }{
	{"{}\n", "{\n  \"k\": [\n    \"<&>\"\n  ]\n}\n"},
	{`{"a":1.0}`, `{"a":1.0,"k":["<&>"]}`},
	{"\uFEFF{\r\n\t\"a\": 1\r\n}", "\uFEFF{\r\n\t\"a\": 1,\r\n\t\"k\": [\r\n\t\t\"<&>\"\r\n\t]\r\n}"},
	{"{\n \"a\": \"//\" // why\n}", "{\n \"a\": \"//\", // why\n \"k\": [\n  \"<&>\"\n ]\n}"},
	{"{\n  // none\n}", "{\n  // none\n  \"k\": [\n    \"<&>\"\n  ]\n}"},
	{`{ "a": "\"" /* } */ }`, `{ "a": "\"", /* } */"k":["<&>"] }`},
}

func TestAppendFollowsTheLayoutAndRemoveUndoesIt(t *testing.T) {
	for _, c := range appends {
		d := parse(t, c.before)
		d.Append(d.Root(), "k", []string{"<&>"})
		if diff := cmp.Diff(c.after, string(d.Text())); diff != "" {
			t.Errorf("Append (-want +got):\n%s", diff)
		}
		item, _ := d.Member(d.Root(), "k")
		d.Remove(d.Root(), item)
		if diff := cmp.Diff(c.before, string(d.Text())); diff != "" {
			t.Errorf("Remove (-want +got):\n%s", diff)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "line 1: the text is not valid JSON",
		"{\n\"a\": 1,\n}":           "line 2: a comma follows",
		"{\n\n// why\n}":            "line 3: a comment",
		"{\n\"a\": 1\n\"b\": 2}":    "line 3: the text is not valid JSON",
		"{\n\"a\": [":               "line 2: the text is not valid JSON",
		"\n[]":                      "line 2: the settings are not a JSON object",
		"\uFEFF{}":                  "byte order mark",
		"\xFF\xFE{\x00}\x00":        "UTF-16",
		"{\x00}\x00":                "UTF-16",
		strings.Repeat("[", 50_000): "line 1: ",
	} {
		if _, err := jsonfile.Parse([]byte(text), jsonfile.Syntax{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.20q) = %v, want %q", text, err, want)
		}
	}
}

// An edit leaves a valid file that differs in that one item.
func FuzzEdit(f *testing.F) {
	for _, c := range appends {
		f.Add(c.after, uint8(0))
	}
	f.Add("{ // a\n\"a\":1, // b\n\"b\":2 /* c */ , \"c\":3 // d\n}", uint8(1))
	f.Add("{\"a\":1 // a\n,\"b\":2}", uint8(1))
	f.Fuzz(func(t *testing.T, text string, index uint8) {
		d, err := jsonfile.Parse([]byte(text), lenient)
		if err != nil {
			return
		}
		members := func(d *jsonfile.Document) (all []any) {
			for _, n := range d.Items(d.Root()) {
				all = append(all, []any{n.Key, d.Value(n)})
			}
			return append(all, "end")
		}
		want := members(d)
		want = append(want[:len(want)-1], []any{"k", true}, "end")
		d.Append(d.Root(), "k", true)
		if diff := cmp.Diff(want, members(parse(t, string(d.Text())))); diff != "" {
			t.Fatalf("Append (-want +got):\n%s", diff)
		}
		i := int(index) % (len(want) - 1)
		d.Remove(d.Root(), d.Items(d.Root())[i])
		if diff := cmp.Diff(append(want[:i:i], want[i+1:]...), members(parse(t, string(d.Text())))); diff != "" {
			t.Fatalf("Remove (-want +got):\n%s", diff)
		}
	})
}
