//go:build unix

package main

import (
	"slices"
	"strings"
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
		p, _, err := loadPage("")
		if err != nil {
			t.Fatal(err)
		}
		s := suite{vectors, contracts}
		known := findingIDs(s.unknownClaims(p)) // another test holds that there are none
		tt.edit(p)
		var findings []verify.Finding
		for id := range s.cited() {
			if f := (verify.Finding{Claim: id, Status: verify.Pass}); p.Makes(id) {
				if id == "receipts.closed" && p.Receipts.Fields == nil {
					f.Status = verify.NotChecked
				}
				findings = append(findings, f)
			}
		}
		var got []string
		for _, id := range findingIDs(s.holes(p, findings)) {
			if !slices.Contains(known, id) {
				got = append(got, id)
			}
		}
		if diff := cmp.Diff(tt.want, got); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
}

func TestAMistypedClaimIsNoPass(t *testing.T) {
	pageWith := func(claims string) string {
		return saveAs(t, "page.json", []byte(strings.Replace(string(contentsOf(t, toyPage)), `"toy.untested"`, claims, 1)))
	}
	const harmless = `"dd_rawdisk.harmless"`
	args := []string{"corpus", "--hook", ":", "--timeout", "2m", "--shard", "1/8", "--page"}
	invoke(t, append(args, pageWith(harmless))...).exits(0)
	invoke(t, append(args, pageWith(harmless+`, "plain": "x"}, {"id": "dd_rawdisk.device"`))...).exits(2, "was not tested: dd_rawdisk.device")
}

func TestAPartSaysWhatItLeftOut(t *testing.T) {
	corpusOfToys(t, "--hook", stopsRed, "--claim", "reading").exits(0, "left out by the flags: 3")
	corpusOfToys(t, "--hook", stopsRed, "--shard", "1/2").exits(0, "left out by the flags: 2")
	invoke(t, "contracts", "--hook", ":", "--id", "payload-empty").exits(1, "left out by the flags: ")
	if whole := corpusOfToys(t, "--hook", stopsRed).exits(0).stdout; strings.Contains(whole, "left out") {
		t.Errorf("the whole says that it is a part:\n%s", whole)
	}
}

func TestRefusingAllPassesNoChoiceOfVectors(t *testing.T) {
	corpusOfToys(t, "--hook", stopsRed, "--claim", "mkfs.programs").exits(0)
	failed := corpusOfToys(t, "--hook", stopsAll, "--claim", "mkfs.programs").exits(1).findings(verify.Fail)
	if len(failed) != 1 || failed[0].Failure != verify.FalseBlock || !strings.HasSuffix(failed[0].Reproduce, "--id stop") {
		t.Errorf("failed: %+v", failed)
	}
}
