package policy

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

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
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

// read returns the 32 bytes of a public key, or of a private key's seed.
func (f keyForm) read(file string) ([]byte, error) {
	text, err := smallfile.Read(file, maxKeyBytes)
	if err != nil {
		return nil, fmt.Errorf("the key cannot be read: %w", err)
	}
	if block, _ := pem.Decode(withoutBOM(text)); block != nil && block.Type == f.label {
		if key, ok := bytes.CutPrefix(block.Bytes, []byte(f.prefix)); ok && len(key) == ed25519.SeedSize {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s holds no Ed25519 key in a PEM block %q", file, f.label)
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

// covered returns the bytes that are signed.
func (s signature) covered(policy []byte) []byte {
	return slices.Concat([]byte("floorgate policy signature 1\n"+s.Expires+"\n"), policy)
}

// Sign writes the signature of a policy file beside it. It refuses a policy that would not be honoured.
func Sign(file, privateKeyFile string, expires time.Time) error {
	text, err := smallfile.Read(file, MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no policy at %s: write it first, or name another with --policy", file)
	} else if err != nil {
		return err
	}
	if _, err := Parse(text); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	seed, err := privateForm.read(privateKeyFile)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no key at %s: name yours with --key, or make one with floorgate policy keygen", privateKeyFile)
	} else if err != nil {
		return err
	}
	s := signature{Version: 1, Expires: expires.UTC().Format(time.RFC3339)}
	s.Signature = ed25519.Sign(ed25519.NewKeyFromSeed(seed), s.covered(text))
	line, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return smallfile.Replace(Source{File: file}.SignatureFile(), append(line, '\n'))
}

// verify checks the signature of a policy's text and returns its expiry.
func verify(src Source, text []byte) (time.Time, error) {
	key, err := publicForm.read(src.Key)
	if err != nil {
		return time.Time{}, err
	}
	stored, err := smallfile.Read(src.SignatureFile(), maxKeyBytes)
	if err != nil {
		return time.Time{}, fmt.Errorf("a key is pinned, but the signature cannot be read: %w", err)
	}
	var s signature
	if json.Unmarshal(withoutBOM(stored), &s) != nil || s.Version != 1 {
		return time.Time{}, fmt.Errorf("%s is no signature of version 1", src.SignatureFile())
	}
	if !ed25519.Verify(key, s.covered(text), s.Signature) {
		return time.Time{}, errors.New("the signature does not match: the policy changed since it was signed, or another key signed it")
	}
	return time.Parse(time.RFC3339, s.Expires)
}
