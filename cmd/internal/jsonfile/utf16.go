package jsonfile

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// UTF8 returns little-endian UTF-16 with a byte order mark, as Windows PowerShell saves text, in UTF-8. Any
// other text comes back as it is, and so does one that could not be turned back without loss.
func UTF8(text []byte) []byte {
	decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(text)
	if err != nil || !bytes.HasPrefix(decoded, []byte(byteOrderMark)) || !bytes.Equal(toUTF16(decoded), text) {
		return text
	}
	return decoded
}

func toUTF16(text []byte) []byte {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes(text) // every character has a form in UTF-16
	return encoded
}
