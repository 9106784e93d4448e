// Package textfile reads text in the encodings that editors and shells save it in.
package textfile

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
)

// Read is [Decode] for a stream of at most limit bytes.
func Read(r io.Reader, limit int64) ([]byte, error) {
	data, err := bounded.Stream(r, limit)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// Decode drops a byte order mark, and turns what it marks as UTF-16 into UTF-8.
// Text without a mark stays as it is.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}
