package codesign

import (
	"bytes"
	"errors"
)

const (
	maxCMS   = 256 << 10
	maxDepth = 64
)

var errBER = errors.New("its BER encoding is broken, too large or too deep")

// checkBER requires one element whose children nest properly. The CMS parser
// limits neither depth nor overlap, and a few bytes of either can cost it hours.
func checkBER(b []byte) error {
	if _, ok := skipElement(b, maxDepth); !ok || len(b) > maxCMS {
		return errBER
	}
	return nil
}

// skipElement returns what follows the first element of b.
func skipElement(b []byte, depth int) (rest []byte, ok bool) {
	// CMS and X.509 use no tag that needs a second byte.
	if len(b) < 2 || depth == 0 || b[0]&0x1f == 0x1f {
		return nil, false
	}
	constructed := b[0]&0x20 != 0
	if b[1] == 0x80 {
		for rest, ok = b[2:], constructed; ok; {
			if rest, ok = skipElement(rest, depth-1); ok && bytes.HasPrefix(rest, []byte{0, 0}) {
				return rest[2:], true
			}
		}
		return nil, false
	}
	content, rest, ok := cutContent(b[1:])
	for ok && constructed && len(content) > 0 {
		content, ok = skipElement(content, depth-1)
	}
	return rest, ok
}

// cutContent splits b, which starts with a definite length, after that many bytes of content.
func cutContent(b []byte) (content, rest []byte, ok bool) {
	size, b := int(b[0]), b[1:]
	if size > 0x80 {
		digits := size - 0x80
		if digits > 3 || digits > len(b) {
			return nil, nil, false
		}
		size = 0
		for _, digit := range b[:digits] {
			size = size<<8 | int(digit)
		}
		b = b[digits:]
	}
	if size > len(b) {
		return nil, nil, false
	}
	return b[:size], b[size:], true
}
