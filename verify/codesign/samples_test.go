package codesign

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func sample(t testing.TB, name string) []byte {
	file, err := os.ReadFile("../../.cache/samples/" + name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the real sample %s is absent: run .ci/samples", name)
	}
	return must(file, err)
}

func TestRealDeveloperIDSamples(t *testing.T) {
	for _, c := range []struct {
		name, team string
		want       []string
	}{
		// This certificate expired in January 2025, so only the timestamp keeps it valid.
		{"term-size", "HX7739G8FX", []string{"x86_64 2020-01-30"}},
		{"sentry-cli", "97JCY7859U", []string{"x86_64 2025-11-12", "arm64 2025-11-12"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := sample(t, c.name)
			verified, err := Verify(file, Policy{TeamID: c.team})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, s := range verified {
				got = append(got, s.Arch+" "+s.Timestamp.Format(time.DateOnly))
				_, err = Verify(flipped(file, bytes.Index(file, s.Signed[:4096])+len(s.Signed)/2), Policy{TeamID: c.team})
				wantError(t, err, s.Arch+": the code was changed")
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("slices (-want +got):\n%s", diff)
			}
			_, err = Verify(file, policy)
			wantError(t, err, "not "+team)
		})
	}
}

// Go's linker is a second, independent writer of the format.
func TestGoLinkerSignsAdHoc(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte("package main\nfunc main() {}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-o", "program", "main.go")
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOOS=darwin", "GOARCH=arm64")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	file := must(os.ReadFile(filepath.Join(dir, "program")))
	if _, err := Verify(file, policy); !errors.Is(err, ErrAdHoc) {
		t.Errorf("got %v, want ErrAdHoc", err)
	}
	_, err := Verify(flipped(file, len(file)/2), policy)
	wantError(t, err, "changed after signing")
}

func BenchmarkVerifyRealUniversal(b *testing.B) {
	file := sample(b, "sentry-cli")
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		must(Verify(file, Policy{TeamID: "97JCY7859U"}))
	}
}
