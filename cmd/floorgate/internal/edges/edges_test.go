package edges

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func (l *Lazy[T]) MarshalJSON() ([]byte, error) { return json.Marshal(l.Get()) }

// withoutZeros drops the members that a document may leave out.
func withoutZeros(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			if withoutZeros(member) == nil || member == 0.0 {
				delete(v, key)
			}
		}
	case []any:
		for _, item := range v {
			withoutZeros(item)
		}
	}
	return value
}

// encoding/json ignores an unknown key, and the case of a known one. Writing the values back shows both.
func TestEveryKeyIsReadAsItIsSpelled(t *testing.T) {
	for text, loaded := range map[string]any{string(document): Load(), string(vocabulary): LoadVocabulary()} {
		written, err := json.Marshal(loaded)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(*decode[any]([]byte(text)), withoutZeros(*decode[any](written))); diff != "" {
			t.Errorf("(-document +read):\n%s", diff)
		}
	}
}

// The fingerprint is taken without sorting, which keeps a refusal quick.
func TestTheKeysAreSorted(t *testing.T) {
	var sorted strings.Builder
	encoder := json.NewEncoder(&sorted)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(decode[any](document)); err != nil {
		t.Fatal(err)
	}
	if FingerprintOf([]byte(sorted.String())) != Fingerprint() {
		t.Error("edges.json is not in canonical order: sort the keys of each object")
	}
}

func TestReceiptsCarryThePublishedFingerprint(t *testing.T) {
	page, err := os.ReadFile("../../../../published/floor-claims.json")
	if got := Fingerprint(); err != nil || !strings.Contains(string(page), `"`+got+`"`) {
		t.Errorf("the page lacks the fingerprint %s (%v)", got, err)
	}
}

func TestParametersMayBeCutShort(t *testing.T) {
	for flag, want := range map[string]string{
		"-re": "recurse", "-RECURSE": "recurse", "-wi": "wi", "-r": "", "-recursed": "", "-rex": "", "-w": "", "re": "", "": "",
	} {
		if got := (Parameters{"-re[curse]", "-wi"}).Name(flag); got != want {
			t.Errorf("%q: got %q, want %q", flag, got, want)
		}
	}
}

func TestWordsHas(t *testing.T) {
	for w, want := range map[string]bool{"rm": true, "grm": true, "-r": true, "r": false, "m": false, "": false, "grm rm": false} {
		if got := Words("grm rm -r").Has(w); got != want {
			t.Errorf("Has(%q) = %v", w, got)
		}
	}
}
