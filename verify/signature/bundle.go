package signature

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/sigstore/sigstore-go/pkg/bundle"
)

// ErrNotLogged means that the policy requires a log entry and the bundle has none.
var ErrNotLogged = errors.New("the bundle has no transparency log entry")

// ErrUnsupported means a format of bundle that this package cannot judge.
var ErrUnsupported = errors.New("unsupported bundle")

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
	if digest := b.GetMessageSignature().GetMessageDigest(); digest.GetAlgorithm().String() == "SHA2_256" {
		if sum := sha256.Sum256(artifact); !bytes.Equal(sum[:], digest.GetDigest()) {
			return fmt.Errorf("the bundle is for other bytes: it names sha256:%.32x, and the file is sha256:%x", digest.GetDigest(), sum)
		}
	}
	return nil
}

// explain says which key a bad signature was tried with.
func (v *Verifier) explain(err error) error {
	if v.key != "" && strings.HasPrefix(err.Error(), "failed to verify signature") {
		return fmt.Errorf("the file is not signed by the key %s: %w", v.key, err)
	}
	return err
}
