package signature

import (
	"errors"
	"fmt"

	"github.com/sigstore/sigstore-go/pkg/verify"
)

// A Policy says whose signature is acceptable: the holder of Key, or an
// identity that an issuer vouched for. Nothing in a bundle can change it.
type Policy struct {
	// Key is a public key in PEM form. It excludes the four fields below.
	Key []byte

	// A keyless policy needs one form of the identity and one of the issuer.
	// As in cosign, a regular expression matches anywhere unless it is anchored.
	Identity, IdentityRegexp string
	Issuer, IssuerRegexp     string

	// IgnoreLog accepts a signature that is in no transparency log.
	IgnoreLog bool
}

// Validate reports a policy that is incomplete, contradictory or unreadable.
func (p Policy) Validate() error {
	if p.Key == nil {
		_, err := p.identity()
		return err
	}
	if p.Identity+p.IdentityRegexp+p.Issuer+p.IssuerRegexp != "" {
		return errors.New("a key and a certificate identity exclude each other")
	}
	_, err := parseKey(p.Key)
	return err
}

// NeedsRoot reports whether the policy relies on a trusted root. Only a key
// without a log does not.
func (p Policy) NeedsRoot() bool { return p.Key == nil || !p.IgnoreLog }

func (p Policy) identity() (verify.CertificateIdentity, error) {
	var none verify.CertificateIdentity
	if p.Identity+p.IdentityRegexp+p.Issuer+p.IssuerRegexp == "" {
		return none, errors.New("the policy names no signer: it needs a key, or a certificate identity and its issuer")
	}
	if err := oneForm("certificate identity", p.Identity, p.IdentityRegexp); err != nil {
		return none, err
	}
	if err := oneForm("OIDC issuer", p.Issuer, p.IssuerRegexp); err != nil {
		return none, err
	}
	id, err := verify.NewShortCertificateIdentity(p.Issuer, p.IssuerRegexp, p.Identity, p.IdentityRegexp)
	if err != nil {
		return none, fmt.Errorf("certificate identity or issuer: %w", err)
	}
	return id, nil
}

func oneForm(what, exact, pattern string) error {
	switch {
	case exact == "" && pattern == "":
		return fmt.Errorf("the policy names no %s", what)
	case exact != "" && pattern != "":
		return fmt.Errorf("the %s is given both exactly and as a regular expression", what)
	}
	return nil
}
