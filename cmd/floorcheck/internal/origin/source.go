package origin

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/floorcheck/floorcheck/verify/attest"
	"github.com/floorcheck/floorcheck/verify/signature"
)

const (
	github       = "https://github.com/"
	githubIssuer = "https://token.actions.githubusercontent.com"
)

// A SourcePolicy says where a file must have been built from, as the flags of "gh attestation verify" do.
type SourcePolicy struct {
	// Repo is OWNER/NAME on GitHub, or a URL. Owner is a user or an organization on GitHub.
	Repo, Owner string
	Ref, Digest string
}

var (
	ownerForm = regexp.MustCompile(`^[\w-]+$`)
	repoForm  = regexp.MustCompile(`^(https://[^/]+/.+|[\w-]+/[\w.-]+)$`)
)

func (p SourcePolicy) validate() error {
	switch {
	case p.Repo != "" && p.Owner != "":
		return errors.New("give either --repo or --owner, not both")
	case p.Repo != "" && !repoForm.MatchString(p.Repo):
		return errors.New("--repo takes OWNER/NAME, or a repository's https URL")
	case p.Owner != "" && !ownerForm.MatchString(p.Owner):
		return errors.New("--owner takes the name of a user or an organization on GitHub")
	case p.Ref != "" && !strings.HasPrefix(p.Ref, "refs/"):
		return errors.New("--source-ref takes a whole ref, such as refs/tags/v1.0.0")
	}
	return nil
}

func (p SourcePolicy) repository() string {
	if p.Repo == "" || strings.HasPrefix(p.Repo, "https://") {
		return strings.TrimSuffix(strings.TrimSuffix(p.Repo, "/"), ".git")
	}
	return github + p.Repo
}

// signer completes a policy that names nobody, as gh does: with any workflow of the repository or the owner.
func (p SourcePolicy) signer(policy signature.Policy) signature.Policy {
	place := p.repository()
	if p.Owner != "" {
		place = github + p.Owner
	}
	if policy.Key != nil || !strings.HasPrefix(place, github) {
		return policy
	}
	if policy.Identity+policy.IdentityRegexp == "" {
		policy.IdentityRegexp = "(?i)^" + regexp.QuoteMeta(place+"/")
	}
	if policy.Issuer+policy.IssuerRegexp == "" {
		policy.Issuer = githubIssuer
	}
	return policy
}

// A demand is one part of the policy, beside what a source says of it.
type demand struct {
	what, want, got string
	met             bool
}

func (p SourcePolicy) demands(s attest.Source) []demand {
	return []demand{
		{"repository", p.repository(), s.Repository, strings.EqualFold(p.repository(), s.Repository)},
		{"repository", ownedBy(p.Owner), s.Repository, strings.HasPrefix(strings.ToLower(s.Repository), strings.ToLower(github+p.Owner+"/"))},
		{"ref", p.Ref, s.Ref, p.Ref == s.Ref},
		{"commit", p.Digest, s.Commit, strings.EqualFold(p.Digest, s.Commit)},
	}
}

func ownedBy(owner string) string {
	if owner == "" {
		return ""
	}
	return "one of " + github + owner
}

// contradiction says how the source that a witness names is not the one that was asked for.
func (p SourcePolicy) contradiction(witness string, s attest.Source) error {
	for _, d := range p.demands(s) {
		if d.want != "" && d.got != "" && !d.met {
			return fmt.Errorf("the %s names the %s %s, and not %s", witness, d.what, d.got, d.want)
		}
	}
	return nil
}

// silence says what was asked for that the source leaves open.
func (p SourcePolicy) silence(s attest.Source) error {
	for _, d := range p.demands(s) {
		if d.want != "" && d.got == "" {
			return fmt.Errorf("neither a certificate nor SLSA provenance names the source's %s", d.what)
		}
	}
	return nil
}

func certified(s signature.Signer) attest.Source {
	return attest.Source{Repository: s.Repository, Ref: s.Ref, Commit: s.Commit}
}

// source prefers the certificate, which the issuer wrote, to the provenance, which the signer wrote.
func (b signed) source() attest.Source {
	stated := b.says.Source
	return attest.Source{Repository: cmp.Or(b.Repository, stated.Repository), Ref: cmp.Or(b.Ref, stated.Ref), Commit: cmp.Or(b.Commit, stated.Commit)}
}
