package gate_test

import (
	"testing"

	"github.com/floorcheck/floorcheck/fuzz"
)

func TestWrittenVectors(t *testing.T) {
	t.Parallel()
	holdVectors(t, written())
}

func TestDerivedVectors(t *testing.T) {
	t.Parallel()
	const n = 50_000
	derived := fuzz.Derive(written(), n, 1)
	if len(derived) != n {
		t.Fatalf("derived %d vectors, want %d", len(derived), n)
	}
	holdVectors(t, derived)
}
