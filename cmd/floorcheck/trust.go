package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/signature"
)

const signerHint = "name the signer with --certificate-identity and --certificate-oidc-issuer, with --key, with --repo, or with --team-id"

// trustFlags say whose signature a file must have. A command calls
// addTrustFlags, then load once, then Check on the trust for each file, and
// asks origin.MayRun before it starts one.
type trustFlags struct{ origin.Config }

func addTrustFlags(cmd *cobra.Command) *trustFlags {
	t := &trustFlags{origin.Config{FetchRoot: signature.FetchRoot}}
	text := func(value *string, name, usage string) { cmd.Flags().Var(nonEmpty{value}, name, usage) }
	path := func(value *string, name, usage string) { cmd.Flags().Var((*pathFlag)(value), name, usage) }
	text(&t.Sigstore.Identity, "certificate-identity", "the exact `identity` of a keyless signer")
	text(&t.Sigstore.IdentityRegexp, "certificate-identity-regexp", "the same as a `regexp`; anchor it with ^ and $")
	text(&t.Sigstore.Issuer, "certificate-oidc-issuer", "the exact `URL` of the issuer that vouched for the identity")
	text(&t.Sigstore.IssuerRegexp, "certificate-oidc-issuer-regexp", "the same as a `regexp`")
	path(&t.Key, "key", "the signer's public key, a PEM `file`")
	path(&t.Bundle, "bundle", "the Sigstore bundle `file` (default: the signed file's name and .sigstore.json)")
	path(&t.Checksums, "checksums", "a release's signed checksums `file` (default: checksums.txt, if the file has no bundle)")
	path(&t.Root, "trusted-root", "a trusted_root.json `file`, to verify offline (default: fetch Sigstore's public one)")
	cmd.Flags().BoolVar(&t.Sigstore.IgnoreLog, "insecure-ignore-tlog", false, "require no transparency log entry")
	text(&t.Source.Repo, "repo", "the source repository, as `OWNER/NAME` on GitHub or a URL; alone, it trusts any of its workflows")
	text(&t.Source.Owner, "owner", "the same for any repository of this `owner` on GitHub")
	text(&t.Source.Ref, "source-ref", "the source's git `ref`, such as refs/tags/v1.0.0")
	text(&t.Source.Digest, "source-digest", "the source's `commit`")
	text(&t.PredicateType, "predicate-type", "require an attestation with this `URI` as its type")
	text(&t.Apple.TeamID, "team-id", "the Apple Team `ID` of a Developer ID signature")
	cmd.Flags().StringArrayVar(&t.Apple.Identifiers, "identifier", nil, "with --team-id, the signing `identifier`; repeat it if the slices differ")
	return t
}

// addPackTrustFlags are the same flags for whoever signed a pack, who is seldom the one who signed its gate.
func addPackTrustFlags(cmd *cobra.Command) *trustFlags {
	usual := &cobra.Command{}
	t := addTrustFlags(usual)
	for _, name := range []string{"key", "certificate-identity", "certificate-identity-regexp", "certificate-oidc-issuer",
		"certificate-oidc-issuer-regexp", "bundle", "checksums", "trusted-root", "insecure-ignore-tlog"} {
		flag := *usual.Flags().Lookup(name)
		flag.Name, flag.Usage = "pack-"+name, "as --"+name+", for the signature of each pack"
		cmd.Flags().AddFlag(&flag)
	}
	return t
}

// addAttestationFlag is for the commands that judge behaviour.
func (t *trustFlags) addAttestationFlag(cmd *cobra.Command) {
	cmd.Flags().Func("attestation", "a `file` of signed statements of 'floorcheck check', as evidence of behaviour; it can be repeated", func(path string) error {
		if path == "" {
			return errors.New("the path is empty")
		}
		t.Attestations = append(t.Attestations, path)
		return nil
	})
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
func (t *trustFlags) load() (origin.Trust, []verify.Input, error) { return t.Load() }

// signed is the file as its origin is checked: the bytes that were read, not whatever is at the path now.
func (f file) signed() origin.File { return origin.File{Path: f.Name, Bytes: f.contents} }
