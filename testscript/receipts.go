package testscript

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

func (s *script) receipts(ts *testscript.TestScript, args []string) error {
	record, err := s.readRecord(ts.Getenv("RECEIPTS"))
	if want := strings.Join(args, " "); err == nil && strconv.Itoa(len(record)) != want {
		err = fmt.Errorf("the record holds %d receipts, not %s", len(record), want)
	}
	return s.blameReceipt(err)
}

func (s *script) receipt(ts *testscript.TestScript, args []string) error {
	record, err := s.readRecord(ts.Getenv("RECEIPTS"))
	if err == nil && len(record) == 0 {
		err = errors.New("no receipt was written")
	}
	if err != nil {
		return s.blameReceipt(err)
	}
	last := record[len(record)-1]
	if last.Escalated {
		last.Words["escalated"] = "true"
	}
	for _, arg := range args {
		if key, want, _ := strings.Cut(arg, "="); last.Words[key] != want {
			return s.blameReceipt(fmt.Errorf("the last receipt's %s is %q, not %q", key, last.Words[key], want))
		}
	}
	return nil
}

func (s *script) blameReceipt(err error) error {
	if err != nil {
		s.fault.Failure = verify.BadReceipt
	}
	return err
}

// readRecord also requires one fingerprint throughout, since a hash of the command could hide there.
func (s *script) readRecord(path string) ([]verify.Receipt, error) {
	if !s.runner.ChecksReceipts() {
		return nil, errors.New(`a contract that reads receipts needs "# only: floorgate" in its header`)
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > probe.MaxOutput {
		return nil, errors.Join(fmt.Errorf("the record is no regular file of at most %d bytes", probe.MaxOutput), err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var record []verify.Receipt
	fingerprint := ""
	if s.runner.Edges != nil {
		fingerprint = s.runner.Edges.Fingerprint
	}
	for line := range bytes.Lines(data) {
		receipt, err := verify.ParseReceipt(line, s.runner.Page)
		if fingerprint == "" {
			fingerprint = receipt.Fingerprint
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("receipt %d is invalid: %w", len(record)+1, err)
		case !bytes.HasSuffix(line, []byte("\n")):
			return nil, errors.New("the last receipt does not end its line")
		case receipt.Fingerprint != fingerprint:
			return nil, fmt.Errorf("the fingerprint of receipt %d is not that of the gate's edges", len(record)+1)
		}
		record = append(record, receipt)
	}
	return record, nil
}

// private has nothing to look at on Windows, whose files have no such mode bits.
func private(ts *testscript.TestScript, paths []string) error {
	for _, path := range paths {
		info, err := os.Stat(ts.MkAbs(path))
		if err != nil {
			return err
		}
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			return fmt.Errorf("%s has mode %04o, which lets others in", path, info.Mode().Perm())
		}
	}
	return nil
}
