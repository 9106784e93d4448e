package codesign

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// span returns b[offset:offset+size], or an error that names what lies
// outside. Every offset that a file supplies goes through it. The result has
// no spare capacity, so it cannot be stretched over unsigned bytes.
func span(b []byte, offset, size uint64, what string) ([]byte, error) {
	if n := uint64(len(b)); offset > n || size > n-offset {
		return nil, fmt.Errorf("%s is cut short or out of bounds", what)
	}
	return b[offset : offset+size : offset+size], nil
}

// be reads a 32-bit field of a header whose length has been checked.
// It widens it, so that sums and products of two fields cannot overflow.
func be(header []byte, at int) uint64 { return uint64(binary.BigEndian.Uint32(header[at:])) }

func cString(b []byte, offset uint64, what string) (string, error) {
	if offset < uint64(len(b)) {
		if text, _, ended := bytes.Cut(b[offset:], []byte{0}); ended && len(text) <= maxName {
			return string(text), nil
		}
	}
	return "", fmt.Errorf("%s is cut short, too long or out of bounds", what)
}

const maxName = 4096

func allZero(b []byte) bool { return bytes.Count(b, []byte{0}) == len(b) }
