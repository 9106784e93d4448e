package main

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/binary"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
)

const (
	keylessData     = "../../verify/signature/testdata/"
	releaseIdentity = "https://github.com/floorcheck/floorcheck/.github/workflows/release.yml@refs/tags/v1.0.0"
	actionsIssuer   = "https://token.actions.githubusercontent.com"
)

// A signedFolder is a scratch folder whose files are signed with one new key.
type signedFolder struct {
	t   testing.TB
	dir string
	key *ecdsa.PrivateKey
}

func newSignedFolder(t testing.TB) signedFolder {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	f := signedFolder{t, t.TempDir(), key}
	f.ok(err)
	der, err := x509.MarshalPKIXPublicKey(key.Public())
	f.ok(err)
	f.put("key.pub", pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
	return f
}

func (f signedFolder) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f signedFolder) path(name string) string { return filepath.Join(f.dir, name) }

func (f signedFolder) read(path string) []byte {
	content, err := os.ReadFile(path)
	f.ok(err)
	return content
}

func (f signedFolder) put(name string, content []byte) string {
	f.ok(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.ok(os.WriteFile(f.path(name), content, 0o755))
	return f.path(name)
}

// sign writes a file and its bundle.
func (f signedFolder) sign(name string, content []byte) string {
	type object = map[string]any
	sum := sha256.Sum256(content)
	sig, err := ecdsa.SignASN1(rand.Reader, f.key, sum[:])
	f.ok(err)
	bundle, err := json.MarshalIndent(object{
		"mediaType":            "application/vnd.dev.sigstore.bundle.v0.3+json",
		"verificationMaterial": object{"publicKey": object{"hint": "key"}},
		"messageSignature":     object{"signature": sig, "messageDigest": object{"algorithm": "SHA2_256", "digest": sum[:]}},
	}, "", " ")
	f.ok(err)
	f.put(name+".sigstore.json", bundle)
	return f.put(name, content)
}

// release writes files and signed checksums for them.
func (f signedFolder) release(files map[string][]byte) {
	var list []byte
	for name, content := range files {
		f.put(name, content)
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(content), name)
	}
	f.sign("checksums.txt", list)
}

// trusting appends the flags that accept this folder's key.
func (f signedFolder) trusting(args ...string) []string {
	return append(args, "--key", f.path("key.pub"), "--insecure-ignore-tlog")
}

func wantVerdict(t testing.TB, code int, text string, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := run(t.Context(), args, strings.NewReader(""), &out, &out); got != code || !strings.Contains(out.String(), text) {
		t.Errorf("floorcheck %q: want exit code %d and %q, got %d:\n%s", args, code, text, got, &out)
	}
	return out.String()
}

func TestVerifyWithAKey(t *testing.T) {
	f, stranger := newSignedFolder(t), newSignedFolder(t)
	gate := f.sign("gate", []byte("a gate"))
	bundle := f.read(gate + ".sigstore.json")

	wantVerdict(t, 0, "with the transparency log not checked", f.trusting("verify", gate)...)
	wantVerdict(t, 0, `"id": "sigstore.log"`, f.trusting("verify", gate, "--format", "json")...)
	wantVerdict(t, 0, "signed by the key", f.trusting("verify", f.put("copy", []byte("a gate")), "--bundle", gate+".sigstore.json")...)
	wantVerdict(t, 1, "not signed by the key", stranger.trusting("verify", gate)...)
	wantVerdict(t, 1, "for other bytes", f.trusting("verify", f.put("other", []byte("a gatE")), "--bundle", gate+".sigstore.json")...)
	wantVerdict(t, 1, "not a valid Sigstore bundle", f.trusting("verify", gate, "--bundle", f.put("half", bundle[:len(bundle)/2]))...)
	wantVerdict(t, 1, "add --insecure-ignore-tlog", "verify", gate, "--key", f.path("key.pub"), "--trusted-root", keylessData+"trusted_root.json")
	wantVerdict(t, 1, "not a Mach-O", f.trusting("verify", gate, "--team-id", "ABCDE12345")...)
	wantVerdict(t, 2, "no Sigstore bundle was found", f.trusting("verify", f.path("other"))...)
	wantVerdict(t, 2, "cannot be read", f.trusting("verify", gate, "--bundle", f.path("absent"))...)
	wantVerdict(t, 2, "larger than the limit", f.trusting("verify", gate, "--bundle", f.put("huge", make([]byte, 16<<20+1)))...)
	wantVerdict(t, 2, "absent", f.trusting("verify", f.path("absent"))...)
}

