package codesign

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/smallstep/pkcs7"
)

var (
	oidTimestampToken = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 2, 14}
	oidTimestampInfo  = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 1, 4}

	strongHashes = map[string]crypto.Hash{
		pkcs7.OIDDigestAlgorithmSHA256.String(): crypto.SHA256,
		pkcs7.OIDDigestAlgorithmSHA384.String(): crypto.SHA384,
		pkcs7.OIDDigestAlgorithmSHA512.String(): crypto.SHA512,
	}
)

// verifyCMS returns the Developer ID certificate that signed the code
// directory, and the time of its timestamp if it has one.
func (t trust) verifyCMS(cms, directory []byte) (*x509.Certificate, time.Time, error) {
	message, err := parseCMS(cms)
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("the CMS signature is malformed: %w", err)
	}
	if digest := message.Signers[0].DigestAlgorithm.Algorithm; strongHashes[digest.String()] == 0 {
		return nil, time.Time{}, fmt.Errorf("%w: the signer's digest %v is not SHA-2", ErrUnsupported, digest)
	}
	message.Content = directory
	if err := checkSignature(message); err != nil {
		return nil, time.Time{}, fmt.Errorf("the CMS signature over the code directory does not verify: %w", err)
	}
	stamped, err := t.timestampOf(message)
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("the timestamp is invalid: %w", err)
	}
	// The signer's own signingTime is never believed: an expired key could backdate it.
	at := stamped
	if at.IsZero() {
		at = t.now
	}
	return message.GetOnlySigner(), stamped, t.checkChain(message, developerID, at)
}

// parseCMS returns a message with exactly one signer, whose certificate it holds.
func parseCMS(ber []byte) (*pkcs7.PKCS7, error) {
	if err := checkBER(ber); err != nil {
		return nil, err
	}
	message, err := pkcs7.Parse(ber)
	if err != nil {
		return nil, err
	}
	if message.GetOnlySigner() == nil {
		return nil, errors.New("it needs exactly one signer, with a certificate")
	}
	return message, nil
}

// checkSignature verifies the signer's signature, and no chain.
func checkSignature(message *pkcs7.PKCS7) error {
	err := message.Verify()
	if mismatch := new(pkcs7.MessageDigestMismatchError); errors.As(err, &mismatch) {
		return errors.New("it signs other content")
	}
	if err != nil && strings.HasPrefix(err.Error(), "pkcs7: unsupported") {
		return fmt.Errorf("%w: %w", ErrUnsupported, err)
	}
	return err
}

func (t trust) timestampOf(message *pkcs7.PKCS7) (time.Time, error) {
	signer := message.Signers[0]
	for _, attribute := range signer.UnauthenticatedAttributes {
		if attribute.Type.Equal(oidTimestampToken) {
			return t.verifyTimestamp(attribute.Value.Bytes, signer.EncryptedDigest)
		}
	}
	return time.Time{}, nil
}

// timestampInfo is the start of a TSTInfo (RFC 3161, section 2.4.2).
type timestampInfo struct {
	Version int
	Policy  asn1.ObjectIdentifier
	Imprint struct {
		Algorithm pkix.AlgorithmIdentifier
		Digest    []byte
	}
	Serial asn1.RawValue
	Time   time.Time `asn1:"generalized"`
}

// verifyTimestamp returns the time at which Apple's service saw the signature.
// That service signs its tokens with SHA-1, so the token's own digest may be weak; its imprint may not.
func (t trust) verifyTimestamp(token, signature []byte) (time.Time, error) {
	message, err := parseCMS(token)
	if err != nil {
		return time.Time{}, err
	}
	if err := checkSignature(message); err != nil {
		return time.Time{}, err
	}
	var kind asn1.ObjectIdentifier
	if err := message.UnmarshalSignedAttribute(pkcs7.OIDAttributeContentType, &kind); err != nil || !kind.Equal(oidTimestampInfo) {
		return time.Time{}, errors.New("it is not a timestamp token")
	}
	var info timestampInfo
	if _, err := asn1.Unmarshal(message.Content, &info); err != nil {
		return time.Time{}, err
	}
	hash := strongHashes[info.Imprint.Algorithm.Algorithm.String()]
	if hash == 0 {
		return time.Time{}, fmt.Errorf("%w: the imprint's digest %v is not SHA-2", ErrUnsupported, info.Imprint.Algorithm.Algorithm)
	}
	if !bytes.Equal(info.Imprint.Digest, sum(hash, signature)) {
		return time.Time{}, errors.New("it belongs to another signature")
	}
	return info.Time.UTC(), t.checkChain(message, timeService, info.Time)
}
