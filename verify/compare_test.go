package verify

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/published"
)

func mustParsePage(t testing.TB, text []byte) *published.Page {
	t.Helper()
	page, err := published.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// carrierPage is the built-in page, edited to vouch for the test program.
func carrierPage(t testing.TB) *published.Page {
	page := mustParsePage(t, published.Bytes())
	page.Edges.Fingerprint, page.Meta.Counts = carrierFingerprint, published.Counts{Patterns: 5, Shapes: 6, SafeRoots: 2}
	page.AskEscalation.AddedClasses, page.Receipts.Fields = []string{"added"}, words{"verdict": {"deny", "pass"}}
	return page
}

func idsWith(status Status, r Result) string {
	var ids []string
	for _, f := range r.Findings {
		if f.Status == status {
			ids = append(ids, f.ID)
		}
	}
	return strings.Join(ids, " ")
}

func TestCompare(t *testing.T) {
	type page = published.Page
	gate := mustReadGate(t, carrier(t, "linux/amd64"))
	for _, tt := range []struct {
		edit          func(*page)
		failed, shows string
	}{
		{func(*page) {}, "", ""},
		{func(p *page) { p.AskEscalation.AddedClasses, p.Receipts.Fields = nil, nil }, "", ""},
		{func(p *page) { p.Edges.Fingerprint += "0" }, "fingerprint", `on the page to "` + carrierFingerprint + `"`},
		{func(p *page) { p.Meta.Counts.Patterns++ }, "counts", `{"patterns":5,"shapes":6,"safe_roots":2}`},
		{func(p *page) { p.Shapes = p.Shapes[1:] }, "counts shapes tiers", "rm_recursive_force"},
		{func(p *page) { p.Shapes[2].ID = "format" }, "shapes tiers", "format"},
		{func(p *page) { p.Shapes[3].Tier = "hard block" }, "tiers", "hard_block_unconditional"},
		{func(p *page) { p.Shapes[1].Tier = "a warning" }, "tiers", "unknown: a warning"},
		{func(p *page) { p.Receipts.ParseConfidence[0] = "hunch" }, "vocabularies", "hunch"},
		{func(p *page) { p.AskEscalation.Classes = nil }, "vocabularies", "executable_config_write"},
		{func(p *page) { p.AskEscalation.AddedClasses = []string{} }, "vocabularies", "added"},
		{func(p *page) { p.Receipts.Fields = words{} }, "vocabularies", "receipts.fields.verdict"},
		{func(p *page) { p.Receipts.Fields["layer"] = []string{"floor"} }, "vocabularies", "receipts.fields.layer"},
	} {
		edited := carrierPage(t)
		tt.edit(edited)
		result := Compare("gate", edited, gate)
		var text string
		for _, f := range result.Findings {
			text += f.Detail + f.Fix
		}
		if got := idsWith(Fail, result); got != tt.failed || (result.Status == Pass) != (got == "") || !strings.Contains(text, tt.shows) {
			t.Errorf("%s with %q failed, want %q failed and a mention of %s in:\n%s", result.Status, got, tt.failed, tt.shows, text)
		}
	}
}

func TestListsThatThePageLacksAreNotChecked(t *testing.T) {
	page := carrierPage(t)
	page.AskEscalation.AddedClasses, page.Receipts.Fields = nil, nil
	result := Compare("gate", page, mustReadGate(t, carrier(t, "linux/amd64")))
	if got := idsWith(NotChecked, result); got != "ask_escalation.added_classes receipts.fields" {
		t.Errorf("not checked: %q", got)
	}
}

func TestShapesOfTheEdgesAreComparedToo(t *testing.T) {
	gate := mustReadGate(t, overwrite(t, carrier(t, "linux/amd64"), `"mkfs": ["mkfs"]`, `"mkfx"`))
	page := carrierPage(t)
	page.Edges.Fingerprint = gate.Edges.Fingerprint
	if got := idsWith(Fail, Compare("gate", page, gate)); got != "shapes" {
		t.Errorf("%q failed, want shapes", got)
	}
}

func TestThePageCountsTheShapesThatItLists(t *testing.T) {
	const flat, keyed = `["a","b","c","d","e","f"]`, `{"a":[],"b":[],"c":[],"d":[],"e":[],"f":[]}`
	for _, tt := range []struct {
		table          string
		count          int
		failed, advice string
	}{
		{flat, 6, "", ""},
		{flat, 7, "counts", `"shapes":6`},
		{keyed, 6, "counts", "list each shape"},
		{keyed, 7, "counts", "list each shape"},
	} {
		edges, err := ParseEdges([]byte(strings.Replace(otherEdges, `unconditional":[]`, `unconditional":`+tt.table, 1)))
		if err != nil {
			t.Fatal(err)
		}
		page := carrierPage(t)
		page.Edges.Fingerprint, page.Meta.Counts = edges.Fingerprint, edges.Counts
		page.Meta.Counts.Shapes = tt.count
		result := CompareEdges("edges", page, edges)
		if got, fix := idsWith(Fail, result), result.Findings[1].Fix; got != tt.failed || !strings.Contains(fix, tt.advice) {
			t.Errorf("%s with a count of %d: %q failed, with the advice %q", tt.table, tt.count, got, fix)
		}
	}
}

func TestWithoutAVocabulary(t *testing.T) {
	edges := mustReadGate(t, carrier(t, "linux/amd64")).Edges
	for want, result := range map[int]Result{
		ExitHolds:     CompareEdges("edges", carrierPage(t), edges),
		ExitUnchecked: Compare("gate", carrierPage(t), &Gate{Edges: edges}),
	} {
		got := []any{ExitCode([]Result{result}), idsWith(NotChecked, result)}
		if diff := cmp.Diff([]any{want, "shapes tiers vocabularies"}, got); diff != "" {
			t.Errorf("%s (-want +got)\n%s", result.Subject, diff)
		}
	}
}

func TestModelPageAgreesOnWordsAndFailsOnItsFingerprint(t *testing.T) {
	text, err := os.ReadFile("../../shared/sources/floor-claims.json")
	if err != nil {
		t.Skip("the model page is not beside the repository")
	}
	result := Compare("gate", mustParsePage(t, text), mustReadGate(t, carrier(t, "linux/amd64")))
	got := []string{idsWith(Pass, result), idsWith(Fail, result)}
	if diff := cmp.Diff([]string{"shapes tiers vocabularies", "fingerprint counts"}, got); diff != "" {
		t.Errorf("passed and failed (-want +got)\n%s", diff)
	}
}

func TestParseEdgesRefusals(t *testing.T) {
	for _, tt := range []struct{ old, new, want string }{
		{otherEdges, `[]`, "is missing"},
		{`{`, `{"extra":1,`, `"extra" does not belong`},
		{`{`, `{"reparse_depth":1,`, "duplicate key"},
		{`:99`, `:99.0`, "max_command_bytes must be a whole number"},
		{`:99`, `:"99"`, "max_command_bytes must be a whole number"},
		{`:99`, `:99999999999`, "max_command_bytes must be a whole number"},
		{`exact":[]`, `exact":[1]`, "safe_root_exact[0] must be a path"},
		{`exact":[]`, `exact":"/tmp"`, "safe_root_exact must be a list"},
		{`unconditional":[]`, `unconditional":5`, "an object or a list"},
		{`{`, strings.Repeat(" ", MaxDocument) + "{", "larger than 4 MiB"},
	} {
		_, err := ParseEdges([]byte(strings.Replace(otherEdges, tt.old, tt.new, 1)))
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("with %.30s: got %v, want an error with %q", tt.new, err, tt.want)
		}
	}
}

// FuzzParseEdges asserts that the fingerprint is the digest of the canonical bytes.
func FuzzParseEdges(f *testing.F) {
	f.Add([]byte(otherEdges))
	f.Fuzz(func(t *testing.T, text []byte) {
		if edges, err := ParseEdges(text); err == nil && NewInput("", "", edges.Canonical).Digest != edges.Fingerprint {
			t.Errorf("%s is not the digest of %s", edges.Fingerprint, edges.Canonical)
		}
	})
}