func TestVerifyKeyless(t *testing.T) {
	verify := func(flags ...string) []string {
		return append([]string{"verify", keylessData + "gate", "--trusted-root", keylessData + "trusted_root.json"}, flags...)
	}
	const identity, issuer = "--certificate-identity", "--certificate-oidc-issuer"
	out := wantVerdict(t, 0, "signed by "+releaseIdentity, verify(identity, releaseIdentity, issuer, actionsIssuer)...)
	if strings.Contains(out, "not checked") {
		t.Errorf("a logged signature is reported with a gap:\n%s", out)
	}
	wantVerdict(t, 0, releaseIdentity, verify(identity+"-regexp", `^https://github\.com/floorcheck/`, issuer+"-regexp", `^https://token\.`)...)
	wantVerdict(t, 1, "expected SAN", verify(identity, releaseIdentity+"-rc.1", issuer, actionsIssuer)...)
	wantVerdict(t, 1, "expected issuer", verify(identity, releaseIdentity, issuer, "https://issuer.invalid")...)
	wantVerdict(t, 1, "asks for a key", newSignedFolder(t).trusting(verify()...)...)
}

func TestAnIncompletePolicyIsAnError(t *testing.T) {
	f := newSignedFolder(t)
	gate, empty := f.sign("gate", nil), f.put("empty", nil)
	for want, flags := range map[string][]string{
		"name the signer":               nil,
		"names no signer":               {"--insecure-ignore-tlog"},
		"needs either --key":            {"--team-id", "ABCDE12345", "--bundle", gate + ".sigstore.json"},
		"no OIDC issuer":                {"--certificate-identity", releaseIdentity},
		"no certificate identity":       {"--certificate-oidc-issuer", actionsIssuer},
		"exclude each other":            f.trusting("--certificate-identity", releaseIdentity),
		"needs --team-id":               {"--identifier", "gate"},
		"not a Team ID":                 {"--team-id", "abc"},
		"cannot be empty":               {"--team-id", ""},
		"takes one value":               {"--team-id", "ABCDE12345", "--team-id", "ZZZZZ99999"},
		"the path is empty":             {"--key", ""},
		"not in PEM form":               {"--key", empty, "--insecure-ignore-tlog"},
		"not a valid trusted_root.json": f.trusting("--trusted-root", empty),
	} {
		wantVerdict(t, 2, want, append([]string{"verify", gate}, flags...)...)
	}
}

func TestVerifyThroughChecksums(t *testing.T) {
	f, older := newSignedFolder(t), newSignedFolder(t)
	f.release(map[string][]byte{"v2.tar.gz": []byte("archive"), "v2/gate": []byte("gate 2")})
	list, gate := f.path("checksums.txt"), f.path("v2/gate")
	elsewhere := older.put("renamed", []byte("gate 2"))

	wantVerdict(t, 0, "signed by the key", f.trusting("verify", list)...)
	wantVerdict(t, 0, "released as v2.tar.gz", f.trusting("verify", f.path("v2.tar.gz"))...)
	wantVerdict(t, 0, "released as v2/gate", f.trusting("verify", gate)...)
	wantVerdict(t, 0, "released as v2/gate", f.trusting("verify", elsewhere, "--checksums", list)...)
	if link := older.path("link"); os.Symlink(gate, link) == nil {
		wantVerdict(t, 0, "released as v2/gate", f.trusting("verify", link)...)
	}
	wantVerdict(t, 1, "name the list with --checksums", f.trusting("verify", gate, "--bundle", list+".sigstore.json")...)
	wantVerdict(t, 1, "not signed by the key", older.trusting("verify", gate)...)
	wantVerdict(t, 2, "line 1 is not a SHA-256", f.trusting("verify", gate, "--checksums", f.sign("notes", []byte("prose")))...)

	f.put("v2/gate", []byte("changed"))
	wantVerdict(t, 1, "not in the signed release", f.trusting("verify", gate)...)
	f.put("checksums.txt", fmt.Appendf(f.read(list), "%x  v2/gate\n", sha256.Sum256([]byte("changed"))))
	wantVerdict(t, 1, "for other bytes", f.trusting("verify", gate)...)
}

