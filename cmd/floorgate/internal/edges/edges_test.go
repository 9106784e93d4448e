package edges

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/rawjson"
)

func decodeStrictly(t *testing.T, text string, into any) {
	t.Helper()
	d := json.NewDecoder(strings.NewReader(text))
	d.DisallowUnknownFields()
	if err := d.Decode(into); err != nil || !json.Valid([]byte(text)) {
		t.Fatalf("the document is not valid: %v", err)
	}
}

// UnmarshalJSON lets encoding/json say what a table holds.
func (t *Table) UnmarshalJSON(data []byte) error {
	var members map[string]json.RawMessage
	err := json.Unmarshal(data, &members)
	for key, value := range members {
		t.entries = append(t.entries, rawjson.Member{Key: key, Value: rawjson.Trusted(string(value))})
	}
	return err
}

var asMap = cmp.Transformer("Map", func(t Table) map[string]Words { return maps.Collect(t.All()) })

func TestEveryValueIsRead(t *testing.T) {
	var e Edges
	var wrappers map[string]Wrapper
	apart := rawjson.Trusted(document).Object().Get("rm_recursive_force").Object().Get("reading").Object().Get("wrappers").Raw()
	decodeStrictly(t, apart, &wrappers)
	decodeStrictly(t, strings.Replace(document, `"wrappers": `+apart+",", "", 1), &e)
	loaded := Load()
	if diff := cmp.Diff(&e, loaded, cmpopts.IgnoreUnexported(e, e.Delete.Reading), asMap); diff != "" {
		t.Errorf("edges (-want +got):\n%s", diff)
	}
	for name, want := range wrappers {
		if got, ok := loaded.Delete.Reading.Wrapper(name); !ok || got != want {
			t.Errorf("wrapper %s: got %+v, want %+v", name, got, want)
		}
	}
	var v Vocabulary
	decodeStrictly(t, vocabulary, &v)
	if diff := cmp.Diff(&v, LoadVocabulary()); diff != "" {
		t.Errorf("vocabulary (-want +got):\n%s", diff)
	}
}

func TestReceiptsCarryThePublishedFingerprint(t *testing.T) {
	var doc any
	decodeStrictly(t, document, &doc)
	var canonical strings.Builder
	e := json.NewEncoder(&canonical)
	e.SetEscapeHTML(false)
	if err := e.Encode(doc); err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.TrimSpace(canonical.String()))))
	page, err := os.ReadFile("../../../../published/floor-claims.json")
	if got := Fingerprint(); err != nil || got != want || !strings.Contains(string(page), got) {
		t.Errorf("got %s, want %s, which must also be on the page (%v)", got, want, err)
	}
}

func TestWordsHas(t *testing.T) {
	for w, want := range map[string]bool{"rm": true, "grm": true, "-r": true, "r": false, "m": false, "": false, "grm rm": false} {
		if got := Words("grm rm -r").Has(w); got != want {
			t.Errorf("Has(%q) = %v", w, got)
		}
	}
}
