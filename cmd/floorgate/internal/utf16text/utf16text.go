// Package utf16text decodes UTF-16, in which Windows PowerShell saves files and encodes commands.
package utf16text

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// Order returns the byte order that the mark at the start of data gives, or nil if there is no mark.
func Order(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	}
	return nil
}

// Decode returns data in UTF-8. It keeps a byte order mark, drops an odd last byte and replaces half a
// surrogate pair with U+FFFD.
func Decode(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
