package check

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify"
)

func TestAPageCannotDodgeItsTests(t *testing.T) {
	type page = published.Page
	vectors, err := corpus.Load()
	if err != nil {
		t.Fatal(err)
	}
	contracts, err := testscript.Load()
	if err != nil {
		t.Fatal(err)
	}
	drop := func(p *page, id string) {
		p.Claims = slices.DeleteFunc(p.Claims, func(c published.Claim) bool { return c.ID == id })
	}
	for name, tt := range map[string]struct {
		edit func(*page)
		want []string
	}{
		"no list of claims":           {func(p *page) { p.Claims = nil }, nil},
		"less than the prose says":    {func(p *page) { drop(p, "mkfs.programs") }, []string{"mkfs.programs"}},
		"no more than the prose says": {func(p *page) { drop(p, "confirm.force_push") }, nil},
		"a renamed claim": {func(p *page) {
			drop(p, "propagation.shells")
			p.Claims = append(p.Claims, published.Claim{ID: "propagation.shell"})
		}, []string{"propagation.shell", "propagation.shells"}},
		"a shape without vectors": {func(p *page) { p.Shapes = append(p.Shapes, published.Shape{ID: "shred"}) }, []string{"shred"}},
		"no receipt fields":       {func(p *page) { p.Receipts.Fields = nil }, []string{"receipts.closed"}},
	} {
		p, err := published.Parse(published.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		s := suite{vectors, contracts}
		known := findingIDs(s.unknownClaims(p)) // another test holds that there are none
		tt.edit(p)
		var findings []verify.Finding
		for id := range s.cited() {
			if f := (verify.Finding{Claim: id, Status: verify.Pass, Effect: "deny"}); p.Makes(id) {
				if id == "receipts.closed" && p.Receipts.Fields == nil {
					f.Status = verify.NotChecked
				}
				findings = append(findings, f)
			}
		}
		var got []string
		for _, id := range findingIDs(s.untested(p, findings)) {
			if !slices.Contains(known, id) {
				got = append(got, id)
			}
		}
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
}

func findingIDs(findings []verify.Finding) (ids []string) {
	for _, f := range findings {
		ids = append(ids, f.ID)
	}
	return ids
}
