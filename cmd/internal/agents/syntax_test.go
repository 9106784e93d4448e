package agents

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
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
		if diff := cmp.Diff([]bool{c.claude, c.codex, c.gemini}, []bool{takes(claudeJSON), takes(codexJSON), takes(geminiFormat().syntax)}); diff != "" {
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
		for _, read := range []syntax{claudeJSON, geminiFormat().syntax} {
			if doc, err := read(text); strictErr == nil && (err != nil || !cmp.Equal(strict, doc)) {
				t.Fatalf("got %v, %v, want %v", doc, err, strict)
			}
		}
	})
}

// The right values come from the clients themselves.
func TestHashesOfHooks(t *testing.T) {
	codex := &Hook{Command: "true >&2", FailClosed: true, matcher: "Bash"}
	if got := codexHash(codex); got != "sha256:dc41773ad8ac97987070e270f9693ae9a966183a115e8696896aadfddcec6d01" {
		t.Errorf("Codex 0.177.3: got %s", got)
	}
	if got := copilotHash(&Hook{entry: object{"bash": "true"}}); got != "b1e4780e1a9d6b7446e0b632b5aa4250bb799c5efc3356090e1cd477b7f4ed31" {
		t.Errorf("Copilot CLI 1.0.102: got %s", got)
	}
}

func TestEveryNameHasItsDescription(t *testing.T) {
	var names []Name
	for _, a := range All() {
		names = append(names, a.Name)
	}
	if diff := cmp.Diff(Names(), names); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
