package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// firstLook is how many vectors of each claim are tried before the rest. Most claims that fail do so at once.
const firstLook = 3

// Propose returns c.Page with those of the built-in page's claims that the gate holds.
//
// A page cannot leave out the claims behind its shapes, sections and edges. They are kept even if they fail, as are
// those in keep, and their failed tests are listed as known failures.
func Propose(ctx context.Context, c Config, keep []string) (*published.Page, error) {
	reference, pageErr := published.Parse(published.Bytes())
	tests, suiteErr := loadSuite()
	if err := errors.Join(pageErr, suiteErr, c.prepare()); err != nil {
		return nil, err
	}
	for _, id := range keep {
		if !reference.Makes(id) {
			return nil, fmt.Errorf("there is no claim %q; the ids are those of the built-in page", id)
		}
	}
	page := *c.Page
	c.Page, page.Claims = &page, reference.Claims
	p := proposal{Config: c, tests: tests, kept: keep}
	if err := p.chooseShapes(ctx, reference.ShapeIDs()); err != nil {
		return nil, err
	}
	for _, sample := range []int{firstLook, 0} {
		if err := p.try(ctx, sample); err != nil {
			return nil, err
		}
		p.dropClaims(func(id string) bool { return p.any(id, verify.Fail) })
	}
	for p.forgetUnclaimed() {
		p.dropClaims(func(id string) bool { return !p.any(id, verify.Pass) })
	}
	if !slices.ContainsFunc(p.findings, showsStop) {
		return nil, errors.New("the gate holds no whole claim that stops a command\n'floorcheck corpus --hook' shows how near it comes; name a claim with --claim to keep it with known failures")
	}
	page.KnownFailures = KnownFailures([]verify.Result{{Kind: verify.Behaviour, Findings: p.findings}})
	return &page, nil
}

// A proposal is a page whose claims are being narrowed down.
type proposal struct {
	Config
	tests suite
	// kept holds the claims that stay even if they fail.
	kept []string
	// findings are those of the last run.
	findings []verify.Finding
}

// try runs the tests of the page as it stands.
func (p *proposal) try(ctx context.Context, sample int) error {
	gate, err := p.read(ctx)
	if err != nil {
		return err
	}
	p.Sample = sample
	var runErr error
	outcome, err := EachHook(ctx, verify.Behaviour, p.hooks(), func(t Trial) verify.Result {
		if runErr = t.RefusesAll(); gate != nil {
			t.Edges = gate.Edges
		}
		if runErr == nil {
			p.findings, _, runErr = t.runPage(ctx, p.tests)
		}
		return verify.Result{}
	})
	if err == nil && outcome.Results[0].Incomplete {
		err = errors.New(outcome.Results[0].Summary)
	}
	return errors.Join(err, runErr)
}

// chooseShapes drops the claims about shapes that the gate does not have. Where the page's shapes are only a guess,
// or it lists none, the gate has those of which it stops some command.
func (p *proposal) chooseShapes(ctx context.Context, known []string) error {
	gate, err := p.read(ctx)
	if err != nil {
		return err
	}
	has := func(shape string) bool { return slices.Contains(p.Page.ShapeIDs(), shape) }
	if gate == nil || gate.Vocabulary == nil && gate.Edges.ShapeIDs() == nil {
		if err := p.try(ctx, firstLook); err != nil {
			return err
		}
		has = func(shape string) bool {
			return slices.ContainsFunc(p.findings, func(f verify.Finding) bool { return showsStop(f) && fallsUnder(f.Claim, shape) })
		}
		p.Page.Shapes = slices.DeleteFunc(slices.Clone(p.Page.Shapes), func(s published.Shape) bool { return !has(s.ID) })
		p.Page.Meta.Counts.Shapes = len(p.Page.Shapes)
	}
	p.dropClaims(func(id string) bool {
		return slices.ContainsFunc(known, func(shape string) bool { return fallsUnder(id, shape) && !has(shape) })
	})
	return p.keepRequired(gate)
}

// keepRequired adds the claims that the page may not leave out to those that are kept.
func (p *proposal) keepRequired(gate *verify.Gate) error {
	bare := *p.Page
	bare.Claims = []published.Claim{}
	for _, f := range p.tests.droppedClaims(&bare) {
		p.kept = append(p.kept, f.ID)
	}
	if gate == nil {
		return nil
	}
	probes, err := probe.Boundary(gate.Edges)
	for _, v := range probes {
		p.kept = append(p.kept, v.Claim)
	}
	return err
}

func (p *proposal) any(claim string, status verify.Status) bool {
	return slices.ContainsFunc(p.findings, func(f verify.Finding) bool { return f.Claim == claim && f.Status == status })
}

func (p *proposal) dropClaims(drop func(id string) bool) {
	p.Page.Claims = slices.DeleteFunc(slices.Clone(p.Page.Claims), func(c published.Claim) bool {
		return !slices.Contains(p.kept, c.ID) && drop(c.ID)
	})
}

// forgetUnclaimed drops the findings of tests that the page no longer calls for. It reports whether a claim that
// is not kept is then left with no test that passed.
func (p *proposal) forgetUnclaimed() bool {
	called := map[string]bool{}
	vectors, _ := vectorsOn(p.Page, p.tests.vectors)
	for _, v := range vectors {
		called[v.ID] = true
	}
	contracts, _ := contractsOn(p.Page, p.tests.contracts)
	for _, k := range contracts {
		called[k.Name] = true
	}
	p.findings = slices.DeleteFunc(p.findings, func(f verify.Finding) bool {
		isWritten := f.Group == verify.GroupCorpus || f.Group == verify.GroupContracts
		return !p.Page.Makes(f.Claim) || isWritten && !called[contractName(f.ID)]
	})
	return slices.ContainsFunc(p.Page.ClaimIDs(), func(id string) bool { return !slices.Contains(p.kept, id) && !p.any(id, verify.Pass) })
}
