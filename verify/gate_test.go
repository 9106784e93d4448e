package verify

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/published"
)

// carrierFingerprint was computed by Python from testdata/carrier.
const carrierFingerprint = "sha256:9b190997081456589f699756b43cb870b0899ca0dd8ebb09030174669697e167"

const otherEdges = `{"reparse_depth":9,"max_command_bytes":99,"safe_root_exact":[],"safe_root_prefixes":[],"rm_recursive_force":[],"intrinsic_unconditional":[]}`

var (
	targets  = []string{"linux/amd64", "windows/amd64", "darwin/amd64", "darwin/arm64"}
	carriers = map[string][]byte{}
)

// carrier returns a fresh copy of the stripped test program for a target.
func carrier(t testing.TB, target string) []byte {
	t.Helper()
	if carriers[target] == nil {
		path := filepath.Join(t.TempDir(), "carrier")
		goos, goarch, _ := strings.Cut(target, "/")
		build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./testdata/carrier")
		build.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
		out, err := build.CombinedOutput()
		if err == nil {
			carriers[target], err = os.ReadFile(path)
		}
		if err != nil {
			t.Fatalf("build for %s: %v\n%s", target, err, out)
		}
	}
	return slices.Clone(carriers[target])
}

// overwrite writes text where old begins.
func overwrite(t testing.TB, file []byte, old, text string) []byte {
	t.Helper()
	at := bytes.Index(file, []byte(old))
	if at < 0 {
		t.Fatalf("the binary does not hold %q", old)
	}
	copy(file[at:], text)
	return file
}

func withoutEdges(t testing.TB, file []byte) []byte {
	return overwrite(t, file, "{\n  \"safe_root_prefixes\"", " ")
}

// universal joins thin Mach-O files, with 64-bit offsets if wide.
func universal(wide bool, thins ...[]byte) []byte {
	const align = 1 << 14
	be := binary.BigEndian
	header, body := be.AppendUint32([]byte("\xca\xfe\xba\xbe"), uint32(len(thins))), []byte{}
	for _, thin := range thins {
		body = append(body, make([]byte, -len(body)&(align-1))...)
		fields := []uint32{uint32(align + len(body)), uint32(len(thin)), 14}
		if wide {
			header[3], fields = 0xbf, []uint32{0, fields[0], 0, fields[1], 14, 0}
		}
		for _, field := range append([]uint32{binary.LittleEndian.Uint32(thin[4:]), 0}, fields...) {
			header = be.AppendUint32(header, field)
		}
		body = append(body, thin...)
	}
	return slices.Concat(header, make([]byte, align-len(header)), body)
}

func everyFormat(t testing.TB) map[string][]byte {
	amd64, arm64 := carrier(t, "darwin/amd64"), carrier(t, "darwin/arm64")
	return map[string][]byte{
		"ELF x86_64": carrier(t, "linux/amd64"), "PE amd64": carrier(t, "windows/amd64"),
		"Mach-O amd64": amd64, "Mach-O arm64": arm64,
		"Mach-O amd64+Mach-O arm64": universal(false, amd64, arm64),
		"Mach-O arm64+Mach-O amd64": universal(true, arm64, amd64),
	}
}

func mustReadGate(t testing.TB, file []byte) *Gate {
	t.Helper()
	gate, err := ReadGate(file)
	if err != nil {
		t.Fatal(err)
	}
	return gate
}

func wantRefusal(t *testing.T, name string, file []byte, want string) {
	t.Helper()
	if _, err := ReadGate(file); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want an error with %q", name, err, want)
	}
}

func TestReadGateInEveryFormat(t *testing.T) {
	for name, file := range everyFormat(t) {
		gate := mustReadGate(t, file)
		want := []any{name, carrierFingerprint, published.Counts{Patterns: 5, Shapes: 6, SafeRoots: 2}, []string{"added"}}
		got := []any{strings.Join(gate.Slices, "+"), gate.Edges.Fingerprint, gate.Edges.Counts, gate.Vocabulary.AddedClasses}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got)\n%s", diff)
		}
	}
}

func TestTruncatedBinaries(t *testing.T) {
	for name, file := range everyFormat(t) {
		for _, size := range []int{4, 30, 100, 1000, len(file) / 2, len(file) - 1000, len(file) - 1} {
			wantRefusal(t, name, file[:size], "truncated")
		}
	}
}

func TestForeignFiles(t *testing.T) {
	for _, file := range []string{"", "x", "#!/bin/sh\n" + otherEdges, otherEdges, "\xca\xfe\xba\xbe\x00\x00\x00\x41 a Java class"} {
		if _, err := ReadGate([]byte(file)); !errors.Is(err, ErrNoEdges) {
			t.Errorf("%.20q: got %v, want ErrNoEdges", file, err)
		}
	}
}

