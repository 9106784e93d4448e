package receipt

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

const (
	// RotateBytes is the size from which the current file is set aside. One earlier file is kept.
	RotateBytes = 16 << 20
	// maxLineBytes is the longest line that is read. A longer one counts as damaged.
	maxLineBytes = 64 << 10
)

var errNoFolder = errors.New("there is no state folder: set HOME or XDG_STATE_HOME")

// A Log is the receipts file in one state folder.
type Log struct{ Dir string }

// Path returns the current file.
func (l Log) Path() string { return filepath.Join(l.Dir, "receipts.jsonl") }

func (l Log) earlier() string { return filepath.Join(l.Dir, "receipts.1.jsonl") }

// Append adds a receipt with one write, so that the lines of concurrent hooks never mix. It does not sync.
func (l Log) Append(r Receipt, now time.Time) error {
	line, err := r.line(now)
	if err != nil {
		return err
	}
	f, err := l.open()
	if err != nil {
		return err
	}
	return errors.Join(l.write(f, line), f.Close())
}

func (l Log) open() (*os.File, error) {
	if l.Dir == "" {
		return nil, errNoFolder
	}
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE
	f, err := os.OpenFile(l.Path(), flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(l.Dir, 0o700) == nil {
		return os.OpenFile(l.Path(), flags, 0o600)
	}
	return f, err
}

func (l Log) write(f *os.File, line []byte) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", l.Path())
	}
	if err := appendLine(f, info.Size(), line); err != nil || info.Size()+int64(len(line)) < RotateBytes {
		return err
	}
	// Many hooks may find the file full. The first to get the lock renames it. The others then see that
	// the path is no longer their file, and their lines are in the renamed one.
	if !tryLock(f) {
		return nil
	}
	if current, err := os.Stat(l.Path()); err == nil && os.SameFile(info, current) {
		return os.Rename(l.Path(), l.earlier())
	}
	return nil
}

type appender interface {
	io.Writer
	io.ReaderAt
}

// appendLine first ends a line that a kill or a full disk cut short, so that the new receipt stays readable.
func appendLine(f appender, size int64, line []byte) error {
	var last [1]byte
	if _, err := f.ReadAt(last[:], size-1); err == nil && last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	_, err := f.Write(line)
	return err
}

// Each streams the receipts, oldest first, each with its line as stored. It returns the number of lines
// that are not receipts.
func (l Log) Each(visit func(r Receipt, line []byte) error) (damaged int, err error) {
	for _, path := range []string{l.earlier(), l.Path()} {
		n, err := eachInFile(path, visit)
		if damaged += n; err != nil {
			return damaged, fmt.Errorf("reading %s: %w", path, err)
		}
	}
	return damaged, nil
}

func eachInFile(path string, visit func(Receipt, []byte) error) (damaged int, err error) {
	f, err := smallfile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	damaged, err = each(f, visit)
	return damaged, errors.Join(err, f.Close())
}

func each(file io.Reader, visit func(Receipt, []byte) error) (damaged int, err error) {
	lines := bufio.NewReaderSize(file, maxLineBytes)
	for {
		line, err := lines.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			line = []byte("too long")
			_, err = lines.ReadSlice('\n')
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			var r Receipt
			if json.Unmarshal(line, &r) != nil || r.Version < 1 || r.Verdict == "" {
				damaged++
			} else if err := visit(r, line); err != nil {
				return damaged, err
			}
		}
		if errors.Is(err, io.EOF) {
			return damaged, nil
		} else if err != nil {
			return damaged, err
		}
	}
}