func TestTrustFilesAsEditorsSaveThem(t *testing.T) {
	for name, save := range map[string]func([]byte) []byte{
		"BOM":  func(b []byte) []byte { return append([]byte("\uFEFF"), b...) },
		"CRLF": func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r\n")) },
		"CR":   func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r")) },
		"UTF-16": func(b []byte) []byte {
			wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+string(b))))
			return wide
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newSignedFolder(t)
			gate := f.put("gate", []byte("a gate"))
			f.sign("checksums.txt", save(fmt.Appendf(nil, "%X *gate\n", sha256.Sum256([]byte("a gate")))))
			for _, file := range []string{"key.pub", "checksums.txt.sigstore.json"} {
				f.put(file, save(f.read(f.path(file))))
			}
			root := f.put("root.json", save(f.read(keylessData+"trusted_root.json")))
			wantVerdict(t, 0, "released as gate", f.trusting("verify", gate, "--trusted-root", root)...)
		})
	}
}

func TestTheRootIsFetchedOnlyWhenNeeded(t *testing.T) {
	f := newSignedFolder(t)
	keyless := []string{"--certificate-identity", releaseIdentity, "--certificate-oidc-issuer", actionsIssuer}
	for _, c := range []struct {
		name, file string
		flags      []string
		offline    bool
		fetches    int
		mayRun     bool
	}{
		{"keyless", keylessData + "gate", keyless, false, 1, true},
		{"offline", keylessData + "gate", keyless, true, 1, false},
		{"own root", keylessData + "gate", slices.Concat(keyless, []string{"--trusted-root", keylessData + "trusted_root.json"}), true, 0, true},
		{"key without a log", f.sign("gate", nil), f.trusting(), true, 0, true},
		{"no bundle", f.put("bare", nil), keyless, false, 0, false},
	} {
		cmd, fetches := new(cobra.Command), 0
		flags := addTrustFlags(cmd)
		flags.FetchRoot = func(context.Context) ([]byte, error) {
			if fetches++; c.offline {
				return nil, errors.New("offline")
			}
			return f.read(keylessData + "trusted_root.json"), nil
		}
		f.ok(cmd.ParseFlags(c.flags))
		trust, _, err := flags.load()
		f.ok(err)
		for range 2 {
			result, _ := trust.Check(t.Context(), origin.File{Path: c.file, Bytes: f.read(c.file)}, nil)
			if origin.MayRun(result) != c.mayRun || fetches != c.fetches {
				t.Errorf("%s: got %d fetches and %+v", c.name, fetches, result)
			}
			if c.name == "offline" && !strings.Contains(result.Findings[0].Fix, "--trusted-root") {
				t.Errorf("no way to work offline is named: %+v", result)
			}
		}
	}
}

func BenchmarkVerifyCommand40MB(b *testing.B) {
	f := newSignedFolder(b)
	args := f.trusting("verify", f.sign("gate", bytes.Repeat([]byte("0123456789"), 4_000_000)))
	b.SetBytes(40_000_000)
	for b.Loop() {
		wantVerdict(b, 0, "PASS", args...)
	}
}
