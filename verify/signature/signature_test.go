package signature

import (
	"bytes"
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	identity = "https://github.com/floorcheck/floorcheck/.github/workflows/release.yml@refs/tags/v1.0.0"
	issuer   = "https://token.actions.githubusercontent.com"
)

var (
	artifact = []byte("a gate\n")
	past     = time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)
	keyless  = Policy{Identity: identity, Issuer: issuer}
	update   = flag.Bool("update", false, "sign the files in testdata again")
)

func TestAccepts(t *testing.T) {
	a, key := newAuthority(past), newKey()
	fresh := newAuthority(time.Now())
	fingerprint := fmt.Sprintf("sha256:%x", key.id())
	lax := Policy{Identity: identity, Issuer: issuer, IgnoreLog: true}
	for _, c := range []struct {
		name         string
		policy       Policy
		root, bundle []byte
		want         Signer
	}{
		{"keyless", keyless, a.trustedRoot(), a.signKeyless(artifact, identity, issuer, true),
			Signer{Identity: identity, Issuer: issuer, Logged: true, Time: past}},
		{"regexps", Policy{IdentityRegexp: `^https://github\.com/floorcheck/`, IssuerRegexp: `githubusercontent\.com$`},
			a.trustedRoot(), a.signKeyless(artifact, identity, issuer, true),
			Signer{Identity: identity, Issuer: issuer, Logged: true, Time: past}},
		{"waiving the log loses no logged bundle", lax, a.trustedRoot(), a.signKeyless(artifact, identity, issuer, true),
			Signer{Identity: identity, Issuer: issuer, Time: past}},
		{"unlogged certificate that is still valid", lax, fresh.trustedRoot(), fresh.signKeyless(artifact, identity, issuer, false),
			Signer{Identity: identity, Issuer: issuer}},
		{"logged key", Policy{Key: key.pem()}, a.trustedRoot(), a.signWithKey(artifact, key, true),
			Signer{Key: fingerprint, Logged: true, Time: past}},
		{"key without a log or a root", Policy{Key: key.pem(), IgnoreLog: true}, nil, a.signWithKey(artifact, key, false),
			Signer{Key: fingerprint}},
		{"the key hint is not believed", Policy{Key: key.pem(), IgnoreLog: true}, nil,
			replaceBytes(a.signWithKey(artifact, key, false), key.id(), newKey().id()), Signer{Key: fingerprint}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := must(NewVerifier(c.policy, c.root)).Verify(artifact, c.bundle)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("signer (-want +got):\n%s", diff)
			}
		})
	}
}

func replaceBytes(bundle, from, to []byte) []byte {
	b64 := base64.StdEncoding.AppendEncode
	return bytes.ReplaceAll(bundle, b64(nil, from), b64(nil, to))
}

func TestRejects(t *testing.T) {
	a, key, other := newAuthority(past), newKey(), []byte("another gate\n")
	good, keyed := a.signKeyless(artifact, identity, issuer, true), a.signWithKey(artifact, key, false)
	offline := Policy{Key: key.pem(), IgnoreLog: true}
	otherCA, otherCT, otherLog := *newAuthority(past), *a, *a
	otherCA.log, otherCT.ct, otherLog.log = a.log, newKey(), newKey()
	for _, c := range []struct {
		name   string
		policy Policy
		bundle []byte
		want   string
	}{
		{"wrong key", Policy{Key: newKey().pem(), IgnoreLog: true}, keyed, "not signed by the key"},
		{"wrong logged key", Policy{Key: newKey().pem()}, a.signWithKey(artifact, key, true), "does not match"},
		{"wrong identity", Policy{Identity: identity + "1", Issuer: issuer}, good, "expected SAN"},
		{"an identity is no prefix", Policy{Identity: identity[:30], Issuer: issuer}, good, "expected SAN"},
		{"an identity is no pattern", Policy{Identity: ".*", Issuer: issuer}, good, "expected SAN"},
		{"wrong identity pattern", Policy{IdentityRegexp: "^floorcheck", Issuer: issuer}, good, "expected SAN"},
		{"wrong issuer", Policy{Identity: identity, Issuer: "https://issuer.invalid"}, good, "expected issuer"},
		{"wrong issuer pattern", Policy{Identity: identity, IssuerRegexp: "invalid$"}, good, "expected issuer"},
		{"wrong file", keyless, a.signKeyless(other, identity, issuer, true), "for other bytes"},
		{"wrong file under an edited digest", offline,
			replaceBytes(a.signWithKey(other, key, false), digest(other), digest(artifact)), "not signed by the key"},
		{"truncated", keyless, good[:len(good)/2], "not a valid Sigstore bundle"},
		{"empty", keyless, nil, "is empty"},
		{"oversized", keyless, make([]byte, MaxInput+1), "larger than"},
		{"old format", offline, []byte(`{"base64Signature":"AA=="}`), "old format"},
		{"key where an identity is wanted", keyless, a.signWithKey(artifact, key, true), "signed with a key"},
		{"certificate where a key is wanted", offline, good, "signed with a certificate"},
		{"key not logged", Policy{Key: key.pem()}, keyed, ErrNotLogged.Error()},
		{"certificate not logged", keyless, a.signKeyless(artifact, identity, issuer, false), ErrNotLogged.Error()},
		{"expired certificate with no witness", Policy{Identity: identity, Issuer: issuer, IgnoreLog: true},
			a.signKeyless(artifact, identity, issuer, false), "leaf certificate"},
		{"another authority", keyless, otherCA.signKeyless(artifact, identity, issuer, true), "leaf certificate"},
		{"another certificate log", keyless, otherCT.signKeyless(artifact, identity, issuer, true), "signed certificate timestamp"},
		{"another signature log", keyless, otherLog.signKeyless(artifact, identity, issuer, true), "log inclusion"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := must(NewVerifier(c.policy, a.trustedRoot())).Verify(artifact, c.bundle)
			wantError(t, err, c.want)
			if got != (Signer{}) {
				t.Errorf("a rejected bundle names a signer: %+v", got)
			}
		})
	}
}

