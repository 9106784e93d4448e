package signature

import (
	"bytes"
	"context"
	"crypto"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/sigstore/sigstore-go/pkg/tuf"
	sigs "github.com/sigstore/sigstore/pkg/signature"
	"github.com/theupdateframework/go-tuf/v2/metadata"
)

// mirror serves a TUF repository on loopback that vouches for one trusted root and hands out another.
func mirror(t *testing.T, vouched, served []byte) (*httptest.Server, func() *tuf.Options) {
	key, expires := newKey(), time.Now().AddDate(0, 0, 7).UTC()
	signer := must(sigs.LoadSigner(key.PrivateKey, crypto.SHA256))
	root, targets := metadata.Root(expires), metadata.Targets(expires)
	snapshot, timestamp := metadata.Snapshot(expires), metadata.Timestamp(expires)
	for _, role := range metadata.TOP_LEVEL_ROLE_NAMES {
		if err := root.Signed.AddKey(must(metadata.KeyFromPublicKey(key.Public())), role); err != nil {
			t.Fatal(err)
		}
	}
	targets.Signed.Targets["trusted_root.json"] = must(metadata.TargetFile().FromBytes("trusted_root.json", vouched))
	must(root.Sign(signer))
	must(targets.Sign(signer))
	must(snapshot.Sign(signer))
	must(timestamp.Sign(signer))
	files := map[string][]byte{
		"/timestamp.json":  must(timestamp.ToBytes(false)),
		"/1.snapshot.json": must(snapshot.ToBytes(false)),
		"/1.targets.json":  must(targets.ToBytes(false)),
		fmt.Sprintf("/targets/%x.trusted_root.json", digest(vouched)): served,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if content, ok := files[r.URL.Path]; ok {
			_, _ = w.Write(content)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	cache := t.TempDir()
	return server, func() *tuf.Options {
		return &tuf.Options{Root: must(root.ToBytes(false)), CachePath: cache, RepositoryBaseURL: server.URL}
	}
}

func TestFetchedRootIsCached(t *testing.T) {
	want := stored("trusted_root.json")
	server, options := mirror(t, want, want)
	for _, state := range []string{"up", "down"} {
		if got, err := fetchRoot(t.Context(), options()); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("with the mirror %s: got %d bytes and error %v", state, len(got), err)
		}
		server.Close()
	}
}

func TestFetchRefusesASwappedRoot(t *testing.T) {
	_, options := mirror(t, []byte("the real root"), []byte("a forged root"))
	_, err := fetchRoot(t.Context(), options())
	wantError(t, err, "hash")
}

func TestFetchOffline(t *testing.T) {
	server, options := mirror(t, artifact, artifact)
	server.Close()
	_, err := fetchRoot(t.Context(), options())
	wantError(t, err, "is this machine offline?")
}

func TestFetchGivesUpOnASilentMirror(t *testing.T) {
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	_, options := mirror(t, artifact, artifact)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := fetchRoot(ctx, options().WithRepositoryBaseURL(silent.URL))
	wantError(t, err, "deadline exceeded")
}
