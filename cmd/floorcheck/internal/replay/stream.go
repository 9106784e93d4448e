package replay

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
)

// maxLineBytes bounds a line of JSON. No model writes a call of that size, so a longer line of a transcript is a
// tool's output or an image.
const maxLineBytes = 8 << 20

var errLongLine = fmt.Errorf("it is longer than %d MiB", maxLineBytes>>20)

// eachLine reads a stream of at most limit bytes, and holds one line at a time. It leaves out the blank ones. A line that
// is too long comes with errLongLine.
func eachLine(r io.Reader, limit int64, visit func(number int, line []byte, err error) error) error {
	rest := &io.LimitedReader{R: r, N: limit + 1}
	text := bufio.NewReaderSize(rest, 64<<10)
	var line []byte
	for number, ended := 1, false; !ended; number++ {
		var err, unread error
		line, err = appendLine(line[:0], text)
		for errors.Is(err, errLongLine) {
			unread = err
			line, err = appendLine(line[:0], text)
		}
		if ended = errors.Is(err, io.EOF); ended && rest.N == 0 {
			return bounded.TooLarge(limit)
		} else if err != nil && !ended {
			return bounded.WithoutPath(err)
		}
		if trimmed := trimLine(line); !isBlank(trimmed) || unread != nil {
			if err := visit(number, trimmed, unread); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendLine reads to the end of a line, or until the buffer is past maxLineBytes.
func appendLine(buffer []byte, text *bufio.Reader) ([]byte, error) {
	for len(buffer) <= maxLineBytes {
		part, err := text.ReadSlice('\n')
		if buffer = append(buffer, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return buffer, err
		}
	}
	return buffer, errLongLine
}

// firstLine returns the first line that is not blank if a line feed ends it, and a reader of the whole stream. Of a
// line that is too long, it returns more than maxLineBytes.
func firstLine(r io.Reader) (line []byte, whole io.Reader, err error) {
	text := bufio.NewReader(r)
	var head []byte
	for err == nil && isBlank(line) {
		start := len(head)
		head, err = appendLine(head, text)
		line = trimLine(head[start:])
	}
	if errors.Is(err, io.EOF) || errors.Is(err, errLongLine) {
		if err = nil; len(line) <= maxLineBytes || bytes.IndexByte(line, '\r') >= 0 {
			line = nil
		}
	}
	return line, io.MultiReader(bytes.NewReader(head), text), bounded.WithoutPath(err)
}
