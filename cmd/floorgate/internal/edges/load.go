package edges

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"sync"
)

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

// FingerprintOf returns the digest of an edges document whose keys are sorted. Such a document, which holds only plain
// ASCII and small integers, is in canonical form once its spaces are removed.
func FingerprintOf(text []byte) string {
	var canonical bytes.Buffer
	if err := json.Compact(&canonical, text); err != nil {
		panic(err)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(canonical.Bytes()))
}

// decode panics on invalid JSON, since the documents are part of the program. The hook then refuses the call.
func decode[T any](text []byte) *T {
	var value T
	if err := json.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return &value
}

// Lazy is a part of the document that most commands never need. The hook starts anew for each tool call, so
// such a part is decoded only when it is first asked for.
type Lazy[T any] struct {
	text  []byte
	once  sync.Once
	value *T
}

// UnmarshalJSON keeps the text for [Lazy.Get].
func (l *Lazy[T]) UnmarshalJSON(text []byte) error {
	l.text = bytes.Clone(text)
	return nil
}

// Get returns the decoded part.
func (l *Lazy[T]) Get() *T {
	l.once.Do(func() { l.value = decode[T](l.text) })
	return l.value
}
