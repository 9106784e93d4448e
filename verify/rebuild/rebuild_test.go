package rebuild

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/verify"
)

const tiny = "testdata/tiny"

// byHand builds as the documentation tells people to, without going through Recipe.
func byHand(t testing.TB, source, platform string, flags ...string) []byte {
	t.Helper()
	goos, goarch, _ := strings.Cut(platform, "/")
	out := filepath.Join(t.TempDir(), "program")
	cmd := exec.CommandContext(t.Context(), "go", append(append([]string{"build", "-trimpath", "-buildvcs=false", "-o", out}, flags...), "./cmd/tiny")...)
	cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=-buildvcs=false", "GOOS="+goos, "GOARCH="+goarch)
	if text, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	program, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

const host = runtime.GOOS + "/" + runtime.GOARCH

func stamp(version string) string { return "-ldflags=-s -w -X main.version=" + version }

// elsewhere copies the module to another folder, and adds text to its program.
func elsewhere(t *testing.T, extra string) string {
	dir := filepath.Join(t.TempDir(), "another folder")
	if err := os.CopyFS(dir, os.DirFS(tiny)); err != nil {
		t.Fatal(err)
	}
	if extra != "" {
		if err := os.WriteFile(filepath.Join(dir, "cmd/tiny/extra.go"), []byte("package main\n"+extra), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestABuildFromAnotherFolderIsReproduced(t *testing.T) {
	for platform, version := range map[string]string{
		"linux/amd64": "dev", "linux/arm64": "1.0", "darwin/amd64": "v0.1.0-3-gabc1234", "darwin/arm64": "v1.2.3", "windows/amd64": "v2.0.0-rc.1+build",
	} {
		t.Run(platform, func(t *testing.T) {
			if testing.Short() && platform != host {
				t.Skip("cross-compiles the runtime")
			}
			program := byHand(t, elsewhere(t, ""), platform, stamp(version))
			if diff := cmp.Diff([]string{version}, linkedValues(program, validVersion)); diff != "" {
				t.Errorf("versions (-want +got):\n%s", diff)
			}
			wantResult(t, Check(t.Context(), "tiny", program, tiny), verify.Pass, version+" for "+platform)
		})
	}
}

func TestTheCallersSettingsDoNotMatter(t *testing.T) {
	program := byHand(t, tiny, host, stamp("dev"))
	for name, value := range map[string]string{"GOFLAGS": "-tags=extra", "CGO_ENABLED": "1", "GOOS": "plan9", "GOAMD64": "v3"} {
		t.Setenv(name, value)
	}
	wantResult(t, Check(t.Context(), "tiny", program, tiny), verify.Pass, "gives these bytes")
}

func TestNothingElsePasses(t *testing.T) {
	good := byHand(t, tiny, host, stamp("v1.2.3"))
	edited := func(from, to string) []byte { return bytes.ReplaceAll(good, []byte(from), []byte(to)) }
	release := runtime.Version()
	older := "go1.11" + release[len("go1.11"):]
	for _, c := range []struct {
		name, source string
		program      []byte
		status       verify.Status
		want         string
	}{
		{"other source", elsewhere(t, "func init() { println() }"), good, verify.Fail, "the source differs"},
		{"patched binary", tiny, edited("v9.9.9", "v6.6.6"), verify.Fail, "changed after its build"},
		{"patched version", tiny, edited("v1.2.3", "v1.2.4"), verify.Fail, "other bytes as ./cmd/tiny v1.2.4"},
		{"appended byte", tiny, append(bytes.Clone(good), 0), verify.Fail, "other bytes"},
		{"other flags", tiny, byHand(t, tiny, host, stamp("dev"), "-tags=extra"), verify.Fail, `-tags is "extra" in the binary`},
		{"other toolchain", tiny, edited(release, older), verify.NotChecked, "toolchain mismatch: the binary was built with " + older},
		{"the way to that toolchain", tiny, edited(release, older), verify.NotChecked, "GOTOOLCHAIN=" + older},
		{"a toolchain that is no release", tiny, edited(release, "go1;x "+release[len("go1;x "):]), verify.NotChecked, "not a published Go release"},
		{"a way out of the module", tiny, edited("tiny/cmd/tiny", "tiny/../../ab"), verify.NotChecked, "not a package inside the module"},
		{"broken source", elsewhere(t, "func"), good, verify.NotChecked, "does not build"},
		{"no module", t.TempDir(), good, verify.NotChecked, "not a Go module"},
		{"not Go", tiny, []byte("#!/bin/sh\n"), verify.NotChecked, "no Go build information"},
	} {
		t.Run(c.name, func(t *testing.T) { wantResult(t, Check(t.Context(), "tiny", c.program, c.source), c.status, c.want) })
	}
	t.Setenv("PATH", t.TempDir())
	wantResult(t, Check(t.Context(), "tiny", good, tiny), verify.NotChecked, "go command does not run")
}

func TestARecipeCarriesNoFlags(t *testing.T) {
	for _, r := range []Recipe{
		{"-x", "linux", "amd64", "dev", ""},
		{"./...", "linux", "amd64", "dev", ""},
		{".", "linux", "amd64 -x", "dev", ""},
		{".", "linux", "amd64", "1 -v", ""},
		{".", "linux", "amd64", "", ""},
		{".", "linux", "amd64", "dev", "sha256:0 -v"},
	} {
		if r.validate() == nil {
			t.Errorf("accepted %q", r)
		}
	}
}

func wantResult(t *testing.T, r verify.Result, status verify.Status, text string) {
	t.Helper()
	if r.Status != status || r.Incomplete != (status == verify.NotChecked) || !strings.Contains(r.Summary+r.Findings[0].Detail+r.Findings[0].Fix, text) {
		t.Errorf("got %+v, want %q saying %q", r, status, text)
	}
}

// FuzzVersions holds that whatever a binary says, the guesses are few and safe to put on a command line.
func FuzzVersions(f *testing.F) {
	program := byHand(f, tiny, "linux/amd64", stamp("v1.2.3"))
	f.Add(uint(0), program[:64])
	f.Add(uint(bytes.Index(program, []byte("v1.2.3"))), []byte("1 -v x"))
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		mutant := bytes.Clone(program)
		copy(mutant[at%uint(len(mutant)):], patch)
		got := linkedValues(mutant, validVersion)
		if len(got) > maxGuesses || strings.ContainsAny(strings.Join(got, ""), " \t\n'\"=/\x00") {
			t.Errorf("guessed %q", got)
		}
	})
}
