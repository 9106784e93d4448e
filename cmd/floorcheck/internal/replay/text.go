package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf16"
)

// maxLines bounds the memory that a file of very short lines can take.
const maxLines = 5_000_000

var utf8BOM = []byte("\uFEFF")

// splitLines undoes what editors and other systems do to a text file: byte
// order marks, UTF-16 and line endings.
func splitLines(data []byte) ([][]byte, error) {
	data, err := fromUTF16(data)
	if err != nil {
		return nil, err
	}
	end := []byte("\n")
	if !bytes.Contains(data, end) {
		end = []byte("\r")
	}
	if bytes.Count(data, end) > maxLines {
		return nil, fmt.Errorf("more than %d lines; split it and give each part", maxLines)
	}
	lines := bytes.Split(bytes.TrimSuffix(data, end), end)
	for i, line := range lines {
		// A crash leaves a run of NUL bytes where the last append should have been.
		line = bytes.TrimLeft(line, "\x00")
		if bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d holds a NUL byte, so this is no text file; unpack it if it is compressed", i+1)
		}
		lines[i] = bytes.TrimRight(bytes.TrimPrefix(line, utf8BOM), "\r")
	}
	return lines, nil
}

func fromUTF16(data []byte) ([]byte, error) {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		order = binary.BigEndian
	default:
		return data, nil
	}
	if len(data)%2 != 0 {
		return nil, errors.New("starts as UTF-16 but ends in the middle of a character; save it as UTF-8")
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units))), nil
}
