package replay

import (
	"bytes"
	"fmt"
)

// maxLines bounds the memory that a file of very short lines can take.
const maxLines = 5_000_000

var utf8BOM = []byte("\uFEFF")

// splitLines accepts any line ending, and the byte order marks that joining
// files leaves inside one.
func splitLines(data []byte) ([][]byte, error) {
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
