package published

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustParse(t *testing.T, text []byte) *Page {
	t.Helper()
	page, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestRefusals(t *testing.T) {
	for _, tt := range []struct{ old, new, want string }{
		{`"ruling"`, `"rulings"`, "at '/_meta': additional properties 'rulings'"},
		{`"fingerprint":`, `"Fingerprint":`, "missing property 'fingerprint'"},
		{`"ruling"`, `"what"`, `duplicate key "what"`},
		{`"version": 1`, `"version": 2`, "/_meta/version"},
		{`"shapes": 6`, `"shapes": "6"`, "/_meta/counts/shapes"},
		{`"shapes": 6`, `"shapes": 6.0`, "write _meta.counts.shapes without a decimal point"},
		{`"fingerprint": "sha256:`, `"fingerprint": "sha256:0`, "/edges/fingerprint"},
		{`"guard_error"`, `"oversize"`, "are equal"},
		{`"id": "mkfs",`, `"id": "fork_bomb",`, `shape id "fork_bomb" is used twice`},
		{`"id": "mkfs.harmless"`, `"id": "mkfs.programs"`, `claim id "mkfs.programs" is used twice`},
		{`[fork_bomb.literal]`, `[fork_bomb.gone] [fork_bomb.literal]`, "cites [fork_bomb.gone]"},
		{builtIn, `[]`, "at the top: got array"},
		{builtIn, builtIn + strings.Repeat(" ", MaxSize), "larger than 1 MiB"},
	} {
		_, err := Parse([]byte(strings.Replace(builtIn, tt.old, tt.new, 1)))
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("with %.40s: got %v, want an error with %q", tt.new, err, tt.want)
		}
	}
}

func TestWindowsCopyReadsTheSame(t *testing.T) {
	saved := "\ufeff" + strings.ReplaceAll(builtIn, "\n", "\r\n")
	if diff := cmp.Diff(mustParse(t, Bytes()), mustParse(t, []byte(saved))); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestTiers(t *testing.T) {
	for tier, want := range map[string][]string{
		"hard block":                 {"hard_block"},
		"hard  block, unconditional": {"hard_block_unconditional"},
		"hard block at a system or home location; operator question if unresolvable": {"hard_block_protected", "question_unresolved"},
		"hard block on weekdays":                      {"unknown: hard block on weekdays"},
		"hard block except a system or home location": {"unknown: hard block except a system or home location"},
		"hard block; warning":                         {"hard_block", "unknown: warning"},
	} {
		if diff := cmp.Diff(want, Shape{Tier: tier}.Tiers()); diff != "" {
			t.Errorf("%q (-want +got)\n%s", tier, diff)
		}
	}
}

func TestPageWithoutClaimIDs(t *testing.T) {
	page := mustParse(t, Bytes())
	page.Claims = nil
	for id, want := range map[string]bool{"mkfs.programs": true, "propagation.depth": true, "reading.zsh": false, "": false} {
		if got := page.Makes(id); got != want {
			t.Errorf("Makes(%q) = %v, want %v", id, got, want)
		}
	}
}

func TestModelPageLoads(t *testing.T) {
	text, err := os.ReadFile("../../shared/sources/floor-claims.json")
	if err != nil {
		t.Skip("the model page is not beside the repository")
	}
	if diff := cmp.Diff(mustParse(t, Bytes()).ShapeIDs(), mustParse(t, text).ShapeIDs()); diff != "" {
		t.Errorf("shapes (-ours +model)\n%s", diff)
	}
}

// FuzzParse asserts that a page loses nothing on its way through Page.
func FuzzParse(f *testing.F) {
	f.Add(Bytes())
	f.Fuzz(func(t *testing.T, text []byte) {
		page, err := Parse(text)
		if err != nil {
			return
		}
		written, err := json.Marshal(page)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(page, mustParse(t, written)); diff != "" {
			t.Errorf("(-want +got)\n%s", diff)
		}
	})
}
