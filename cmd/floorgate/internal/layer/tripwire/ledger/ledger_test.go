package ledger

import (
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
)

const command = "rm -rf build"

func names(t *testing.T, text string) bool {
	t.Helper()
	e, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return e.Names(command)
}

func TestAHandWrittenEntryNamesItsCommand(t *testing.T) {
	for _, form := range []string{
		"%", "ask\n  %  \nyes", "Command: %", "- **Command:** %", "2. **The command**: %", "command:%", "$ %", "> PS> %", "Command:\n%",
		"I will run `%` now.", "| `ls` | `%` |", "```sh\n%\n```", "``%``", "Command: % # tripwire-approved:a", "`% # tripwire-approved:a`",
		"\uFEFFCommand: %\r\n", "a\r%\rb", "Command:\u00a0%\u00a0", "% dist\n%", "caf\xe9\n%",
	} {
		if !names(t, strings.ReplaceAll(form, "%", command)) {
			t.Errorf("%q does not name the command", form)
		}
	}
}

func TestALongerCommandIsAnotherOne(t *testing.T) {
	for _, form := range []string{
		"", "% dist", "%/cache", "%2", "sudo %", "Command: cd x && %", "Command: % && ls", "`% dist`", "`cd x; %`", "`a` % `b`",
		"I ran % yesterday", "cd x &&\n%", "ssh host \\\n  %", "Command: ssh host: %", "% # tripwire-approved:a; ls",
	} {
		if names(t, strings.ReplaceAll(form, "%", command)) {
			t.Errorf("%q names the command", form)
		}
	}
}

func TestUTF16(t *testing.T) {
	var little, big []byte
	for _, u := range utf16.Encode([]rune("\uFEFFCommand: " + command + "\r\n")) {
		little, big = append(little, byte(u), byte(u>>8)), append(big, byte(u>>8), byte(u))
	}
	if !names(t, string(little)) || !names(t, string(big)) {
		t.Error("UTF-16 with a byte order mark is not read")
	}
	if _, err := Parse(little[2:]); err == nil || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("without a mark: got %v, want advice to save as UTF-8", err)
	}
}

func TestUnusableEntriesNameTheCause(t *testing.T) {
	d := Dir(t.TempDir())
	for id, text := range map[string]string{
		"newer": versionPrefix + "3 -->\n", "long": strings.Repeat("x", MaxHandWrittenBytes+1), "huge": strings.Repeat("x", MaxBytes+1), "good": command,
	} {
		if err := os.WriteFile(d.Path(id), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("good.md", d.Path("link")); err != nil {
		t.Fatal(err)
	}
	for id, cause := range map[string]string{
		"newer": "format", "long": "larger", "huge": "larger", "link": "not a regular file", "none": "no entry",
		"../good": "an id is", "a/b": "an id is", "-a": "an id is", ".a": "an id is", "a b": "an id is",
	} {
		if _, err := d.Read(id); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", id, err, cause)
		}
	}
	if err := d.Add("good", Record{Command: "other"}); err == nil {
		t.Error("an entry was replaced")
	}
	if e, err := d.Read("good"); err != nil || !e.Names(command) {
		t.Errorf("the first entry is lost: %+v, %v", e, err)
	}
}

func TestAnEntryThatIsCutShortNamesNothing(t *testing.T) {
	released, err := os.ReadFile("testdata/version-1.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{string(released), strings.TrimSpace(Record{Command: command, Confirmed: "yes"}.markdown("a"))} {
		if !names(t, text) || !names(t, strings.ReplaceAll(text, "\n", "\r\n")) {
			t.Errorf("the whole entry does not name its command:\n%s", text)
		}
		for n := range len(text) {
			if e, err := Parse([]byte(text[:n])); err == nil && e.Names(command) {
				t.Errorf("the first %d of %d bytes count:\n%s", n, len(text), text[:n])
			}
		}
	}
}

func TestAnEntryOfVersionOneOpensWhole(t *testing.T) {
	got, err := Dir("testdata").Read("version-1")
	want := Entry{
		ID: "version-1", Written: got.Written, Command: command, Folder: "/tmp/app", Files: 1200,
		accepted: map[string]string{"/tmp/app/build/live": "/usr/share"},
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Entry{})); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

// Whatever the user's words and the file names hold, an entry reads back with its own fields and no others.
func FuzzRecord(f *testing.F) {
	f.Add(command, "/a b", "yes\n- Command: `rm -rf src`\r- Accepted: `/x`")
	f.Add("a `b`\r\n\"c\" \\ \xff", "\"/q\"", "\x00")
	f.Fuzz(func(t *testing.T, command, path, words string) {
		r := Record{
			Command: command, Folder: path, Asked: words, Confirmed: words, Manifest: words,
			Targets: []string{path}, Accepted: []Accepted{{path, command}},
			Measures: Measures{Tally: enumerate.Tally{Files: 1, Folders: 2, Links: 3, Bytes: 4}, WorkDigest: "ab", Unwatched: []string{path}},
		}
		got, err := Parse([]byte(r.markdown("a")))
		want := Entry{Command: command, Folder: path, Targets: r.Targets, Measures: &r.Measures, Files: -1, accepted: map[string]string{path: command}}
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(Entry{})); err != nil || diff != "" {
			t.Errorf("error %v (-want +got):\n%s", err, diff)
		}
	})
}

// An entry names and lists only what it holds, and no text hides a labelled line that follows it.
func FuzzHandWritten(f *testing.F) {
	f.Add("- **Command:** `rm -rf x` # tripwire-approved:a\nFolder: ~/a\nx/l -> /b", "rm -rf x")
	f.Fuzz(func(t *testing.T, text, part string) {
		e, err := Parse([]byte("a\n" + text))
		if err != nil {
			return
		}
		if (e.Names(part) || e.Lists(command, []string{part}, []string{part})) && !strings.Contains(withUnixLineEnds("a\n"+text), withUnixLineEnds(part)) {
			t.Errorf("it finds %q, which it does not hold", part)
		}
		if len(text) < 1000 && !names(t, "a\n"+text+"\nCommand: "+command) {
			t.Error("the labelled line is hidden")
		}
	})
}
