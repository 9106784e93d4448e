package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/rebuild"
	"github.com/floorcheck/floorcheck/verify/signature"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRelease copies the small module to a new folder, with a page that vouches for a repeated digit.
func newRelease(t *testing.T, digit string, targets ...string) release {
	r := release{source: t.TempDir(), out: filepath.Join(t.TempDir(), "dist"), version: "v1.2.3", targets: targets, progress: t.Output()}
	check(t, os.CopyFS(r.source, os.DirFS("testdata/module")))
	real := must(published.Parse(published.Bytes())).Edges.Fingerprint
	page := bytes.ReplaceAll(published.Bytes(), []byte(real), []byte("sha256:"+strings.Repeat(digit, 64)))
	check(t, os.Mkdir(filepath.Join(r.source, "published"), 0o755))
	check(t, os.WriteFile(filepath.Join(r.source, "published", pageName), page, 0o644))
	return r
}

// unpacked returns the files of an output folder, and those in its archives.
func unpacked(t *testing.T, dir string) files {
	all := files{}
	add := func(name string, mode fs.FileMode, r io.Reader) {
		all[name] = must(io.ReadAll(r))
		if program := !strings.Contains(name, "completions") && strings.Contains(name, "/floor") && !strings.HasSuffix(name, ".json"); program != (mode&0o111 != 0) {
			t.Errorf("%s has the mode %v", name, mode)
		}
	}
	for _, entry := range must(os.ReadDir(dir)) {
		content := must(os.ReadFile(filepath.Join(dir, entry.Name())))
		all[entry.Name()] = content
		switch filepath.Ext(entry.Name()) {
		case ".zip":
			for _, f := range must(zip.NewReader(bytes.NewReader(content), int64(len(content)))).File {
				add(f.Name, f.Mode(), must(f.Open()))
			}
		case ".gz":
			archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(content))))
			for header, err := archive.Next(); !errors.Is(err, io.EOF); header, err = archive.Next() {
				add(must(header, err).Name, header.FileInfo().Mode(), archive)
			}
		}
	}
	return all
}

func TestTwoFoldersGiveOneRelease(t *testing.T) {
	first, second := newRelease(t, "a", "linux/amd64", "windows/amd64"), newRelease(t, "a", "windows/amd64", "linux/amd64")
	check(t, first.write(t.Context()))
	check(t, os.MkdirAll(second.out, 0o755))
	check(t, os.WriteFile(filepath.Join(second.out, bundleName), []byte("an earlier release's"), 0o644))
	check(t, second.write(t.Context()))
	all := unpacked(t, first.out)
	if !cmp.Equal(all, unpacked(t, second.out), cmp.Comparer(bytes.Equal)) {
		t.Error("the two releases differ")
	}

	const linux, windows = "floorcheck_v1.2.3_linux_amd64", "floorcheck_v1.2.3_windows_amd64"
	var want string
	for _, name := range []string{
		linux + ".tar.gz", linux + "/floor-claims.json", linux + "/floorcheck", linux + "/floorgate",
		windows + ".zip", windows + "/floor-claims.json", windows + "/floorcheck.exe", windows + "/floorgate.exe",
	} {
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256(all[name]), name)
	}
	if diff := cmp.Diff(want, string(all[checksumsName])); diff != "" {
		t.Errorf("checksums (-want +got):\n%s", diff)
	}
	for name, text := range map[string]string{
		"completions/_floorcheck": "for zsh", "licenses/example.com/dep/LICENSE.txt": "of the dependency", "licenses/go/LICENSE": "The Go Authors",
	} {
		if !bytes.Contains(all[linux+"/"+name], []byte(text)) || !bytes.Contains(all[windows+"/"+name], []byte(text)) {
			t.Errorf("%s does not say %q in both archives", name, text)
		}
	}
	for _, program := range []string{windows + "/floorgate.exe", linux + "/floorcheck"} {
		if r := rebuild.Check(t.Context(), program, all[program], second.source); r.Status != verify.Pass || !strings.Contains(r.Summary, "v1.2.3") {
			t.Errorf("%s does not rebuild: %+v", program, r)
		}
	}
	for _, gate := range []string{linux + "/floorgate", windows + "/floorgate.exe"} {
		if !bytes.Contains(all[linux+"/floorcheck"], fmt.Appendf(nil, "sha256:%x", sha256.Sum256(all[gate]))) {
			t.Errorf("the floorcheck for Linux does not know %s", gate)
		}
	}
}

