// Package python reads constants out of Python source with Python's own parser.
// The source is never run or imported.
package python

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed reader/*.py
var reader embed.FS

// timeLimit bounds the reading of one file.
const timeLimit = 20 * time.Second

// Constants are what one file defines.
type Constants struct {
	// Values holds the JSON of each key that was found.
	Values map[string]json.RawMessage `json:"values"`
	// FlaggedLines are the lines on which re.compile is given flags, which no value holds.
	FlaggedLines []int `json:"flagged_lines"`
}

// Read returns the value of each key, given the names that its constant may have.
func Read(ctx context.Context, source []byte, names map[string][]string) (Constants, error) {
	program, err := exec.LookPath("python3")
	if err != nil {
		return Constants{}, errors.New("reading a Python gate needs python3 on PATH, and there is none; install Python 3.9 or later")
	}
	dir, err := os.MkdirTemp("", "floorcheck-python-")
	if err != nil {
		return Constants{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.CopyFS(dir, reader); err != nil {
		return Constants{}, err
	}
	wanted, _ := json.Marshal(names) // strings always encode
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("reading it took over %v", timeLimit))
	defer cancel()
	// -I and -S keep out the working folder, the PYTHON variables and every installed package.
	cmd := exec.CommandContext(ctx, program, "-I", "-S", "-B", filepath.Join(dir, "reader"), string(wanted))
	var stderr strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = dir, bytes.NewReader(source), &stderr, time.Second
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return Constants{}, context.Cause(ctx)
	}
	if err != nil {
		return Constants{}, fmt.Errorf("%s could not read it (%w): %.500s", program, err, strings.TrimSpace(stderr.String()))
	}
	var answer struct {
		Constants
		Error string `json:"error"`
	}
	if err := json.Unmarshal(output, &answer); err != nil {
		return Constants{}, fmt.Errorf("its constants are not valid JSON: %w", err)
	}
	if answer.Error != "" {
		return Constants{}, errors.New(answer.Error)
	}
	return answer.Constants, nil
}
