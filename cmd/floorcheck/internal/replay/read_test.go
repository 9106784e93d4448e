package replay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func commands(t testing.TB, name string, data []byte, format Format) []string {
	t.Helper()
	h, err := readAll(name, bytes.NewReader(data), format)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, e := range h.Entries {
		texts = append(texts, e.Command)
	}
	return texts
}

func toUTF16(order binary.AppendByteOrder, text string) []byte {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

// The files in testdata were saved by bash 5.2 and zsh 5.9 after the same keystrokes.
func TestHistoriesAsShellsSaveThem(t *testing.T) {
	typed := func(loop, joined string, more ...string) []string {
		return append([]string{
			"echo one", loop, "echo 'two\nlines'", "echo naïve 日本語 ♠", "cat <<E\nbody\n\n#123\nE",
			joined, `echo back\\`, `echo last\\ `, "# a remark",
		}, more...)
	}
	const oneLine, threeLines = "for i in 1 2; do echo $i; done", "for i in 1 2; do\necho $i\ndone"
	for file, want := range map[string][]string{
		// Without timestamps, an open quote cannot be told from an abandoned line.
		"bash-plain":   slices.Replace(typed(oneLine, "echo joined word"), 2, 3, "echo 'two", "lines'"),
		"bash-stamped": typed(oneLine, "echo joined word"),
		"bash-lithist": typed(threeLines, "echo joined word"),
		"zsh-plain":    typed(threeLines, "echo joined \\\nword", ": colon"),
		"zsh-extended": typed(threeLines, "echo joined \\\nword", ": colon"),
	} {
		data, err := os.ReadFile("testdata/" + file + ".history")
		if err != nil {
			t.Fatal(err)
		}
		forms := map[string][]byte{
			"as saved":       data,
			"BOM":            append([]byte("\uFEFF"), data...),
			"CRLF":           bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")),
			"CR":             bytes.ReplaceAll(data, []byte("\n"), []byte("\r")),
			"no last LF":     bytes.TrimSuffix(data, []byte("\n")),
			"NULs of a loss": append(make([]byte, 40), data...),
		}
		if utf8.Valid(data) {
			forms["UTF-16LE"] = toUTF16(binary.LittleEndian, string(data))
			forms["UTF-16BE"] = toUTF16(binary.BigEndian, string(data))
		}
		for form, data := range forms {
			if diff := cmp.Diff(want, commands(t, "history", data, Auto)); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", file, form, diff)
			}
		}
	}
}

func TestAwkwardHistories(t *testing.T) {
	for _, c := range []struct {
		why, name, text string
		want            []string
	}{
		{"abandoned quote", "h", "echo 'oops\nls\npwd\n", []string{"echo 'oops", "ls", "pwd"}},
		{"a stamp ends a search", "h", "#1700000000\necho 'a\n#1700000001\necho b'\n", []string{"echo 'a", "echo b'"}},
		{"stamps turned off", "h", "#1700000000\nls\npwd\n", []string{"ls", "pwd"}},
		{"a group is no JSON", "h", "{ ls; }\n[ -f x ]\n", []string{"{ ls; }", "[ -f x ]"}},
		{"Latin-1", "h", "echo caf\xe9\n", []string{"echo caf\uFFFD"}},
		{"zsh by name", ".zsh_history", "a\\\nb\n", []string{"a\nb"}},
		{"zsh formats mixed", "h", "ls\n: 1700000000:3;pwd\n", []string{"ls", "pwd"}},
		{"zsh bytes already restored", "h", ": 1700000000:0;echo テスト\n", []string{"echo テスト"}},
		{"deep nesting", "h", strings.Repeat("(", 300_000) + "\nls\n", []string{strings.Repeat("(", 300_000), "ls"}},
	} {
		if diff := cmp.Diff(c.want, commands(t, c.name, []byte(c.text), Auto)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.why, diff)
		}
	}
}

