package pack

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"sync"
)

// A gzip file may be several members in a row. A pack gives each large file a member of its own, so a gate that a
// fleet shares has the same compressed bytes in every pack, and is decompressed once.

const (
	largeFile  = 1 << 20
	maxCached  = 64 << 20
	maxMembers = 10_000
)

// A Cache holds the large members that were decompressed last. The zero value is ready, and safe to share.
type Cache struct {
	mutex sync.Mutex
	// members has the last used first.
	members []member
}

type member struct{ compressed, contents []byte }

// find returns the member that some bytes begin with.
func (c *Cache) find(raw []byte) (member, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	i := slices.IndexFunc(c.members, func(m member) bool { return bytes.HasPrefix(raw, m.compressed) })
	if i < 0 {
		return member{}, false
	}
	found := c.members[i]
	c.members = slices.Insert(slices.Delete(c.members, i, i+1), 0, found)
	return found, true
}

func (c *Cache) add(m member) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.members = slices.Insert(c.members, 0, m)
	size := 0
	c.members = slices.DeleteFunc(c.members, func(m member) bool {
		size += len(m.compressed) + len(m.contents)
		return size > maxCached
	})
}

// A memberReader gives what gzip.Reader gives for a whole file.
type memberReader struct {
	cache *Cache
	begun int
	// rest begins with the member that is being decompressed, or else with the next.
	rest []byte
	// cached is what is left of a member from the cache.
	cached []byte
	// source is nil between members. seen is what the member has given so far, while it may yet fit the cache.
	source *bytes.Reader
	zipped gzip.Reader
	seen   []byte
}

func (r *memberReader) Read(p []byte) (int, error) {
	for len(p) > 0 {
		switch {
		case len(r.cached) > 0:
			n := copy(p, r.cached)
			r.cached = r.cached[n:]
			return n, nil
		case r.source != nil:
			if n, err := r.decompress(p); n > 0 || err != nil {
				return n, err
			}
		case len(r.rest) == 0:
			return 0, io.EOF
		default:
			if err := r.begin(); err != nil {
				return 0, err
			}
		}
	}
	return 0, nil
}

func (r *memberReader) begin() error {
	if r.begun++; r.begun > maxMembers {
		return errors.New("it has too many gzip members")
	}
	if m, ok := r.cache.find(r.rest); ok {
		r.cached, r.rest = m.contents, r.rest[len(m.compressed):]
		return nil
	}
	source := bytes.NewReader(r.rest)
	if err := r.zipped.Reset(source); err != nil {
		return err
	}
	r.zipped.Multistream(false)
	r.source, r.seen = source, nil
	return nil
}

func (r *memberReader) decompress(p []byte) (int, error) {
	n, err := r.zipped.Read(p)
	if len(r.seen) <= maxCached/2 {
		r.seen = append(r.seen, p[:n]...)
	}
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	length := len(r.rest) - r.source.Len()
	if len(r.seen) >= largeFile && len(r.seen) <= maxCached/2 {
		r.cache.add(member{slices.Clone(r.rest[:length]), r.seen})
	}
	r.source, r.seen, r.rest = nil, nil, r.rest[length:]
	return n, nil
}
