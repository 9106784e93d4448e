package canon

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// ToUTF8 decodes a file as an editor saved it, and drops its byte order mark.
// Without a mark the encoding shows in the zero bytes, because JSON begins with
// an ASCII character. Text that is taken for UTF-8 is not validated.
func ToUTF8(text []byte) ([]byte, error) {
	has := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	var err error
	switch {
	case len(text) < 2:
	case has("\x00\x00"):
		text, err = decodeUnits(text, 4, binary.BigEndian)
	case len(text) >= 4 && text[2] == 0 && text[3] == 0 && (has("\xff\xfe") || text[1] == 0):
		text, err = decodeUnits(text, 4, binary.LittleEndian)
	case has("\xfe\xff") || text[0] == 0:
		text, err = decodeUnits(text, 2, binary.BigEndian)
	case has("\xff\xfe") || text[1] == 0:
		text, err = decodeUnits(text, 2, binary.LittleEndian)
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), err
}

// decodeUnits decodes UTF-16 or UTF-32, whose units are width bytes wide.
func decodeUnits(text []byte, width int, order binary.ByteOrder) ([]byte, error) {
	next := func() rune {
		if len(text) < width {
			return -1
		}
		unit := text[:width]
		text = text[width:]
		if width == 2 {
			return rune(order.Uint16(unit))
		}
		return rune(order.Uint32(unit))
	}
	var out []byte
	for len(text) > 0 {
		r := next()
		if width == 2 && utf16.IsSurrogate(r) {
			if pair := utf16.DecodeRune(r, next()); pair != utf8.RuneError {
				r = pair
			}
		}
		if !utf8.ValidRune(r) {
			p := parser{text: out, pos: len(out)}
			return nil, p.errorf("invalid UTF-%d, or not a text file", 8*width)
		}
		out = utf8.AppendRune(out, r)
	}
	return out, nil
}
