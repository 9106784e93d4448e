// Package bounded reads what a user names, without being buried by a huge file
// or held up by an abandoned pipe. Its errors leave it to the caller to name the file.
package bounded

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// writerWait is how long a named pipe may be without a writer. One that has a
// writer may take as long as it likes.
const writerWait = 2 * time.Second

// File reads a file or a pipe of at most limit bytes.
func File(path string, limit int64) ([]byte, error) {
	file, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, errors.Join(TooLarge(limit), file.Close())
	}
	contents, err := read(file, size, limit)
	return contents, WithoutPath(cmp.Or(err, file.Close()))
}

// Open opens a file or a pipe, for a caller that sets its own limit.
func Open(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, 0, WithoutPath(err)
	case info.IsDir():
		return nil, 0, errors.New("it is a folder")
	case info.Mode()&fs.ModeNamedPipe != 0:
		file, err = openPipe(path)
	default:
		file, err = os.Open(path)
	}
	return file, info.Size(), WithoutPath(err)
}

// Stream reads r to its end, which must come within limit bytes.
func Stream(r io.Reader, limit int64) ([]byte, error) { return read(r, 0, limit) }

func read(r io.Reader, expected, limit int64) ([]byte, error) {
	contents := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	n, err := contents.ReadFrom(io.LimitReader(r, limit+1))
	if n > limit {
		return nil, TooLarge(limit)
	}
	return contents.Bytes(), err
}

// TooLarge is the error for an input past its limit.
func TooLarge(limit int64) error {
	if limit < 1<<20 {
		return fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
	}
	return fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}

// openPipe gives up on an open that would wait for a writer for ever.
func openPipe(path string) (*os.File, error) {
	type opened struct {
		file *os.File
		err  error
	}
	done := make(chan opened, 1)
	go func() {
		file, err := os.Open(path)
		done <- opened{file, err}
	}()
	select {
	case o := <-done:
		return o.file, o.err
	case <-time.After(writerWait):
		return nil, errors.New("it is a named pipe that nothing writes to")
	}
}

// WithoutPath returns the cause of an error about a file.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