func TestUnusablePolicies(t *testing.T) {
	root, key := newAuthority(past).trustedRoot(), newKey().pem()
	for _, c := range []struct {
		policy Policy
		root   []byte
		want   string
	}{
		{Policy{}, root, "names no signer"},
		{Policy{IgnoreLog: true}, root, "names no signer"},
		{Policy{Identity: identity}, root, "no OIDC issuer"},
		{Policy{IssuerRegexp: "."}, root, "no certificate identity"},
		{Policy{Identity: identity, IdentityRegexp: ".", Issuer: issuer}, root, "both exactly and"},
		{Policy{IdentityRegexp: "(", Issuer: issuer}, root, "missing closing )"},
		{Policy{Key: key, Issuer: issuer}, root, "exclude each other"},
		{Policy{Key: []byte{}}, root, "not in PEM form"},
		{Policy{Key: bytes.Repeat(key, 2)}, root, "more than one"},
		{Policy{Key: bytes.ReplaceAll(key, []byte("PUBLIC"), []byte("PRIVATE"))}, root, "is a private key"},
		{Policy{Key: key}, nil, "needs a trusted root"},
		{keyless, nil, "needs a trusted root"},
		{keyless, []byte("{}"), "not a valid trusted_root.json"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := NewVerifier(c.policy, c.root)
			wantError(t, err, c.want)
		})
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one that says %q", err, want)
	}
}

// TestStoredBundle holds the files that the example and the command's tests read.
func TestStoredBundle(t *testing.T) {
	if *update {
		a := newAuthority(past)
		for name, content := range map[string][]byte{
			"gate": artifact, "trusted_root.json": a.trustedRoot(), "gate.sigstore.json": a.signKeyless(artifact, identity, issuer, true),
		} {
			if err := os.WriteFile("testdata/"+name, content, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	if _, err := must(NewVerifier(keyless, stored("trusted_root.json"))).Verify(stored("gate"), stored("gate.sigstore.json")); err != nil {
		t.Error(err)
	}
}

func stored(name string) []byte { return must(os.ReadFile("testdata/" + name)) }

// FuzzVerify holds that no edit of a bundle makes it sign other bytes or name another signer.
func FuzzVerify(f *testing.F) {
	v := must(NewVerifier(keyless, stored("trusted_root.json")))
	f.Add(artifact, stored("gate.sigstore.json"))
	f.Add([]byte("other"), replaceBytes(stored("gate.sigstore.json"), digest(artifact), digest([]byte("other"))))
	f.Fuzz(func(t *testing.T, file, bundle []byte) {
		got, err := v.Verify(file, bundle)
		if err == nil && (!bytes.Equal(file, artifact) || got != Signer{Identity: identity, Issuer: issuer, Logged: true, Time: past}) {
			t.Errorf("accepted %q as signed by %+v", file, got)
		}
	})
}

func BenchmarkVerify40MB(b *testing.B) {
	a, file := newAuthority(past), bytes.Repeat([]byte("0123456789"), 4_000_000)
	root, bundle := a.trustedRoot(), a.signKeyless(file, identity, issuer, true)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		must(must(NewVerifier(keyless, root)).Verify(file, bundle))
	}
}
