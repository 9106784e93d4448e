// Package canon writes JSON in the canonical form that a floor's fingerprint is
// computed over. The form is, byte for byte, that of Python's
//
//	json.dumps(doc, sort_keys=True, separators=(',', ':'), ensure_ascii=True)
//
// Neither encoding/json nor RFC 8785 produces it. Call [Form] for the bytes and
// [Fingerprint] for their digest. The output for a given input never changes.
//
// Input that two readers could understand differently is refused, although
// Python takes it: duplicate keys, lone surrogates, NaN and infinities.
package canon

import (
	"crypto/sha256"
	"fmt"
)

// The limits on a document.
const (
	MaxSize  = 32 << 20 // bytes
	MaxDepth = 200      // arrays and objects inside one another
)

// Form returns the canonical form of a JSON text, which it reads as [Parse] does.
func Form(text []byte) ([]byte, error) {
	value, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return Marshal(value)
}

// Fingerprint returns "sha256:" and the hex digest of a JSON text's canonical form.
func Fingerprint(text []byte) (string, error) {
	form, err := Form(text)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(form)), nil
}

// A SyntaxError says where and why a text was refused.
type SyntaxError struct {
	// Line and Column count from 1. Columns count characters.
	Line, Column int
	Reason       string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}
