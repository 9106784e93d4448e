package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/codesign"
	"github.com/floorcheck/floorcheck/verify/signature"
)

const signerHint = "name the signer with --certificate-identity and --certificate-oidc-issuer, with --key, or with --team-id"

// trustFlags say whose signature a file must have. A command calls
// addTrustFlags, then load once, then Check on the trust for each file, and
// asks origin.MayRun before it starts one.
type trustFlags struct {
	sigstore                     signature.Policy
	key, root, bundle, checksums string
	apple                        codesign.Policy
	// fetchRoot serves when the policy needs a trusted root and no file is given.
	fetchRoot func(context.Context) ([]byte, error)
}

func addTrustFlags(cmd *cobra.Command) *trustFlags {
	t := &trustFlags{fetchRoot: signature.FetchRoot}
	text := func(value *string, name, usage string) { cmd.Flags().Var(nonEmpty{value}, name, usage) }
	path := func(value *string, name, usage string) { cmd.Flags().Var((*pathFlag)(value), name, usage) }
	text(&t.sigstore.Identity, "certificate-identity", "the exact `identity` of a keyless signer")
	text(&t.sigstore.IdentityRegexp, "certificate-identity-regexp", "the same as a `regexp`; anchor it with ^ and $")
	text(&t.sigstore.Issuer, "certificate-oidc-issuer", "the exact `URL` of the issuer that vouched for the identity")
	text(&t.sigstore.IssuerRegexp, "certificate-oidc-issuer-regexp", "the same as a `regexp`")
	path(&t.key, "key", "the signer's public key, a PEM `file`")
	path(&t.bundle, "bundle", "the Sigstore bundle `file` (default: the signed file's name and .sigstore.json)")
	path(&t.checksums, "checksums", "a release's signed checksums `file` (default: checksums.txt, if the file has no bundle)")
	path(&t.root, "trusted-root", "a trusted_root.json `file`, to verify offline (default: fetch Sigstore's public one)")
	cmd.Flags().BoolVar(&t.sigstore.IgnoreLog, "insecure-ignore-tlog", false, "require no transparency log entry")
	text(&t.apple.TeamID, "team-id", "the Apple Team `ID` of a Developer ID signature")
	cmd.Flags().StringArrayVar(&t.apple.Identifiers, "identifier", nil, "with --team-id, the signing `identifier`; repeat it if the slices differ")
	return t
}

// nonEmpty keeps an unset variable in a script from switching a check off, and
// a second value from silently replacing the first.
type nonEmpty struct{ value *string }

func (f nonEmpty) String() string { return *f.value }
func (f nonEmpty) Type() string   { return "string" }

func (f nonEmpty) Set(value string) error {
	if value == "" || *f.value != "" {
		return errors.New("it takes one value, which cannot be empty")
	}
	*f.value = value
	return nil
}

// load turns the flags into a complete policy, and returns the files that it
// read. With no flag at all, the trust asks for nothing.
func (t *trustFlags) load() (trust origin.Trust, inputs []verify.Input, err error) {
	if t.apple.TeamID != "" {
		trust.Apple = &t.apple
		if err := t.apple.Validate(); err != nil {
			return trust, nil, err
		}
	} else if len(t.apple.Identifiers) > 0 {
		return trust, nil, errors.New("--identifier needs --team-id, since anyone can choose an identifier")
	}
	p := t.sigstore
	if p.IgnoreLog || p.Identity+p.IdentityRegexp+p.Issuer+p.IssuerRegexp+t.key+t.root+t.bundle+t.checksums != "" {
		trust.Sigstore, inputs, err = t.loadSigstore()
	}
	return trust, inputs, err
}

func (t *trustFlags) loadSigstore() (*origin.Sigstore, []verify.Input, error) {
	var inputs []verify.Input
	read := func(role, path string) ([]byte, error) {
		if path == "" {
			return nil, nil
		}
		text, input, err := origin.ReadText(role, path)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", strings.ReplaceAll(role, " ", "-"), err)
		}
		inputs = append(inputs, input)
		return append([]byte{}, text...), nil // an empty file is not an absent one
	}
	policy := t.sigstore
	key, keyErr := read("key", t.key)
	root, rootErr := read("trusted root", t.root)
	if err := errors.Join(keyErr, rootErr); err != nil {
		return nil, nil, err
	}
	policy.Key = key
	if err := policy.Validate(); err != nil {
		return nil, nil, fmt.Errorf("%w\na Sigstore bundle needs either --key, or --certificate-identity and --certificate-oidc-issuer", err)
	}
	s := &origin.Sigstore{Bundle: t.bundle, Checksums: t.checksums}
	if root == nil && policy.NeedsRoot() {
		s.Verifier = t.onlineVerifier(policy)
		return s, inputs, nil
	}
	verifier, err := signature.NewVerifier(policy, root)
	s.Verifier = func(context.Context) (*signature.Verifier, error) { return verifier, nil }
	return s, inputs, err
}

// onlineVerifier fetches the root when it is first needed, and once however many files are checked.
func (t *trustFlags) onlineVerifier(policy signature.Policy) func(context.Context) (*signature.Verifier, error) {
	var verifier *signature.Verifier
	var err error
	return func(ctx context.Context) (*signature.Verifier, error) {
		if verifier == nil && err == nil {
			var root []byte
			if root, err = t.fetchRoot(ctx); err == nil {
				verifier, err = signature.NewVerifier(policy, root)
			}
		}
		return verifier, err
	}
}

// signed is the file as its origin is checked: the bytes that were read, not whatever is at the path now.
func (f file) signed() origin.File { return origin.File{Path: f.Name, Bytes: f.contents} }
