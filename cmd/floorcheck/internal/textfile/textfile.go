// Package textfile reads text in the encodings that editors and shells save it in.
package textfile

import (
	"bytes"
	"fmt"
	"io"

	"github.com/floorcheck/floorcheck/canon"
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

// Decode drops a byte order mark, and turns what it marks as UTF-16 or UTF-32
// into UTF-8. Text without a mark stays as it is, zero bytes and all.
func Decode(data []byte) ([]byte, error) {
	for _, mark := range []string{"\uFEFF", "\xff\xfe", "\xfe\xff", "\x00\x00\xfe\xff"} {
		if bytes.HasPrefix(data, []byte(mark)) {
			text, err := canon.ToUTF8(data)
			if err != nil {
				return nil, fmt.Errorf("%w; save it as UTF-8", err)
			}
			return text, nil
		}
	}
	return data, nil
}
