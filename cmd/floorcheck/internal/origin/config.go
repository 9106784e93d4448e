package origin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/codesign"
	"github.com/floorcheck/floorcheck/verify/signature"
)

// A Config names a signer, as the user's flags do.
type Config struct {
	Sigstore signature.Policy
	Apple    codesign.Policy
	Source   SourcePolicy
	// PredicateType is the type of attestation that is required, if any.
	PredicateType string
	// These are the paths of files.
	Key, Root, Bundle, Checksums string
	Attestations                 []string
	// FetchRoot serves when the policy needs a trusted root and Root is empty.
	FetchRoot func(context.Context) ([]byte, error)
}

// Load returns a complete policy, and the files that it read. An empty config asks for nothing.
func (c Config) Load() (trust Trust, inputs []verify.Input, err error) {
	if c.Apple.TeamID != "" {
		trust.Apple = &c.Apple
		if err := c.Apple.Validate(); err != nil {
			return trust, nil, err
		}
	} else if len(c.Apple.Identifiers) > 0 {
		return trust, nil, errors.New("--identifier needs --team-id, since anyone can choose an identifier")
	}
	p := c.Sigstore
	if p.IgnoreLog || c.Source != (SourcePolicy{}) || len(c.Attestations) > 0 ||
		p.Identity+p.IdentityRegexp+p.Issuer+p.IssuerRegexp+c.Key+c.Root+c.Bundle+c.Checksums+c.PredicateType != "" {
		trust.Sigstore, inputs, err = c.loadSigstore()
	}
	return trust, inputs, err
}

func (c Config) loadSigstore() (*Sigstore, []verify.Input, error) {
	var inputs []verify.Input
	read := func(role, path string) ([]byte, error) {
		if path == "" {
			return nil, nil
		}
		text, input, err := readText(thisMachine{}, role, path)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", strings.ReplaceAll(role, " ", "-"), err)
		}
		inputs = append(inputs, input)
		return append([]byte{}, text...), nil // an empty file is not an absent one
	}
	key, keyErr := read("key", c.Key)
	root, rootErr := read("trusted root", c.Root)
	if err := errors.Join(keyErr, rootErr, c.Source.validate()); err != nil {
		return nil, nil, err
	}
	c.Sigstore.Key = key
	c.Sigstore = c.Source.signer(c.Sigstore)
	if err := c.Sigstore.Validate(); err != nil {
		return nil, nil, fmt.Errorf("%w\na Sigstore bundle needs either --key, or --repo, or --certificate-identity and --certificate-oidc-issuer", err)
	}
	s := &Sigstore{Bundle: c.Bundle, Checksums: c.Checksums, Attestations: c.Attestations, Key: c.Key, Source: c.Source, PredicateType: c.PredicateType}
	if root == nil && c.Sigstore.NeedsRoot() {
		s.Verifier = c.onlineVerifier()
		return s, inputs, nil
	}
	verifier, err := signature.NewVerifier(c.Sigstore, root)
	s.Verifier = func(context.Context) (*signature.Verifier, error) { return verifier, nil }
	return s, inputs, err
}

// onlineVerifier fetches the root when it is first needed, and once however many files are checked.
func (c Config) onlineVerifier() func(context.Context) (*signature.Verifier, error) {
	var verifier *signature.Verifier
	var err error
	var once sync.Once
	return func(ctx context.Context) (*signature.Verifier, error) {
		once.Do(func() {
			var root []byte
			if root, err = c.FetchRoot(ctx); err == nil {
				verifier, err = signature.NewVerifier(c.Sigstore, root)
			}
		})
		return verifier, err
	}
}
