package pack

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

func packOf(t testing.TB, host string, contents []byte) []byte {
	p := &Pack{Header: Header{Time: time.Unix(1, 0), Machine: Machine{Host: host}}, Entries: map[string]*disk.Entry{
		"/":     {Info: fileInfo{mode: fs.ModeDir | 0o755}, Opened: true, Names: []string{"gate", "link"}},
		"/gate": {Info: fileInfo{file{Size: int64(len(contents))}, 0o755}, Opened: true, Contents: contents},
		"/link": {Info: fileInfo{mode: fs.ModeSymlink}, Target: "../../gate"},
	}}
	raw, err := p.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestACachedGateStandsInOnlyForItself(t *testing.T) {
	gate := make([]byte, largeFile)
	_, _ = rand.NewChaCha8([32]byte{}).Read(gate) // it never fails
	other := append(bytes.Clone(gate[:len(gate)-1]), gate[len(gate)-1]+1)
	var cache Cache
	for i, want := range [][]byte{gate, gate, other, gate} {
		p, err := Parse(packOf(t, string(rune('a'+i)), want), &cache)
		if err != nil {
			t.Fatal(err)
		}
		if got, _, err := disk.Replay(p.Entries, p.Scope).Read("/link", MaxSize); err != nil || !bytes.Equal(got, want) {
			t.Errorf("pack %d gives other bytes: %v", i, err)
		}
	}
	if len(cache.members) != 2 {
		t.Errorf("%d members were decompressed, want 2", len(cache.members))
	}
}

func TestNoChangedByteGivesOtherContents(t *testing.T) {
	sound := packOf(t, "a", []byte("gate"))
	for i := range sound {
		changed := bytes.Clone(sound)
		changed[i] ^= 0x10
		// Only the gzip header, which says nothing, may change unnoticed.
		if p, err := Parse(changed, &Cache{}); err == nil && (string(p.Entries["/gate"].Contents) != "gate" || p.Machine.Host != "a") {
			t.Errorf("byte %d: %+v", i, p)
		}
		if _, err := Parse(sound[:i], &Cache{}); err == nil {
			t.Errorf("a pack that ends after %d bytes is accepted", i)
		}
	}
}
