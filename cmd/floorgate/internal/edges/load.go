package edges

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"
)

import _ "embed"

//go:embed edges.json
var document []byte

// Load returns the embedded edges.
func Load() *Edges { return Parse(document) }

// Parse reads an edges document, which must be valid.
func Parse(text []byte) *Edges {
	e := decode[Edges](text)
	e.noteInitials()
	return e
}

// Fingerprint returns the digest of the embedded edges.
func Fingerprint() string { return FingerprintOf(document) }

// FingerprintOf returns the digest of an edges document in canonical form. The document holds only plain ASCII
// and small integers, for which that form is what encoding/json writes.
func FingerprintOf(text []byte) string {
	var canonical bytes.Buffer
	encoder := json.NewEncoder(&canonical)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(*decode[any](text)); err != nil {
		panic(err)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(canonical.Bytes())))
}

// decode panics on a fault, since the documents are part of the program. The hook then refuses the call.
func decode[T any](text []byte) *T {
	var value T
	if err := json.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return &value
}

// Lazy is a part of the document that most commands never need. The hook starts anew for each tool call, so
// such a part is decoded only when it is first asked for.
type Lazy[T any] struct{ get func() *T }

// UnmarshalJSON keeps the text for [Lazy.Get].
func (l *Lazy[T]) UnmarshalJSON(text []byte) error {
	text = bytes.Clone(text)
	l.get = sync.OnceValue(func() *T { return decode[T](text) })
	return nil
}

// Get returns the decoded part.
func (l Lazy[T]) Get() *T { return l.get() }
