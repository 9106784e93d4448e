package rawjson

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func library(t *testing.T, text string) (value any) {
	t.Helper()
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&value); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return value
}

func FuzzAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a":1,"b":[true,null,{"c":"]}\",:"}],"a":"x\\"}`, ` [ "a" , 1e400 , "\ud800" ] `, `{"\u0061" : { } , "":[]}`, `"a"`, `{"a"}`, ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Parse([]byte(text))
		if (err == nil) != json.Valid([]byte(text)) {
			t.Fatalf("%q: %v", text, err)
		}
		if err != nil || !utf8.ValidString(text) {
			return
		}
		want := library(t, text)
		if diff := cmp.Diff(want, library(t, string(v.AppendSorted(nil)))); diff != "" {
			t.Errorf("%q sorted (-want +got):\n%s", text, diff)
		}
		members, _ := want.(map[string]any)
		for key, member := range members {
			got := v.Object().Get(key)
			if s, _ := member.(string); got.Text() != s || !cmp.Equal(member, library(t, got.Raw())) {
				t.Errorf("%q: got %q for the key %q", text, got.Raw(), key)
			}
		}
	})
}
