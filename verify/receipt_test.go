package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/published"
)

const goodReceipt = `{"version":1,"time":"2026-12-25T09:00:00Z","fingerprint":"` + carrierFingerprint + `","layer":"floor",` +
	`"shape":"mkfs","verdict":"deny","class":"destructive_remote","escalated":true,"parse_confidence":"reparse"}`

func TestParseReceipt(t *testing.T) {
	page := mustParsePage(t, published.Bytes())
	r, err := ParseReceipt([]byte(goodReceipt), page)
	if err != nil || !r.Escalated || r.Time.Hour() != 9 || r.Words["shape"] != "mkfs" || len(r.Words) != 5 {
		t.Errorf("got %+v, %v", r, err)
	}
	for _, tt := range []struct{ old, new, want string }{
		{`{`, `{"command":"secret",`, `"command"`},
		{`{`, `{"shape":"secret",`, "distinct keys"},
		{`}`, `} secret`, "one JSON object"},
		{`"mkfs"`, `"secret"`, `"shape"`},
		{`"deny"`, `["secret"]`, `"verdict"`},
		{`:1,`, `:2,`, `"version"`},
		{`00Z`, `00Z secret`, `"time"`},
		{`sha256:`, `secret`, `"fingerprint"`},
		{`true`, `"secret"`, `"escalated"`},
	} {
		_, err := ParseReceipt([]byte(strings.Replace(goodReceipt, tt.old, tt.new, 1)), page)
		if err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("with %s: got %v, want an error with %s that repeats no value", tt.new, err, tt.want)
		}
	}
}

// FuzzParseReceipt asserts that every word of a valid receipt is printed on the page.
func FuzzParseReceipt(f *testing.F) {
	page, printed := mustParsePage(f, published.Bytes()), strings.Split(string(published.Bytes()), `"`)
	f.Add([]byte(goodReceipt))
	f.Fuzz(func(t *testing.T, line []byte) {
		r, _ := ParseReceipt(line, page)
		for key, word := range r.Words {
			if !slices.Contains(printed, word) {
				t.Errorf("accepted %q for %q", word, key)
			}
		}
	})
}
