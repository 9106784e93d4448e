package jsonedit

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// UTF8 returns little-endian UTF-16 with a byte order mark, as Windows PowerShell saves text, in UTF-8. Any
// other text comes back as it is, and so does one that could not be turned back without loss.
func UTF8(text []byte) []byte {
	if !bytes.HasPrefix(text, []byte{0xFF, 0xFE}) {
		return text
	}
	units := make([]uint16, len(text)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(text[2*i:])
	}
	if decoded := []byte(string(utf16.Decode(units))); bytes.Equal(toUTF16(decoded), text) {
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
