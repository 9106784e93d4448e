package origin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/signature"
)

const (
	bundleSuffix  = ".sigstore.json"
	checksumsName = "checksums.txt"
)

// locate fills in the paths that the user left out. Where the evidence comes
// from does not matter to trust, since the policy judges it all the same.
func (s Sigstore) locate(path string) (Sigstore, error) {
	if s.Bundle == "" && s.Checksums != "" {
		s.Bundle = s.Checksums + bundleSuffix
	}
	if s.Bundle != "" {
		return s, nil
	}
	places := []string{path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		places = append(places, target)
	}
	for _, place := range places {
		if s.Bundle = place + bundleSuffix; isFile(s.Bundle) {
			return s, nil
		}
		// An archive lies beside its checksums, and unpacks one folder below them.
		for _, dir := range []string{filepath.Dir(place), filepath.Join(filepath.Dir(place), "..")} {
			if list := filepath.Join(dir, checksumsName); isFile(list) && isFile(list+bundleSuffix) {
				s.Bundle, s.Checksums = list+bundleSuffix, list
				return s, nil
			}
		}
	}
	return s, fmt.Errorf("there is no %s, and no signed %s in its folder or the one above", path+bundleSuffix, checksumsName)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// sigstore verifies a bundle for the file, or for a list of checksums that holds it. It returns that list.
func (e *evidence) sigstore(ctx context.Context, s Sigstore, file File) checksums {
	s, err := s.locate(file.Path)
	if err != nil {
		e.giveUp("sigstore", "no Sigstore bundle was found", err, "Name one with --bundle, or a release's checksums with --checksums.")
		return nil
	}
	if s.Checksums == "" {
		e.verifyBundle(ctx, s, file.Bytes)
		return nil
	}
	text, err := readExact(s.Checksums)
	if err != nil {
		e.giveUp("checksums", "the checksums cannot be read", err, "")
		return nil
	}
	e.inputs = append(e.inputs, verify.NewInput("checksums", s.Checksums, text))
	if !e.verifyBundle(ctx, s, text) {
		return nil
	}
	return e.listed(text, file)
}

func (e *evidence) verifyBundle(ctx context.Context, s Sigstore, artifact []byte) bool {
	bundle, input, err := readText("bundle", s.Bundle)
	if err != nil {
		e.giveUp("sigstore", "the Sigstore bundle cannot be read", err, "")
		return false
	}
	e.inputs = append(e.inputs, input)
	verifier, err := s.Verifier(ctx)
	if err != nil {
		e.giveUp("sigstore", "there is no trusted root to verify against", err, "To work offline, pass a copy of trusted_root.json with --trusted-root.")
		return false
	}
	signer, err := verifier.Verify(artifact, bundle)
	if errors.Is(err, signature.ErrUnsupported) {
		e.giveUp("sigstore", "this form of Sigstore bundle cannot be judged", err, "")
		return false
	}
	if err != nil {
		e.fail("sigstore", "the Sigstore bundle does not verify", err, s.hint(err))
		return false
	}
	e.signedBy(signer)
	return true
}

func (s Sigstore) hint(err error) string {
	switch {
	case errors.Is(err, signature.ErrNotLogged):
		return "If the signer is known to keep no log, add --insecure-ignore-tlog."
	case s.Checksums == "" && filepath.Base(s.Bundle) == checksumsName+bundleSuffix:
		return "This bundle signs a list of checksums. To verify a file on that list, name the list with --checksums."
	}
	return ""
}

func (e *evidence) signedBy(s signature.Signer) {
	summary := fmt.Sprintf("signed by %s (issuer %s)", s.Identity, s.Issuer)
	if s.Key != "" {
		summary = "signed by the key " + s.Key
	}
	if !s.Logged {
		summary += ", with the transparency log not checked"
	}
	e.pass(verify.Finding{ID: "sigstore", Detail: describe("identity", s.Identity, "issuer", s.Issuer, "key", s.Key,
		"repository", s.Repository, "commit", s.Commit, "signed", date(s.Time))}, summary)
	if !s.Logged {
		e.leaveOut("sigstore.log", "With --insecure-ignore-tlog no log entry is required, so the signer could have made this signature unseen.")
	}
	if s.Predicate != "" {
		e.leaveOut("sigstore.attestation", "The bundle is an attestation of type "+s.Predicate+". What it states about the file is not checked.")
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
