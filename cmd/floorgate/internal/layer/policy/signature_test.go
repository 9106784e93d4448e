package policy_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/policy"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t *testing.T, file string, data []byte) {
	t.Helper()
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func newKey(t *testing.T) (public, private []byte) {
	t.Helper()
	public, private, err := policy.GenerateKey()
	if err != nil {
		t.Fatal(err)
	}
	return public, private
}

func TestKeysAreStandardPEM(t *testing.T) {
	public, private := newKey(t)
	publicBlock, _ := pem.Decode(public)
	privateBlock, _ := pem.Decode(private)
	key := must(x509.ParsePKCS8PrivateKey(privateBlock.Bytes)).(ed25519.PrivateKey)
	if !must(x509.ParsePKIXPublicKey(publicBlock.Bytes)).(ed25519.PublicKey).Equal(key.Public()) {
		t.Error("the two files are not the halves of one key")
	}
}

func TestLoad(t *testing.T) {
	expires := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	edit := func(t *testing.T, file, old, text string) {
		write(t, file, bytes.ReplaceAll(must(os.ReadFile(file)), []byte(old), []byte(text)))
	}
	type source = *policy.Source
	for name, tt := range map[string]struct {
		change func(t *testing.T, src source)
		late   bool
		want   policy.State
	}{
		"as signed":       {want: policy.Signed},
		"at its expiry":   {late: true, want: policy.Stale},
		"no key pinned":   {func(_ *testing.T, s source) { s.Key = "" }, true, policy.Unsigned},
		"no file":         {func(_ *testing.T, s source) { s.File += "x" }, false, policy.Missing},
		"no home":         {func(_ *testing.T, s source) { s.File = "" }, false, policy.Missing},
		"a folder":        {func(_ *testing.T, s source) { s.File = filepath.Dir(s.File) }, false, policy.Malformed},
		"too large":       {func(t *testing.T, s source) { edit(t, s.File, "\n", strings.Repeat("\n", policy.MaxBytes)) }, false, policy.Malformed},
		"edited":          {func(t *testing.T, s source) { edit(t, s.File, "\n", " \n") }, false, policy.Forged},
		"expiry extended": {func(t *testing.T, s source) { edit(t, s.SignatureFile(), "2030-", "2040-") }, true, policy.Forged},
		"empty signature": {func(t *testing.T, s source) { write(t, s.SignatureFile(), nil) }, false, policy.Forged},
		"no key file":     {func(_ *testing.T, s source) { s.Key += "x" }, false, policy.Forged},
		"the private key": {func(_ *testing.T, s source) { s.Key = strings.TrimSuffix(s.Key, ".pub") }, false, policy.Forged},
		"another key":     {func(t *testing.T, s source) { other, _ := newKey(t); write(t, s.Key, other) }, false, policy.Forged},
		"a key with CRLF": {func(t *testing.T, s source) { edit(t, s.Key, "\n", "\r\n") }, false, policy.Signed},
	} {
		t.Run(name, func(t *testing.T) {
			key := filepath.Join(t.TempDir(), "key")
			src := policy.Source{File: key + ".toml", Key: key + ".pub"}
			public, private := newKey(t)
			write(t, key, private)
			write(t, src.Key, public)
			write(t, src.File, []byte("mode = 'observe'\n"))
			if err := policy.Sign(src.File, key, expires); err != nil {
				t.Fatal(err)
			}
			if tt.change != nil {
				tt.change(t, &src)
			}
			now := expires.Add(-time.Second)
			if tt.late {
				now = expires
			}
			got, honoured := policy.Load(src, now), tt.want == policy.Signed || tt.want == policy.Unsigned
			if got.State != tt.want || got.Observe != honoured || (got.Problem == nil) != (honoured || tt.want == policy.Missing) {
				t.Errorf("got %+v, want %s", got, tt.want)
			}
		})
	}
}