func TestOnlyOneDocumentCounts(t *testing.T) {
	const vocabulary = `{"shapes":{},"gate_vocabulary":1,"parse_confidence":[],"ask_classes":[],"added_classes":[],"receipt_fields":{}}`
	for _, target := range targets {
		plant := func(text string) []byte { return overwrite(t, carrier(t, target), "SPARE", text) }
		wantRefusal(t, target, plant(otherEdges), "more than one edges document")
		wantRefusal(t, target, plant(strings.Replace(otherEdges, "r", `\u0072`, 1)), "more than one edges document")
		wantRefusal(t, target, plant(`{"reparse_depth":`+otherEdges), "more than one edges document")
		wantRefusal(t, target, plant(vocabulary), "more than one vocabulary document")
		if got := mustReadGate(t, plant(`{"reparse_depth": 1} {"shapes"`)).Edges.Fingerprint; got != carrierFingerprint {
			t.Errorf("%s: a fragment changed the fingerprint to %s", target, got)
		}
	}
}

func TestInvalidDocuments(t *testing.T) {
	for _, tt := range []struct{ old, text, want string }{
		{`"reparse_depth": 5`, `"reparse_depht": 5`, `only the start of one: the key "reparse_depth" is missing`},
		{`"reparse_depth": 5`, `"reparse_depth":-5`, "reparse_depth must be a whole number"},
		{`"gate_vocabulary": 1`, `"gate_vocabulary": 2`, "version 2"},
		{`["added"]`, `[1234567]`, "vocabulary is invalid"},
	} {
		wantRefusal(t, tt.text, overwrite(t, carrier(t, "linux/amd64"), tt.old, tt.text), tt.want)
	}
}

func TestAppendedTextIsNoPartOfTheProgram(t *testing.T) {
	for _, target := range targets {
		wantRefusal(t, target, append(withoutEdges(t, carrier(t, target)), otherEdges...), "carries no edges")
	}
}

func TestTextInASignatureIsNotRead(t *testing.T) {
	file := withoutEdges(t, carrier(t, "darwin/arm64")) // Go's linker signs this target
	parsed, err := macho.NewFile(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	at := len(file) - len(otherEdges)
	if linkEdit := parsed.Segment("__LINKEDIT"); linkEdit.Offset+min(linkEdit.Filesz, linkEdit.Memsz) != uint64(len(file)) {
		t.Fatal("the signature is not mapped, so this test would prove nothing")
	}
	copy(file[at:], otherEdges)
	wantRefusal(t, "signed", file, "carries no edges")
}

func TestSlicesMustAgree(t *testing.T) {
	arm64 := func() []byte { return carrier(t, "darwin/arm64") }
	for want, odd := range map[string][]byte{
		"arm64 has the edges sha256:":       overwrite(t, arm64(), "262144,\n", "262145"),
		"arm64 has no edges":                withoutEdges(t, arm64()),
		"arm64 has a vocabulary of its own": overwrite(t, arm64(), `["added"]`, `["ADDED"]`),
		"arm64 has no vocabulary":           overwrite(t, arm64(), "{\n  \"gate_vocabulary\"", " "),
	} {
		amd64 := carrier(t, "darwin/amd64")
		for _, file := range [][]byte{universal(false, amd64, odd), universal(false, odd, amd64)} {
			wantRefusal(t, "universal", file, want)
			if _, err := ReadGate(file); errors.Is(err, ErrNoEdges) {
				t.Errorf("%s: taken for somebody else's program", want)
			}
		}
	}
}

func TestScanBoundsItsWork(t *testing.T) {
	region := bytes.Repeat([]byte(`{"reparse_depth":`), 1<<16)
	if err := scan([][]byte{region}, &search{keys: edgesKeys}); err == nil {
		t.Error("scanned a file of nested fragments to its end")
	}
}

func TestDamagedHeadersNeverChangeTheEdges(t *testing.T) {
	for name, file := range everyFormat(t) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			at, flip := random.IntN(1200), byte(1+random.IntN(255))
			file[at] ^= flip
			if gate, err := ReadGate(file); err == nil && gate.Edges.Fingerprint != carrierFingerprint {
				t.Errorf("%s: flipping %#x at %d gave other edges", name, flip, at)
			}
			file[at] ^= flip
		}
	}
}

// FuzzReadGate overwrites part of a binary. Edges that are found must be a
// document in their own right.
func FuzzReadGate(f *testing.F) {
	formats := everyFormat(f)
	f.Add("ELF x86_64", uint32(32), []byte{0xff, 0xff})
	f.Add("PE amd64", uint32(134), []byte{0xff})
	f.Add("Mach-O arm64", uint32(600000), []byte(otherEdges))
	f.Add("Mach-O arm64+Mach-O amd64", uint32(16), []byte{0xff})
	f.Fuzz(func(t *testing.T, format string, at uint32, patch []byte) {
		file := patch
		if base := formats[format]; base != nil {
			file = slices.Clone(base)
			copy(file[at%uint32(len(file)):], patch)
		}
		gate, err := ReadGate(file)
		if err != nil {
			return
		}
		if again, err := ParseEdges(gate.Edges.Canonical); err != nil || again.Fingerprint != gate.Edges.Fingerprint {
			t.Errorf("the edges do not read back: %v", err)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	for name, unit := range map[string]string{"text": "func f() { return 1 }\n", "braces": "{", "keys": `{"a":`} {
		region := bytes.Repeat([]byte(unit), 40<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(region)))
			for b.Loop() {
				if err := scan([][]byte{region}, &search{keys: edgesKeys}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