func TestAFaultyReleaseWritesNothing(t *testing.T) {
	const host = runtime.GOOS + "/" + runtime.GOARCH
	for want, spoil := range map[string]func(*release){
		"the page vouches for sha256:bbb": func(r *release) { r.source = newRelease(t, "b").source },
		"has no licence file":             func(r *release) { check(t, os.Remove(filepath.Join(r.source, "dep/LICENSE.txt"))) },
		"neither dev nor":                 func(r *release) { r.version = "../v1" },
		"not a platform":                  func(r *release) { r.targets = []string{"linux"} },
		"the signing key":                 func(r *release) { r.key = filepath.Join(r.source, "absent.key") },
	} {
		r := newRelease(t, "a", host)
		spoil(&r)
		if err := r.write(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
		if _, err := os.Stat(r.out); err == nil {
			t.Errorf("%s: the output folder was made", want)
		}
	}
}

// jailCosign puts first on PATH a cosign that has no network and none of this process's environment.
func jailCosign(t *testing.T) {
	cosign, err := exec.LookPath("cosign")
	if err != nil {
		t.Skip("cosign is not on PATH")
	}
	jails := []string{"-n", "-rn"}
	usable := slices.IndexFunc(jails, func(flags string) bool { return exec.Command("unshare", flags, "true").Run() == nil })
	if usable < 0 {
		t.Skip("cosign runs only in a network namespace, and unshare cannot make one")
	}
	dir := t.TempDir()
	script := "#!/bin/sh\nexec unshare " + jails[usable] + ` env -i HOME="${0%/*}" COSIGN_PASSWORD= "${0%/*}/real" "$@"` + "\n"
	check(t, os.Symlink(cosign, filepath.Join(dir, "real")))
	check(t, os.WriteFile(filepath.Join(dir, "cosign"), []byte(script), 0o755))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestTheRealCosignSignsARelease(t *testing.T) {
	jailCosign(t)
	keys := filepath.Join(t.TempDir(), "release")
	must(output(exec.CommandContext(t.Context(), "cosign", "generate-key-pair", "--output-key-prefix", keys)))
	r := newRelease(t, "a", runtime.GOOS+"/"+runtime.GOARCH)
	r.key = keys + ".key"
	check(t, r.write(t.Context()))

	all := unpacked(t, r.out)
	verifier := must(signature.NewVerifier(signature.Policy{Key: must(os.ReadFile(keys + ".pub")), IgnoreLog: true}, nil))
	if _, err := verifier.Verify(all[checksumsName], all[bundleName]); err != nil {
		t.Errorf("cosign's bundle does not verify: %v", err)
	}
	if _, err := verifier.Verify(append(all[checksumsName], '\n'), all[bundleName]); err == nil {
		t.Error("cosign's bundle verifies other checksums")
	}
	gate := all["floorcheck_v1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH+"/floorgate"]
	if signer, err := verifier.Verify(gate, all[attestationsName]); err != nil || !strings.Contains(signer.Statement, "PASSED") {
		t.Errorf("the gate is not attested: %+v, %v", signer, err)
	}
	t.Setenv("GATE_FAILS", "1")
	if err := r.write(t.Context()); err == nil || !strings.Contains(err.Error(), "did not pass its check") {
		t.Errorf("a gate that fails its check was released: %v", err)
	}
}
