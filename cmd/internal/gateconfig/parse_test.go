package gateconfig

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
)

const everyKey = `version = 1
mode = "observe" # for a week

[refuse_installs]
npm = ["left-pad",
  '@evil/*', # a whole scope
]
go = ["example.com/bad"]

[config_writes]
also = ["~/bin"]
except = [".husky"]

[confirm]
force_push = true
hard_reset = false

[tripwire]
armed = true
`

func TestParse(t *testing.T) {
	full := Policy{
		Observe: true, Refused: map[Registry][]string{NPM: {"left-pad", "@evil/*"}, Go: {"example.com/bad"}},
		Also: []string{"~/bin"}, Except: []string{".husky"}, Unconfirmed: []string{"hard_reset"}, Tripwire: true,
	}
	for text, want := range map[string]Policy{
		"":       {},
		everyKey: full,
		"\uFEFF" + strings.ReplaceAll(everyKey, "\n", "\r\n"):                                   full,
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(everyKey)): full,
		`mode = "enforce"`:            {},
		`tripwire.armed = true`:       {Tripwire: true},
		`"tripwire" = {armed = true}`: {Tripwire: true},
	} {
		got, err := parse([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", text, err, diff)
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"mode = 'observe'\n\nmdoe = 1":                          `line 3: unknown key "mdoe"`,
		"Mode = 'observe'":                                      `line 1: unknown key "Mode"`,
		"[confirm]\nmode = 'observe'":                           `line 2: unknown key "confirm.mode"`,
		"'tripwire.armed' = true":                               "line 1: unknown key",
		"\n[floor]":                                             `line 2: unknown table "floor"`,
		"[[confirm]]":                                           "line 1: write [confirm] with single brackets",
		"mode = 'off'":                                          "line 1: mode must be",
		"version = 2":                                           "line 1: version must be 1",
		"tripwire = true":                                       "line 1: tripwire must be a table",
		"[tripwire]\narmed = 'true'":                            "line 2: tripwire.armed must be true or false",
		"[refuse_installs]\nnpm = 'x'":                          "line 2: refuse_installs.npm must be a list",
		"[refuse_installs]\nnpm = ['x', 1]":                     "line 2: refuse_installs.npm must be a list",
		"config_writes.except = ['']":                           "line 1: config_writes.except must be a list",
		"mode = 'enforce'\nmode = 'observe'":                    "line 2: ",
		"mode = 'observe'\n<<<<<<< ours":                        "line 2: ",
		"m\x00o\x00d\x00e\x00":                                  "line 1: ",
		"config_writes.also = " + strings.Repeat("[", 1<<20-30): "line 1: ",
	} {
		got, err := parse([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || !cmp.Equal(got, Policy{}) {
			t.Errorf("%.60q: got %+v, %v; want the defaults and %q", text, got, err, want)
		}
	}
}

// A policy is lenient only where the library's own decoder finds that it says so, and an error leaves the defaults.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{everyKey, "confirm = {hard_reset = false}", `"mode" = "obs\u0065rve"`, "[[[ version = \""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := parse(text)
		if err != nil {
			if !cmp.Equal(got, Policy{}) {
				t.Fatalf("got %+v with the error %v", got, err)
			}
			return
		}
		var want struct {
			Version int
			Mode    string
			Refused map[Registry][]string           `toml:"refuse_installs"`
			Writes  struct{ Also, Except []string } `toml:"config_writes"`
			Confirm map[string]bool
			Wire    struct{ Armed bool } `toml:"tripwire"`
		}
		if err := toml.NewDecoder(strings.NewReader(string(toUTF8(text)))).DisallowUnknownFields().Decode(&want); err != nil {
			t.Fatalf("the decoder refuses what was accepted: %v", err)
		}
		for _, rule := range got.Unconfirmed {
			if on, set := want.Confirm[rule]; on || !set {
				t.Fatalf("%s is off, and the text does not say so", rule)
			}
		}
		sameLength := cmp.FilterValues(func(a, b []string) bool { return len(a)+len(b) == 0 }, cmp.Ignore())
		if got.Observe != (want.Mode == "observe") || got.Tripwire != want.Wire.Armed || !cmp.Equal(got.Except, want.Writes.Except, sameLength) ||
			len(got.Refused)+len(want.Refused) > 0 && !cmp.Equal(got.Refused, want.Refused, sameLength) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestAPrintedPolicyReadsBack(t *testing.T) {
	want := Policy{
		Observe: true, Refused: map[Registry][]string{}, Also: []string{"a\"b\u202eé"}, Unconfirmed: []string{"hard_reset"}, Tripwire: true,
	}
	for _, r := range registries {
		want.Refused[r] = []string{string(r) + ".example", "x.example"}
	}
	got, err := parse([]byte(want.TOML()))
	if diff := cmp.Diff(want, got); err != nil || diff != "" || strings.Contains(want.TOML(), "\x1b") {
		t.Errorf("%q: %v (-want +got):\n%s", want.TOML(), err, diff)
	}
}

func TestAProblemWithoutValuesNamesOnlyTheLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"mode = 'enforce'":            "",
		"\nmode = 'secret'":           `the key "mode" on line 2 is unknown or has a wrong value`,
		"[confirm]\ntoken = 'secret'": `the key "confirm.token" on line 2 is unknown or has a wrong value`,
		"\n\nmode = secret":           "line 3 is not valid TOML",
	} {
		read := func(string, int) ([]byte, error) { return []byte(text), nil }
		if got := Load(read, Source{}, time.Time{}).ProblemWithoutValues(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
