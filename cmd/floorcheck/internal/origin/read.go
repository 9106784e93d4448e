package origin

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/signature"
)

// ReadText reads a key, a bundle or a trusted root in whatever encoding it was
// saved. The input has the digest of the file as it lies on disk.
func ReadText(role, path string) ([]byte, verify.Input, error) {
	raw, err := readExact(path)
	if err != nil {
		return nil, verify.Input{}, err
	}
	text, err := textfile.Read(bytes.NewReader(raw), signature.MaxInput)
	if err != nil {
		return nil, verify.Input{}, fmt.Errorf("%s: %w", path, err)
	}
	return text, verify.NewInput(role, path, raw), nil
}

// readExact reads a small file without decoding it, as a signature needs it.
func readExact(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	raw, err := io.ReadAll(io.LimitReader(file, signature.MaxInput+1))
	if len(raw) > signature.MaxInput {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, signature.MaxInput>>20)
	}
	return raw, err
}
