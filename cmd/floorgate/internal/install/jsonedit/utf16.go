package jsonedit

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/utf16text"
)

// UTF8 returns little-endian UTF-16 with a byte order mark, as Windows PowerShell saves text, in UTF-8. Any
// other text comes back as it is, and so does one that could not be turned back without loss.
func UTF8(text []byte) []byte {
	if utf16text.Order(text) != binary.LittleEndian {
		return text
	}
	if decoded := []byte(utf16text.Decode(text, binary.LittleEndian)); bytes.Equal(toUTF16(decoded), text) {
		return decoded
	}
	return text
}

func toUTF16(text []byte) (encoded []byte) {
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		encoded = binary.LittleEndian.AppendUint16(encoded, unit)
	}
	return encoded
}
