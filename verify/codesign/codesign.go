// Package codesign verifies the Developer ID signature of a Mach-O file, in
// pure Go and offline, on any system.
//
// [Verify] checks every slice: its page hashes and special slots, the CMS
// signature, the timestamp, the chain to Apple's root and the signer's Team ID.
// It does not check notarization, revocation or the designated requirement.
//
// An Apple signature leaves parts of the file unsigned, among them its own
// padding. Draw conclusions only from each [Slice.Signed].
package codesign

import (
	"crypto/x509"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
)

var (
	// ErrAdHoc means that the code matches its hashes and that nobody signed them.
	ErrAdHoc = errors.New("the signature is ad hoc: the code is intact, but it has no signer")
	// ErrUnsupported means a form of signature that this package cannot judge.
	ErrUnsupported = errors.New("unsupported form of Apple signature")
)

// A Policy says whose signature is acceptable.
type Policy struct {
	// TeamID is the signer's ten-character Apple Team ID. It is required.
	TeamID string
	// Identifiers, if there are any, are the signing identifiers that a slice may have.
	Identifiers []string
}

var teamID = regexp.MustCompile(`^[A-Z0-9]{10}$`)

// Validate reports a policy that no signature could meet.
func (p Policy) Validate() error {
	if !teamID.MatchString(p.TeamID) {
		return fmt.Errorf("%q is not a Team ID, which is ten capital letters and digits", p.TeamID)
	}
	if slices.Contains(p.Identifiers, "") {
		return errors.New("a signing identifier is empty")
	}
	return nil
}

// A Slice is the verified program for one architecture.
type Slice struct {
	Arch       string    // such as "arm64" or "x86_64"
	Identifier string    // the name that the signer gave the program
	Signer     string    // the common name on the certificate
	CDHash     string    // the code directory's hash, in hex, as macOS shortens it
	Timestamp  time.Time // when Apple's time service saw the signature, or zero
	Signed     []byte    // the part of the file that the signature covers
}

// Verify returns the slices of a thin or universal file if every one of them
// is intact and signed as the policy asks.
func Verify(file []byte, policy Policy) ([]Slice, error) {
	return trust{appleRoots(), time.Now()}.verify(file, policy)
}

// trust is what certificates are judged against.
type trust struct {
	roots *x509.CertPool
	now   time.Time
}

func (t trust) verify(file []byte, policy Policy) ([]Slice, error) {
	if err := policy.Validate(); err != nil {
		return nil, err
	}
	images, err := readImages(file)
	if err != nil {
		return nil, err
	}
	// All hashes come first, so that "ad hoc" is said only of a file that is intact throughout.
	intact := make([]intactCode, len(images))
	for i, image := range images {
		if intact[i], err = checkIntegrity(image); err != nil {
			return nil, fmt.Errorf("%s: %w", image.arch, err)
		}
	}
	verified := make([]Slice, len(images))
	for i, image := range images {
		if verified[i], err = t.verifySlice(image, intact[i], policy); err != nil {
			return nil, fmt.Errorf("%s: %w", image.arch, err)
		}
	}
	return verified, nil
}

func (t trust) verifySlice(image image, s intactCode, policy Policy) (Slice, error) {
	directory := s.directory
	if len(s.cms) == 0 || directory.adHoc {
		return Slice{}, ErrAdHoc
	}
	leaf, stamped, err := t.verifyCMS(s.cms, directory.raw)
	if err != nil {
		return Slice{}, err
	}
	if team := leaf.Subject.OrganizationalUnit; !slices.Equal(team, []string{policy.TeamID}) {
		return Slice{}, fmt.Errorf("signed by %q with Team ID %q, not %s", leaf.Subject.CommonName, team, policy.TeamID)
	}
	if directory.team != "" && directory.team != policy.TeamID {
		return Slice{}, fmt.Errorf("the code directory names team %q, and the certificate %s", directory.team, policy.TeamID)
	}
	if len(policy.Identifiers) > 0 && !slices.Contains(policy.Identifiers, directory.identifier) {
		return Slice{}, fmt.Errorf("the signing identifier is %q, which is not among %q", directory.identifier, policy.Identifiers)
	}
	return Slice{
		Arch: image.arch, Identifier: directory.identifier, Signer: leaf.Subject.CommonName,
		CDHash: fmt.Sprintf("%.20x", directory.sum(directory.raw)), Timestamp: stamped, Signed: image.code,
	}, nil
}