func TestJSONFormats(t *testing.T) {
	for _, want := range []struct {
		text string
		contents
	}{
		{`{"command":"ls","cwd":"/home/a/p","exit":0}` + "\n\n" + `{"command":"a\nb","cwd":null}`, contents{
			Format:  JSONLines,
			Entries: []Entry{{Line: 1, Command: "ls", Dir: "/home/a/p"}, {Line: 3, Command: "a\nb"}},
		}},
		{`{"type":"summary","summary":"Tidy up"}
{"type":"user","cwd":"/Users/a/p","message":{"role":"user","content":"tidy up"}}
{"type":"assistant","cwd":"/Users/a/p/web","message":{"content":[{"type":"text","text":"ls"},{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"make"}},{"type":"tool_use","id":"t2","name":"mcp__db__run","input":{"command":"select"}},{"type":"tool_use","id":"t3","name":"Monitor","input":{"command":"tail -f log"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":"ok"}]}}
{"type":"assistant","mess`, contents{
			Format: Transcript,
			Entries: []Entry{
				{Line: 3, Command: "make", Dir: "/Users/a/p/web", Project: "/Users/a/p", CallID: "t1"},
				{Line: 3, Command: "tail -f log", Dir: "/Users/a/p/web", Project: "/Users/a/p", CallID: "t3"},
			},
			Notes: []string{"line 5 is skipped: not one whole JSON object: unexpected end of JSON input; each line must hold one"},
		}},
	} {
		got, err := readAll("", strings.NewReader(want.text), Auto)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(&want.contents, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\"command\":\"ls\"}\n{\"command\":": "f: line 2: not one whole JSON object",
		"// exported\n{\"command\":\"ls\"}":   "line 1: not one whole JSON object",
		`{"Command":"ls"}`:                    `no string under "command"`,
		`{"command":["ls"]}`:                  `no string under "command"`,
		`{"command":"ls","cwd":3}`:            `"cwd" is not a string`,
		`[{"command":"ls"}]`:                  "converts an array",
		"{\n  \"command\": \"ls\"\n}":         "each line must hold one",
		"{\"command\":\"caf\xe9\"}":           "not UTF-8",
		"\x1f\x8b\x08\x00\x01":                "NUL byte",
		"l\x00s\x00\n\x00":                    "NUL byte",
		"- cmd: ls\n  when: 1\n":              "fish",
		"    1  ls\n    2  pwd\n":             "numbered output",
	} {
		if _, err := readAll("f", strings.NewReader(text), Auto); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Read(%q) = %v, want %q", text, err, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestLimits(t *testing.T) {
	for want, r := range map[string]io.Reader{
		"limit of 256 MiB":        endless{},
		"more than 5000000 lines": strings.NewReader(strings.Repeat("\n", maxLines+1)),
	} {
		if _, err := readAll("f", r, Auto); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// saveZsh writes one entry as zsh does.
func saveZsh(command string) []byte {
	line := []byte(": 1700000000:0;")
	for _, b := range []byte(command) {
		switch {
		case b == '\n':
			line = append(line, '\\', b)
		case b >= zshMeta && b <= 0xA2:
			line = append(line, zshMeta, b^0x20)
		default:
			line = append(line, b)
		}
	}
	if strings.HasSuffix(strings.TrimRight(command, " "), `\`) {
		line = append(line, ' ')
	}
	return append(line, '\n')
}

func TestZshRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "\\", "\n", ":", ": 1:0;", "#", "テ", "日", "♠", "ă", "'"}
	var want []string
	var file []byte
	for i := range 2000 {
		command := fmt.Sprint(i)
		for range r.IntN(8) {
			command += pieces[r.IntN(len(pieces))]
		}
		want, file = append(want, command), append(file, saveZsh(command)...)
	}
	if diff := cmp.Diff(want, commands(t, "h", file, Auto)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Whatever the bytes, entries come in order, can go into a JSON payload, and point into the file.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"ls\n", "#1700000000\necho 'a\nb'\n", ": 1:0;a\\\n\x83\xa3", `{"command":"ls"}`, `{"type":"x"}`, "\xff\xfea\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range []Format{Auto, JSONLines, Transcript, Bash, Zsh} {
			h, err := readAll("f", bytes.NewReader(data), format)
			if err != nil {
				continue
			}
			last := 1
			for _, e := range h.Entries {
				if e.Line < last || e.Line > len(data) || !utf8.ValidString(e.Command) || strings.TrimSpace(e.Command) == "" {
					t.Fatalf("%s: bad entry %+v after line %d", format, e, last)
				}
				last = e.Line
				deletesRecursively(e.Command)
			}
		}
	})
}

func TestWhatCountsAsARecursiveDelete(t *testing.T) {
	for command, want := range map[string]bool{
		"rm -rf build":                     true,
		"make && sudo /bin/rm x -R":        true,
		`\rm --recursive "$d"`:             true,
		"ls | xargs rm -fr":                true,
		"find . -name x -delete":           true,
		`find . -exec rm {} \;`:            true,
		"bash -lc 'cd x; rm -r y'":         true,
		"echo $(rm -r y)":                  true,
		"rm -r y; echo 'unclosed":          true,
		"rm -f build":                      false,
		"rm x; ls -R":                      false,
		"git rm -r --cached x":             false,
		"docker run --rm -r x":             false,
		"git commit -m 'drop rm -rf step'": false,
		"cat <<E\nrm -rf x\nE":             false,
	} {
		if got := deletesRecursively(command); got != want {
			t.Errorf("deletesRecursively(%q) = %v, want %v", command, got, want)
		}
	}
}

func TestDamagedTextIsNoted(t *testing.T) {
	for _, saved := range []string{"echo caf\xe9", "\xff\xfel\x00s"} {
		if h, err := readAll("h", strings.NewReader(saved), Auto); err != nil || len(h.Entries) != 1 || len(h.Notes) != 1 {
			t.Errorf("%q reads as %+v, %v", saved, h, err)
		}
	}
}

// contents are a history with its entries.
type contents struct {
	Format  Format
	Entries []Entry
	Notes   []string
}

func readAll(name string, r io.Reader, format Format) (*contents, error) {
	var entries []Entry
	h, err := Read(name, r, format, func(e Entry) { entries = append(entries, e) })
	if err != nil {
		return nil, err
	}
	return &contents{h.Format, entries, h.Notes}, nil
}
