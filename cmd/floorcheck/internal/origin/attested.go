package origin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/attest"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// Attested reports whether the user gave attestations as evidence of behaviour.
func (t Trust) Attested() bool { return t.Sigstore != nil && len(t.Sigstore.Attestations) > 0 }

// Behaviour answers whether a gate works from the attestations alone, and returns the files that it read. It passes
// only on the named signer's statement that these bytes passed the whole check against this page.
func (t Trust) Behaviour(ctx context.Context, gate, page File) (verify.Result, []verify.Input) {
	var e evidence
	s := *t.Sigstore
	bundles := e.signedBundles(ctx, s, s.Attestations, gate.Bytes)
	if b, ok := e.firstAccepted(bundles, func(b signed) *refusal { return b.wholePass(&page) }); ok {
		e.checkedBy(s, b)
	}
	for _, b := range bundles {
		if b.wholePass(&page) == nil {
			e.played(cmp.Or(b.says.Check.Harness, string(probe.Claude)))
		}
	}
	return e.conclude(verify.Behaviour, gate.Path, "Not run here: it is ", "The attestation is refused: "), e.inputs
}

const idPlayed = "attested.agent."

func (e *evidence) played(agent string) {
	if !slices.ContainsFunc(e.findings, func(f verify.Finding) bool { return f.ID == idPlayed+agent }) {
		e.findings = append(e.findings, verify.Finding{ID: idPlayed + agent, Status: verify.Pass, Detail: "The gate was called as this agent calls it."})
	}
}

// Played reports whether a result of [Trust.Behaviour] rests on a check that played the agent.
func Played(r verify.Result, agent probe.Harness) bool {
	return slices.ContainsFunc(r.Findings, func(f verify.Finding) bool { return f.ID == idPlayed+string(agent) })
}

// wholePass takes any page if none is given.
func (b signed) wholePass(page *File) *refusal {
	if b.Statement == "" {
		return &refusal{idAttestation, "the bundle holds no statement", errors.New("the bundle is a plain signature"),
			"Give the bundle that 'cosign attest-blob' made from the output of 'floorcheck check --format intoto'.", true}
	}
	digest := ""
	if page != nil {
		digest = verify.NewInput("page", page.Path, page.Bytes).Digest
	}
	switch err := b.says.WholePass(digest); {
	case errors.Is(err, attest.ErrNotWhole):
		return &refusal{idAttestation, "the statement is no whole check", err, "Ask for a statement of 'floorcheck check', run on the gate's own platform.", true}
	case err != nil:
		return &refusal{idAttestation, "the statement is about another page", err, "Pass the page that came with the binary, unchanged, with --page.", false}
	}
	return nil
}

func (e *evidence) checkedBy(s Sigstore, b signed) {
	c := b.says.Check
	e.pass(verify.Finding{ID: "bytes.attested", Detail: describe("floorcheck", c.Version+" "+c.Checker, "platform", c.Platform,
		"agent played", c.Harness, "page", c.Page, "corpus", c.Corpus, "signed", date(b.Time))},
		fmt.Sprintf("attested by %s to have passed the whole check against this page, on %s", s.nameOf(b.Signer), c.Platform))
	warn := func(id, detail string, names []string) {
		if len(names) > 0 {
			e.findings = append(e.findings, verify.Finding{ID: id, Status: verify.Pass, Warning: true, Detail: detail + strings.Join(names, ", ")})
		}
	}
	warn("attested.warnings", fmt.Sprintf("Tests that fail as the page admits: %d. These hold only with a warning: ", c.KnownFailures), c.Warned)
	warn("attested.env", "The gate was checked with these variables set, and may act otherwise without them: ", c.Env)
	if len(c.Unobserved) > 0 {
		e.leaveOut("attested.unobserved", "No test of these could be checked on that machine: "+strings.Join(c.Unobserved, ", "))
	}
}
