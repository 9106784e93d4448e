package redact

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/jsonfile"
)

const secret = "sk4f9a8c7e21"

// verdicts says what each kind of client makes of a file: nothing, or its mistake and that mistake's line.
func verdicts(text []byte) (all []string) {
	for _, syntax := range []jsonfile.Syntax{{}, {Comments: true}, {ByteOrderMark: true, UTF16: true}, {Comments: true, ByteOrderMark: true, TrailingCommas: true}} {
		doc, err := jsonfile.Parse(text, syntax)
		repeated := false
		if err == nil {
			_, repeated = doc.RepeatedKey(doc.Root(), 6)
		}
		all = append(all, fmt.Sprint(err, repeated))
	}
	return all
}

// Whatever slips a person makes in a file, it keeps its mistakes and loses its secrets.
func TestDamagedSettingsKeepTheirMistakesAndLoseTheirSecrets(t *testing.T) {
	sound := strings.ReplaceAll(`{
 "env": {"KEY": "@", "N": 12345},
 "mcpServers": {"db": {"args": ["--token", "@"], "url": "https://x.test/@"}},
 "@": [true, null, -1.5e3],
 "hooks": {"PreToolUse": [{"hooks": [{"command": "guard \"@\""}]}]}
}`, "@", secret)
	slips := []string{",", `"`, "}", "]", "{", ":", "\n", "// " + secret + "\n", "/* " + secret + "\n*/", "/*", `\`, "'", " ", "\t", `"N": 1,`, ""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		text := sound
		for range 1 + random.IntN(2) {
			at := random.IntN(len(text))
			text = text[:at] + slips[random.IntN(len(slips))] + text[at+random.IntN(2):]
		}
		redacted := New().Settings([]byte(text), agents.Reading{Use: agents.AsSettings})
		if bytes.Contains(redacted, []byte(secret[2:])) {
			t.Fatalf("the secret is left in:\n%s\nfrom:\n%s", redacted, text)
		}
		if want, got := verdicts([]byte(text)), verdicts(redacted); fmt.Sprint(want) != fmt.Sprint(got) {
			t.Fatalf("%s\ngives %q, and\n%s\ngives %q", text, want, redacted, got)
		}
	}
}

func TestWordsKeepTheShapeOfACommand(t *testing.T) {
	r := New()
	r.Keep("/opt/my-guard", "exit")
	got := r.Words(`A=1-2 KEY=p@ss.w0rd /opt/my-guard -k "$KEY" --pin 4711 2>&1 || exit 2`)
	if want := `A=hidden1 hidden2=hidden3 /opt/my-guard -k "$hidden2" --hidden4 hidden5 2>&1 || exit 2`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
