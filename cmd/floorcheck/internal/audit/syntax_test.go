package audit

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

const someSettings = `{"version":1,"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"/bin/floorgate hook // x"}]}],
"BeforeTool":[{"hooks":[{"type":"command","command":"a || b","timeout":1e4}]}],"preToolUse":[{"command":"~/x 'y'","timeout":5}]}}`

// The rows were observed with Claude Code 2.1.358, Codex 0.177.3 and Gemini CLI 0.72.0.
func TestEachClientsSyntax(t *testing.T) {
	for _, c := range []struct {
		text                  string
		claude, codex, gemini bool
	}{
		{"{\r\n}\r\n", true, true, true},
		{"\uFEFF{}", true, false, false},
		{"\uFEFF\uFEFF{}", false, false, false},
		{"\xFF\xFE{\x00}\x00", true, false, false},
		{"\xFE\xFF\x00{\x00}", false, false, false},
		{"{\"a\":\"caf\xE9\"}", true, false, true},
		{`{"a":1,"a":2}`, true, false, true},
		{"{/* a */ // b\n}", false, false, true},
		{`{"a":1,}`, false, false, false},
		{"{}x", false, false, false},
		{"{}\x00", false, false, false},
	} {
		takes := func(read syntax) bool {
			_, err := read([]byte(c.text))
			return err == nil
		}
		if diff := cmp.Diff([]bool{c.claude, c.codex, c.gemini}, []bool{takes(claudeJSON), takes(codexJSON), takes(commentedJSON)}); diff != "" {
			t.Errorf("%q (-want +got)\n%s", c.text, diff)
		}
	}
}

// FuzzJSON holds the readers against each other: what the strictest takes, all take, with the same meaning.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{someSettings, `{"a":"\"/*"} // b`, "\uFEFF{}", "{/*", "\xFF\xFE{"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		strict, strictErr := codexJSON(text)
		if strictErr == nil && !json.Valid(text) {
			t.Fatal("invalid JSON was taken")
		}
		for _, read := range []syntax{claudeJSON, commentedJSON, unobservedJSON} {
			if doc, err := read(text); strictErr == nil && (err != nil || !cmp.Equal(strict, doc)) {
				t.Fatalf("got %v, %v, want %v", doc, err, strict)
			}
		}
		if blanked := blankComments(text); len(blanked) != len(text) || bytes.Count(blanked, []byte("\n")) != bytes.Count(text, []byte("\n")) {
			t.Fatal("blanking comments moved a line")
		}
	})
}

// FuzzSettings puts any bytes in every kind of file. With no gate on the disk, no agent may pass.
func FuzzSettings(f *testing.F) {
	for _, seed := range []string{
		someSettings, "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype='command'\ncommand='x'\n", "bplist00\x00\x00",
		"<plist><dict><key>config_toml_base64</key><string>YT0x</string></dict></plist>", "alias claude='claude --bare'\nexport CODEX_HOME=~/x",
		"1 2026-01-01T00:00:00Z claude\n", `{"plugins":{"a":{"installPath":"/"}}}`,
	} {
		f.Add([]byte(seed))
	}
	page, err := published.Parse(published.Bytes())
	if err != nil {
		f.Fatal(err)
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) {
		for name := range strings.SplitSeq(`.claude/settings.json,.claude/plugins/installed_plugins.json,.codex/hooks.json,.codex/config.toml,`+
			`.gemini/settings.json,.gemini/trustedFolders.json,.cursor/hooks.json,.copilot/hooks/a.json,.copilot/settings.json,.zshrc,`+
			`.config/floorgate/policy.toml,.local/state/floorgate/receipts.jsonl,.local/state/floorgate/fail-open.log,`+
			`../Library/Managed Preferences/com.openai.codex.plist,../Library/Managed Preferences/com.anthropic.claudecode.plist`, ",") {
			put(t, filepath.Join(root, "home", name), text)
		}
		home := filepath.Join(root, "home")
		_, results, err := Audit(t.Context(), Options{Root: root, Home: home, Project: home, Harnesses: probe.Harnesses(), Page: page})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range results[:len(probe.Harnesses())] {
			if r.Status == verify.Pass || !r.Status.Valid() {
				t.Fatalf("%+v", r)
			}
		}
	})
}

func put(t testing.TB, path string, text []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o755); err != nil {
		t.Fatal(err)
	}
}
