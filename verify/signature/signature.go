// Package signature verifies Sigstore bundles, keyless or made with a key.
//
// Write a [Policy], give it to [NewVerifier] with a trusted root, and call
// [Verifier.Verify] on the bytes that you are going to use. Only [FetchRoot]
// touches the network or the disk.
package signature

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/sigstore/sigstore-go/pkg/bundle"
	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/verify"
)

// MaxInput is the size in bytes of the largest bundle, key or trusted root that is read.
const MaxInput = 16 << 20

// A Signer is what a verified bundle established.
type Signer struct {
	// Identity and Issuer come from the certificate of a keyless signature.
	Identity, Issuer string
	// Repository, Ref and Commit are the source that a CI issuer certified, if any.
	Repository, Ref, Commit string
	// Key is the SHA-256 of the policy's key in PKIX form, as "sha256:<hex>".
	Key string
	// Statement, in JSON, and its type Predicate are set when the bundle is an attestation. The artifact
	// is among its subjects, but it may say that the artifact is bad: judge it with package attest.
	Statement, Predicate string
	// Logged is true when a transparency log entry was required and verified.
	Logged bool
	// Time is when a log or a timestamp authority saw the signature, or zero.
	Time time.Time
}

// A Verifier holds one policy and its trust material.
type Verifier struct {
	signer verify.PolicyOption
	key    string
	logged bool
	// witnesses differ only in where they take the time of signing from.
	witnesses []*verify.Verifier
}

// NewVerifier prepares a policy. The trusted root is the JSON of a
// trusted_root.json, and may be nil unless [Policy.NeedsRoot].
func NewVerifier(policy Policy, trustedRoot []byte) (*Verifier, error) {
	if err := policy.Validate(); err != nil {
		return nil, err
	}
	v := &Verifier{logged: !policy.IgnoreLog}
	var material root.TrustedMaterialCollection
	if policy.Key != nil {
		key, err := parseKey(policy.Key)
		if err != nil {
			return nil, err
		}
		v.signer, v.key, material = verify.WithKey(), key.fingerprint, append(material, key.material)
	} else {
		id, err := policy.identity()
		if err != nil {
			return nil, err
		}
		v.signer = verify.WithCertificateIdentity(id)
	}
	if policy.NeedsRoot() || trustedRoot != nil {
		trusted, err := parseRoot(trustedRoot)
		if err != nil {
			return nil, err
		}
		material = append(material, trusted)
	}
	for _, options := range requirements(policy) {
		witness, err := verify.NewVerifier(material, options...)
		if err != nil {
			return nil, fmt.Errorf("policy: %w", err)
		}
		v.witnesses = append(v.witnesses, witness)
	}
	return v, nil
}

// requirements lists the sets of evidence that satisfy a policy, strongest first.
func requirements(p Policy) [][]verify.VerifierOption {
	log, observed := verify.WithTransparencyLog(1), verify.WithObserverTimestamps(1)
	sct := verify.WithSignedCertificateTimestamps(1)
	switch {
	case p.Key != nil && p.IgnoreLog:
		return [][]verify.VerifierOption{{verify.WithNoObserverTimestamps()}}
	case p.Key != nil:
		return [][]verify.VerifierOption{{log, observed}}
	case p.IgnoreLog:
		// A certificate lives for minutes, so it still needs a time that can be trusted.
		return [][]verify.VerifierOption{{sct, log, observed}, {sct, verify.WithSignedTimestamps(1)}, {sct, verify.WithCurrentTime()}}
	}
	return [][]verify.VerifierOption{{sct, log, observed}}
}

// Verify checks that the bundle, in JSON, signs the artifact and meets the
// policy. Any error but [ErrUnsupported] means that it does not.
func (v *Verifier) Verify(artifact, bundleJSON []byte) (signer Signer, err error) {
	// The bundle is a stranger's input to a large tree of parsers.
	defer func() {
		if r := recover(); r != nil {
			signer, err = Signer{}, fmt.Errorf("the bundle is malformed: %v", r)
		}
	}()
	b, err := parseBundle(bundleJSON)
	if err != nil {
		return Signer{}, err
	}
	if err := v.explainMismatch(b, artifact); err != nil {
		return Signer{}, err
	}
	result, err := v.witness(b).Verify(b, verify.NewPolicy(verify.WithArtifact(bytes.NewReader(artifact)), v.signer))
	if err != nil {
		return Signer{}, v.explain(err)
	}
	signer = v.describe(result)
	signer.Statement = string(b.GetDsseEnvelope().GetPayload())
	return signer, nil
}

// witness returns the first verifier whose source of time the bundle satisfies, or else the last.
func (v *Verifier) witness(b *bundle.Bundle) *verify.Verifier {
	last := len(v.witnesses) - 1
	for _, w := range v.witnesses[:last] {
		if logged, err := w.VerifyTransparencyLogInclusion(b); err == nil {
			if _, err := w.VerifyObserverTimestamps(b, logged); err == nil {
				return w
			}
		}
	}
	return v.witnesses[last]
}

func (v *Verifier) describe(result *verify.VerificationResult) Signer {
	s := Signer{Key: v.key, Logged: v.logged, Predicate: result.Statement.GetPredicateType()}
	if c := result.Signature.Certificate; c != nil {
		s.Identity, s.Issuer = c.SubjectAlternativeName, c.Issuer
		s.Repository, s.Ref, s.Commit = c.SourceRepositoryURI, c.SourceRepositoryRef, c.SourceRepositoryDigest
	}
	for _, t := range result.VerifiedTimestamps {
		if t.Type != "CurrentTime" && (s.Time.IsZero() || t.Timestamp.Before(s.Time)) {
			s.Time = t.Timestamp.UTC()
		}
	}
	return s
}

func parseRoot(text []byte) (*root.TrustedRoot, error) {
	if text == nil {
		return nil, errors.New("the policy needs a trusted root")
	}
	if len(text) > MaxInput {
		return nil, tooLarge("trusted root")
	}
	trusted, err := root.NewTrustedRootFromJSON(text)
	if err != nil {
		return nil, fmt.Errorf("the trusted root is not a valid trusted_root.json: %w", err)
	}
	return trusted, nil
}

func tooLarge(what string) error {
	return fmt.Errorf("the %s is larger than %d MiB", what, MaxInput>>20)
}
