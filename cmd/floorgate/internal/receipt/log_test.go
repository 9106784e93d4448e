package receipt

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
)

var (
	noon   = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	sample = Receipt{
		Layer: "floor", Shape: "mkfs", Rule: "lifeline", Verdict: "deny", Class: "destructive_remote", Escalated: true,
		LiftedBy: "observe", Policy: "stale", Confidence: "reparse", Harness: "codex",
	}
)

func read(t *testing.T, l Log) (all []Receipt, damaged int) {
	t.Helper()
	damaged, err := l.Each(func(r Receipt, _ []byte) error {
		all = append(all, r)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all, damaged
}

func TestEveryFieldReadsBack(t *testing.T) {
	l := Log{Dir: t.TempDir() + "/state"}
	if err := l.Append(sample, noon); err != nil {
		t.Fatal(err)
	}
	want := sample
	want.Version, want.Time, want.Fingerprint = Version, noon, edges.Fingerprint()
	got, _ := read(t, l)
	if diff := cmp.Diff([]Receipt{want}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func FuzzNoReceiptHoldsInput(f *testing.F) {
	f.Add(`","command":"secret`, uint8(0))
	f.Add("/home/someone", uint8(3))
	f.Add("deny", uint8(4))
	f.Fuzz(func(t *testing.T, text string, which uint8) {
		r := sample
		fields := []*string{&r.Layer, &r.Shape, &r.Rule, &r.Verdict, &r.Class, &r.LiftedBy, &r.Policy, &r.Confidence, &r.Harness}
		*fields[int(which)%len(fields)] = text
		vocabulary, err := os.ReadFile("../edges/vocabulary.json")
		if err != nil {
			t.Fatal(err)
		}
		if line, err := r.line(noon); err == nil && text != "" && !bytes.Contains(vocabulary, []byte(`"`+text+`"`)) {
			t.Errorf("%q was written: %s", text, line)
		}
	})
}

// disk takes bytes until it has no room left, which is also what a kill in mid-write leaves behind.
type disk struct {
	data []byte
	room int
}

func (d *disk) ReadAt(p []byte, at int64) (int, error) { return bytes.NewReader(d.data).ReadAt(p, at) }

func (d *disk) Write(p []byte) (int, error) {
	n := min(len(p), d.room)
	if d.data, d.room = append(d.data, p[:n]...), d.room-n; n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func TestAWriteCutShortCostsOnlyItsOwnLine(t *testing.T) {
	line, err := sample.line(noon)
	if err != nil {
		t.Fatal(err)
	}
	for cut := 1; cut < len(line)-1; cut++ {
		d := &disk{data: bytes.Clone(line), room: cut}
		if err := appendLine(d, int64(len(d.data)), line); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("cut at %d: %v", cut, err)
		}
		d.room = 2 * len(line)
		whole := 0
		err := appendLine(d, int64(len(d.data)), line)
		damaged, _ := each(bytes.NewReader(d.data), func(Receipt, []byte) error {
			whole++
			return nil
		})
		if err != nil || whole != 2 || damaged != 1 {
			t.Fatalf("cut at %d: %d whole and %d damaged lines, %v", cut, whole, damaged, err)
		}
	}
}

func TestRotationUnderManyWritersLosesNothing(t *testing.T) {
	l := Log{Dir: t.TempDir()}
	if err := os.WriteFile(l.Path(), []byte(strings.Repeat("x", RotateBytes-1000)+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for range 50 {
		writers.Go(func() {
			if err := l.Append(sample, noon); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if all, damaged := read(t, l); len(all) != 50 || damaged != 1 {
		t.Errorf("%d receipts and %d damaged lines, want 50 and the filler", len(all), damaged)
	}
	if info, err := os.Stat(l.earlier()); err != nil || info.Size() < RotateBytes {
		t.Errorf("the full file was not set aside: %v", err)
	}
}

func TestOnlyARegularFileIsRead(t *testing.T) {
	l := Log{Dir: t.TempDir()}
	if err := os.Mkdir(l.Path(), 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := l.Each(nil); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("got %v", err)
	}
}

// repeated is a file of one line many times over. It counts the lines that it has given out.
type repeated struct {
	line        []byte
	given, left int
}

func (r *repeated) Read(p []byte) (n int, err error) {
	for ; r.left > 0 && len(p)-n >= len(r.line); r.given, r.left = r.given+1, r.left-1 {
		n += copy(p[n:], r.line)
	}
	if r.left == 0 {
		err = io.EOF
	}
	return n, err
}

func TestReceiptsAreStreamed(t *testing.T) {
	line, err := sample.line(noon)
	if err != nil {
		t.Fatal(err)
	}
	const receipts = 20_000
	file, seen := &repeated{line: line, left: receipts}, 0
	damaged, err := each(file, func(Receipt, []byte) error {
		if seen++; (file.given-seen)*len(line) > maxLineBytes {
			t.Fatalf("%d lines were read before receipt %d was shown", file.given, seen)
		}
		return nil
	})
	if seen != receipts || damaged != 0 || err != nil {
		t.Errorf("got %d receipts, %d damaged lines and %v", seen, damaged, err)
	}
}
