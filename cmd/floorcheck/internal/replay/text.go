package replay

import (
	"bytes"
	"fmt"
)

// maxLines bounds the memory that a file of very short lines can take.
const maxLines = 5_000_000

var (
	utf8BOM      = []byte("\uFEFF")
	errManyLines = fmt.Errorf("more than %d lines; split it and give each part", maxLines)
)

// splitLines accepts any line ending, and the byte order marks that joining
// files leaves inside one.
func splitLines(data []byte) ([][]byte, error) {
	end := []byte("\n")
	if !bytes.Contains(data, end) {
		end = []byte("\r")
	}
	if bytes.Count(data, end) > maxLines {
		return nil, errManyLines
	}
	lines := bytes.Split(bytes.TrimSuffix(data, end), end)
	for i, line := range lines {
		if lines[i] = trimLine(line); bytes.IndexByte(lines[i], 0) >= 0 {
			return nil, fmt.Errorf("line %d holds a NUL byte, so this is no text file; unpack it if it is compressed", i+1)
		}
	}
	return lines, nil
}

// trimLine also drops the run of NUL bytes that a crash leaves where the last append should have been.
func trimLine(line []byte) []byte {
	return bytes.TrimRight(bytes.TrimPrefix(bytes.TrimLeft(line, "\x00"), utf8BOM), "\r\n")
}
