package gateconfig

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"
)

// maxKeyBytes bounds a key file and a signature file.
const maxKeyBytes = 16 << 10

// A keyForm is the PEM form of one half of an Ed25519 key (RFC 8410). The DER has a fixed length, so a
// prefix stands in for crypto/x509, which would link the network packages into the hook.
type keyForm struct{ label, prefix string }

var (
	publicForm  = keyForm{"PUBLIC KEY", "\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00"}
	privateForm = keyForm{"PRIVATE KEY", "\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"}
)

func (f keyForm) encode(key []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: f.label, Bytes: append([]byte(f.prefix), key...)})
}

// load returns the 32 bytes of a public key, or of a private key's seed.
func (f keyForm) load(read ReadFile, file string) ([]byte, error) {
	text, err := read(file, maxKeyBytes)
	if err != nil {
		return nil, fmt.Errorf("the key cannot be read: %w", err)
	}
	if block, _ := pem.Decode(toUTF8(text)); block != nil && block.Type == f.label {
		if key, ok := bytes.CutPrefix(block.Bytes, []byte(f.prefix)); ok && len(key) == ed25519.SeedSize {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s holds no Ed25519 key in a PEM block %q", file, f.label)
}

// CheckPublicKey says why a file cannot be pinned as the policy's key.
func CheckPublicKey(read ReadFile, file string) error {
	_, err := publicForm.load(read, file)
	return err
}

// GenerateKey returns the files of a new key.
func GenerateKey() (public, private []byte, err error) {
	pub, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, nil, err
	}
	return publicForm.encode(pub), privateForm.encode(key.Seed()), nil
}

type signature struct {
	Version   int    `json:"version"`
	Expires   string `json:"expires"`
	Signature []byte `json:"signature"`
}

// signedBytes returns what the signature covers.
func (s signature) signedBytes(policy []byte) []byte {
	return slices.Concat([]byte("floorgate policy signature 1\n"+s.Expires+"\n"), policy)
}

// Sign returns the contents of the signature file for a policy. It refuses a policy that would not be honoured.
func Sign(read ReadFile, file, privateKeyFile string, expires time.Time) ([]byte, error) {
	text, err := read(file, maxPolicyBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no policy at %s: write it first, or name another with --policy", file)
	} else if err != nil {
		return nil, err
	}
	if _, err := parse(text); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	seed, err := privateForm.load(read, privateKeyFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no key at %s: name yours with --key, or make one with floorgate policy keygen", privateKeyFile)
	} else if err != nil {
		return nil, err
	}
	s := signature{Version: 1, Expires: expires.UTC().Format(time.RFC3339)}
	s.Signature = ed25519.Sign(ed25519.NewKeyFromSeed(seed), s.signedBytes(text))
	line, err := json.Marshal(s)
	return append(line, '\n'), err
}

// verify checks the signature of a policy's text and returns its expiry.
func verify(read ReadFile, src Source, text []byte) (time.Time, error) {
	key, err := publicForm.load(read, src.Key)
	if err != nil {
		return time.Time{}, err
	}
	stored, err := read(src.SignatureFile(), maxKeyBytes)
	if err != nil {
		return time.Time{}, fmt.Errorf("a key is pinned, but the signature cannot be read: %w", err)
	}
	var s signature
	if json.Unmarshal(toUTF8(stored), &s) != nil || s.Version != 1 {
		return time.Time{}, fmt.Errorf("%s is not a signature of version 1", src.SignatureFile())
	}
	if !ed25519.Verify(key, s.signedBytes(text), s.Signature) {
		return time.Time{}, errors.New("the signature does not match: the policy changed since it was signed, or another key signed it")
	}
	expires, err := time.Parse(time.RFC3339, s.Expires)
	if err != nil {
		return time.Time{}, fmt.Errorf("the expiry in %s is not an RFC 3339 time", src.SignatureFile())
	}
	return expires, nil
}
