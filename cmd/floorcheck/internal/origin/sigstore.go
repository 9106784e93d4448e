package origin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/attest"
	"github.com/floorcheck/floorcheck/verify/signature"
)

// sigstore verifies a bundle for the file, or for a list of checksums that holds it. It returns that list.
// A file with neither is judged by the attestations.
func (e *evidence) sigstore(ctx context.Context, s Sigstore, file File, page *File) checksums {
	located, err := s.locate(file)
	if err != nil && len(s.Attestations) > 0 {
		e.verifyBundle(ctx, s, s.Attestations, file.Bytes, page)
		return nil
	}
	if err != nil {
		e.giveUp("sigstore", "no Sigstore bundle was found", err, "Name one with --bundle, or a release's checksums with --checksums.")
		return nil
	}
	if s = located; s.Checksums == "" {
		e.verifyBundle(ctx, s, []string{s.Bundle}, file.Bytes, page)
		return nil
	}
	text, err := readExact(s.disk(), s.Checksums)
	if err != nil {
		e.giveUp("checksums", "the checksums cannot be read", err, "")
		return nil
	}
	e.inputs = append(e.inputs, verify.NewInput("checksums", s.Checksums, text))
	if !e.verifyBundle(ctx, s, []string{s.Bundle}, text, page) {
		return nil
	}
	return e.listed(text, file)
}

// verifyBundle needs one bundle that vouches for the artifact.
func (e *evidence) verifyBundle(ctx context.Context, s Sigstore, paths []string, artifact []byte, page *File) bool {
	bundles := e.signedBundles(ctx, s, paths, artifact)
	b, ok := e.firstAccepted(bundles, func(b signed) *refusal { return s.vouches(b, page) })
	if ok {
		e.signedBy(s, b)
		e.pageAttested = slices.ContainsFunc(bundles, func(b signed) bool { return b.wholePass(page) == nil })
	}
	return ok
}

// vouches judges what a verified bundle states.
func (s Sigstore) vouches(b signed, page *File) *refusal {
	switch {
	case s.PredicateType != "" && b.Predicate != s.PredicateType:
		return &refusal{idAttestation, "there is no attestation of the type that was asked for",
			fmt.Errorf("the bundle holds %s, and not %s", cmp.Or(b.Predicate, "a plain signature"), s.PredicateType), "", true}
	case s.PredicateType == "" && b.Statement != "" && !b.says.Understood:
		return &refusal{idAttestation, "what the attestation states cannot be judged", fmt.Errorf("its type is %s", b.Predicate),
			"If any statement of that type will do, name the type with --predicate-type.", true}
	}
	if b.says.Check != nil {
		if r := b.wholePass(page); r != nil {
			return r
		}
	}
	if err := s.Source.contradiction("provenance", b.says.Source); err != nil {
		return &refusal{idSource, "the file was built from another source", err, "", false}
	}
	if err := s.Source.silence(b.source()); err != nil {
		return &refusal{idSource, "nothing says what the file was built from", err, "Give a bundle with SLSA provenance, or one that was signed in CI.", true}
	}
	return nil
}

const idSource = "sigstore.source"

func (s Sigstore) hint(err error) string {
	switch {
	case errors.Is(err, signature.ErrNotLogged):
		return "If the signer is known to keep no log, add --insecure-ignore-tlog."
	case s.Checksums == "" && filepath.Base(s.Bundle) == checksumsName+bundleSuffix:
		return "This bundle signs a list of checksums. To verify a file on that list, name the list with --checksums."
	}
	return ""
}

// nameOf calls a key by its file, which the report's inputs list with the file's digest.
func (s Sigstore) nameOf(signer signature.Signer) string {
	name := fmt.Sprintf("%s (issuer %s)", signer.Identity, signer.Issuer)
	if signer.Key != "" {
		name = "the key " + s.Key
	}
	if !signer.Logged {
		name += " (with the transparency log not checked)"
	}
	return name
}

func (e *evidence) signedBy(s Sigstore, b signed) {
	source := b.source()
	e.pass(verify.Finding{ID: "sigstore", Detail: describe("identity", b.Identity, "issuer", b.Issuer, "SHA-256 of the key's DER form", b.Key,
		"attestation", b.Predicate, "repository", source.Repository, "ref", source.Ref, "commit", source.Commit, "signed", date(b.Time))},
		"signed by "+s.nameOf(b.Signer))
	if !b.Logged {
		e.leaveOut("sigstore.log", "With --insecure-ignore-tlog no log entry is required, so the signer could have made this signature unseen.")
	}
	if b.Statement != "" && !b.says.Understood {
		e.leaveOut(idAttestation, "The bundle is an attestation of type "+b.Predicate+". What it states about the file is not checked.")
	}
	place := strings.TrimSpace(source.Repository + " " + cmp.Or(source.Ref, source.Commit))
	if s.Source != (SourcePolicy{}) {
		e.pass(verify.Finding{ID: idSource, Detail: place}, "from "+place)
	} else if b.says.Source != (attest.Source{}) {
		e.leaveOut(idSource, "The provenance names the source "+place+". Require a source with --repo and --source-ref.")
	}
}

// describe writes pairs of a name and a value, one a line, leaving out empty values.
func describe(pairs ...string) string {
	var lines []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			lines = append(lines, pair[0]+": "+pair[1])
		}
	}
	return strings.Join(lines, "\n")
}

func date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}
