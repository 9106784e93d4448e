package signature

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sigstore/sigstore-go/pkg/bundle"
)

// ErrNotLogged means that the policy requires a log entry and the bundle has none.
var ErrNotLogged = errors.New("the bundle has no transparency log entry")

// ErrUnsupported means a format of bundle that this package cannot judge.
var ErrUnsupported = errors.New("unsupported bundle")

// ErrOtherBytes means that the bundle is for some other file.
var ErrOtherBytes = errors.New("the bundle is for other bytes")

// MaxBundles is how many bundles one file may hold.
const MaxBundles = 100

// Split returns the bundles in a file: one, or one a line as "gh attestation download" writes them.
func Split(text []byte) (bundles [][]byte, err error) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); len(bundles) <= MaxBundles; {
		var next json.RawMessage
		switch err := decoder.Decode(&next); {
		case err == nil:
			bundles = append(bundles, next)
		case bundles == nil:
			return [][]byte{text}, nil // Verify says what is wrong with it
		case errors.Is(err, io.EOF):
			return bundles, nil
		default:
			return nil, fmt.Errorf("the text after bundle %d is not a valid Sigstore bundle: %w", len(bundles), err)
		}
	}
	return nil, fmt.Errorf("%w: the file holds more than %d bundles", ErrUnsupported, MaxBundles)
}

func parseBundle(text []byte) (*bundle.Bundle, error) {
	if len(text) > MaxInput {
		return nil, tooLarge("bundle")
	}
	b := new(bundle.Bundle)
	err := b.UnmarshalJSON(text)
	switch {
	case err == nil:
		return b, nil
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("the bundle is empty")
	case bytes.Contains(text, []byte(`"base64Signature"`)):
		return nil, fmt.Errorf("%w: it is in cosign's old format; convert it with cosign bundle create", ErrUnsupported)
	case errors.Is(err, bundle.ErrUnsupportedMediaType):
		return nil, fmt.Errorf("%w: %w", ErrUnsupported, err)
	}
	return nil, fmt.Errorf("the bundle is not a valid Sigstore bundle: %w", err)
}

// explainMismatch refuses, in plain words, the commonest bundles that could
// not verify. It reads unverified fields, so it can only refuse.
func (v *Verifier) explainMismatch(b *bundle.Bundle, artifact []byte) error {
	material := b.GetVerificationMaterial()
	switch keyed := material.GetPublicKey() != nil; {
	case keyed && v.key == "":
		return errors.New("the bundle was signed with a key, and the policy asks for a certificate identity")
	case !keyed && v.key != "":
		return errors.New("the bundle was signed with a certificate, and the policy asks for a key")
	case v.logged && len(material.GetTlogEntries()) == 0:
		return ErrNotLogged
	}
	named := namedDigests(b)
	if sum := fmt.Sprintf("%x", sha256.Sum256(artifact)); named != nil && !slices.Contains(named, sum) {
		return fmt.Errorf("%w: it names sha256:%.64s, and the file is sha256:%s", ErrOtherBytes, named[0], sum)
	}
	return nil
}

// namedDigests returns the SHA-256 of each file that a bundle is for, or nil if it names one in another way.
func namedDigests(b *bundle.Bundle) (digests []string) {
	if digest := b.GetMessageSignature().GetMessageDigest(); digest.GetAlgorithm().String() == "SHA2_256" {
		return []string{fmt.Sprintf("%x", digest.GetDigest())}
	}
	envelope, err := b.Envelope()
	if err != nil {
		return nil
	}
	statement, _ := envelope.Statement() // a bad one has no subjects, and is refused later
	for _, subject := range statement.GetSubject() {
		digest, ok := subject.GetDigest()["sha256"]
		if !ok {
			return nil
		}
		digests = append(digests, strings.ToLower(digest))
	}
	return digests
}

// explain says which key a bad signature was tried with.
func (v *Verifier) explain(err error) error {
	if v.key != "" && strings.HasPrefix(err.Error(), "failed to verify signature") {
		return fmt.Errorf("the file is not signed by the key (SHA-256 of its DER form: %s): %w", v.key, err)
	}
	return err
}
