package gateconfig

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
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

func readFile(file string, limit int) ([]byte, error) {
	data, err := os.ReadFile(file)
	if len(data) > limit {
		return nil, errors.New("too large")
	}
	return data, err
}

func newKey(t *testing.T) (public, private []byte) {
	t.Helper()
	public, private, err := GenerateKey()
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
	type source = *Source
	for name, tt := range map[string]struct {
		change func(t *testing.T, src source)
		late   bool
		want   State
	}{
		"as signed":       {want: Signed},
		"at its expiry":   {late: true, want: Stale},
		"no key pinned":   {func(_ *testing.T, s source) { s.Key = "" }, true, Unsigned},
		"no file":         {func(_ *testing.T, s source) { s.File += "x" }, false, Missing},
		"no home":         {func(_ *testing.T, s source) { s.File = "" }, false, Missing},
		"a folder":        {func(_ *testing.T, s source) { s.File = filepath.Dir(s.File) }, false, Malformed},
		"too large":       {func(t *testing.T, s source) { edit(t, s.File, "\n", strings.Repeat("\n", maxPolicyBytes)) }, false, Malformed},
		"edited":          {func(t *testing.T, s source) { edit(t, s.File, "\n", " \n") }, false, Forged},
		"expiry extended": {func(t *testing.T, s source) { edit(t, s.SignatureFile(), "2030-", "2040-") }, true, Forged},
		"empty signature": {func(t *testing.T, s source) { write(t, s.SignatureFile(), nil) }, false, Forged},
		"no key file":     {func(_ *testing.T, s source) { s.Key += "x" }, false, Forged},
		"the private key": {func(_ *testing.T, s source) { s.Key = strings.TrimSuffix(s.Key, ".pub") }, false, Forged},
		"another key":     {func(t *testing.T, s source) { other, _ := newKey(t); write(t, s.Key, other) }, false, Forged},
		"a key with CRLF": {func(t *testing.T, s source) { edit(t, s.Key, "\n", "\r\n") }, false, Signed},
	} {
		t.Run(name, func(t *testing.T) {
			key := filepath.Join(t.TempDir(), "key")
			src := Source{File: key + ".toml", Key: key + ".pub"}
			public, private := newKey(t)
			write(t, key, private)
			write(t, src.Key, public)
			write(t, src.File, []byte("mode = 'observe'\n"))
			write(t, src.SignatureFile(), must(Sign(readFile, src.File, key, expires)))
			if tt.change != nil {
				tt.change(t, &src)
			}
			now := expires.Add(-time.Second)
			if tt.late {
				now = expires
			}
			got, honoured := Load(readFile, src, now), tt.want == Signed || tt.want == Unsigned
			if got.State != tt.want || got.Observe != honoured || (got.Problem == nil) != honoured {
				t.Errorf("got %+v, want %s", got, tt.want)
			}
		})
	}
}
