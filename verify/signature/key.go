package signature

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore/pkg/cryptoutils"
	sigs "github.com/sigstore/sigstore/pkg/signature"
)

// A publicKey is the one key that a policy trusts.
type publicKey struct {
	fingerprint string
	material    root.TrustedMaterial
}

func parseKey(text []byte) (publicKey, error) {
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	if err := checkPEM(text); err != nil {
		return publicKey{}, err
	}
	key, err := cryptoutils.UnmarshalPEMToPublicKey(text)
	if err != nil {
		return publicKey{}, fmt.Errorf("the key is not a public key: %w", err)
	}
	der, err := x509.MarshalPKIXPublicKey(key)
	if err != nil {
		return publicKey{}, fmt.Errorf("unsupported kind of key: %w", err)
	}
	verifier, err := sigs.LoadDefaultVerifier(key)
	if err != nil {
		return publicKey{}, fmt.Errorf("unsupported kind of key: %w", err)
	}
	// A bundle's key hint is unsigned, so every hint leads to this key.
	material := root.NewTrustedPublicKeyMaterial(func(string) (root.TimeConstrainedVerifier, error) {
		return root.NewExpiringKey(verifier, time.Time{}, time.Time{}), nil
	})
	return publicKey{fmt.Sprintf("sha256:%x", sha256.Sum256(der)), material}, nil
}

// checkPEM names the usual mix-ups, without quoting what may be a secret.
func checkPEM(text []byte) error {
	if len(text) > MaxInput {
		return tooLarge("key")
	}
	block, rest := pem.Decode(text)
	switch {
	case block == nil:
		return errors.New("the key is not in PEM form: it should begin with a line -----BEGIN PUBLIC KEY-----")
	case strings.Contains(block.Type, "PRIVATE"):
		return errors.New("the key is a private key: give the public one, such as cosign.pub")
	case bytes.Contains(rest, []byte("-----BEGIN")):
		return errors.New("the key file holds more than one PEM block: give exactly one public key")
	}
	return nil
}
