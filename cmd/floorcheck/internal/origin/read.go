package origin

import (
	"fmt"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/signature"
)

// readText reads a key, a bundle or a trusted root in whatever encoding it was
// saved. The input has the digest of the file as it lies on disk.
func readText(on Disk, role, path string) ([]byte, verify.Input, error) {
	raw, err := readExact(on, path)
	if err != nil {
		return nil, verify.Input{}, err
	}
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, verify.Input{}, fmt.Errorf("%s: %w", path, err)
	}
	return text, verify.NewInput(role, path, raw), nil
}

// readExact reads a small file without decoding it, as a signature needs it.
func readExact(on Disk, path string) ([]byte, error) {
	raw, err := on.ReadFile(path, signature.MaxInput)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return raw, nil
}
