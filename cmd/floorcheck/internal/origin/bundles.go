package origin

import (
	"context"
	"errors"
	"slices"

	"github.com/floorcheck/floorcheck/verify/attest"
	"github.com/floorcheck/floorcheck/verify/signature"
)

// signed is a bundle that the named signer made for the file.
type signed struct {
	signature.Signer
	// says is the zero value for a plain signature.
	says attest.Statement
}

// A refusal says why a bundle is not taken as evidence.
type refusal struct {
	id, summary string
	cause       error
	fix         string
	// unsettled means that the bundle shows nothing, as opposed to something wrong.
	unsettled bool
}

func (e *evidence) refuse(r *refusal) {
	if r.unsettled {
		e.giveUp(r.id, r.summary, r.cause, r.fix)
	} else {
		e.fail(r.id, r.summary, r.cause, r.fix)
	}
}

// signedBundles returns the bundles in some files that the named signer made for the artifact. Others may lie among
// them. It returns none, and records why, if there is none or if one of them says that the artifact failed.
func (e *evidence) signedBundles(ctx context.Context, s Sigstore, paths []string, artifact []byte) (good []signed) {
	texts, ok := e.readBundles(s.disk(), paths)
	if !ok {
		return nil
	}
	verifier, err := s.Verifier(ctx)
	if err != nil {
		e.giveUp("sigstore", "there is no trusted root to verify against", err, "To work offline, pass a copy of trusted_root.json with --trusted-root.")
		return nil
	}
	var nearest *refusal
	for _, text := range texts {
		signer, err := verifier.Verify(artifact, text)
		if err == nil {
			err = s.Source.contradiction("certificate", certified(signer))
		}
		if err != nil {
			if nearest == nil || errors.Is(nearest.cause, signature.ErrOtherBytes) {
				nearest = s.unverified(err)
			}
			continue
		}
		b, r := readStatement(signer)
		if r != nil {
			e.refuse(r)
			return nil
		}
		good = append(good, b)
	}
	if good == nil {
		e.refuse(nearest)
	}
	return good
}

func (e *evidence) readBundles(on Disk, paths []string) (bundles [][]byte, ok bool) {
	for _, path := range paths {
		text, input, err := readText(on, "bundle", path)
		if err != nil {
			e.giveUp("sigstore", "the Sigstore bundle cannot be read", err, "")
			return nil, false
		}
		if !slices.Contains(e.inputs, input) {
			e.inputs = append(e.inputs, input)
		}
		some, err := signature.Split(text)
		if err != nil {
			e.refuse(Sigstore{}.unverified(err))
			return nil, false
		}
		bundles = append(bundles, some...)
	}
	return bundles, true
}

func (s Sigstore) unverified(err error) *refusal {
	if errors.Is(err, signature.ErrUnsupported) {
		return &refusal{"sigstore", "this form of Sigstore bundle cannot be judged", err, "", true}
	}
	return &refusal{"sigstore", "the Sigstore bundle does not verify", err, s.hint(err), false}
}

// readStatement refuses a statement that says the file failed, or that cannot be read and so may say that.
func readStatement(signer signature.Signer) (signed, *refusal) {
	if signer.Statement == "" {
		return signed{Signer: signer}, nil
	}
	says, err := attest.Parse([]byte(signer.Statement))
	switch {
	case err != nil:
		return signed{}, &refusal{idAttestation, "the signed statement cannot be read", err, "", true}
	case says.Failure != nil:
		return signed{}, &refusal{idAttestation, "the signer attests that the file failed", says.Failure, "Get a release that passed its check.", false}
	}
	return signed{signer, says}, nil
}

const idAttestation = "sigstore.attestation"

// firstAccepted returns the first bundle that judge does not refuse. If there is none it records the weightiest refusal.
func (e *evidence) firstAccepted(bundles []signed, judge func(signed) *refusal) (signed, bool) {
	var worst *refusal
	for _, b := range bundles {
		r := judge(b)
		if r == nil {
			return b, true
		}
		if worst == nil || worst.unsettled && (!r.unsettled || b.says.Check != nil) {
			worst = r
		}
	}
	if worst != nil {
		e.refuse(worst)
	}
	return signed{}, false
}
