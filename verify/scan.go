package verify

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/floorcheck/floorcheck/canon"
)

// A search looks for the one JSON object that has exactly the given keys.
type search struct {
	what  string
	keys  []string
	found []byte
	// nearMiss says why the longest object that began with such a key was not it.
	nearMiss     error
	nearMissSize int
}

// maxScanWork is how much text of one slice may be parsed. Objects nest, so
// without it a crafted file could have each byte read hundreds of times.
const maxScanWork = 8 * MaxDocument

// scan offers each search the objects that begin with one of its keys.
func scan(regions [][]byte, searches ...*search) error {
	const leastCharge = 1 << 10
	work := 0
	for text := range braces(regions) {
		key := firstKey(text)
		for _, s := range searches {
			if !slices.Contains(s.keys, key) {
				continue
			}
			size, err := s.consider(text)
			if err != nil {
				return err
			}
			if work += max(size, leastCharge); work > maxScanWork {
				return errors.New("too much of it resembles a gate's constants to tell them apart")
			}
		}
	}
	return nil
}

// braces yields the text from each opening brace on, as far as a document can reach.
func braces(regions [][]byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, rest := range regions {
			for i := bytes.IndexByte(rest, '{'); i >= 0; i = bytes.IndexByte(rest, '{') {
				if !yield(rest[i:min(len(rest), i+MaxDocument)]) {
					return
				}
				rest = rest[i+1:]
			}
		}
	}
}

// firstKey returns the first key of the object that text begins with, if it is
// short enough to be one of ours in any spelling.
func firstKey(text []byte) string {
	const longest = 6 * 24 // every letter of the longest key as a \u escape
	rest := bytes.TrimLeft(text[1:], " \t\r\n")
	if len(rest) == 0 || rest[0] != '"' {
		return ""
	}
	end := 1 + bytes.IndexByte(rest[1:min(len(rest), longest)], '"')
	if end == 0 {
		return ""
	}
	if key := rest[1:end]; bytes.IndexByte(key, '\\') < 0 {
		return string(key)
	}
	value, _, _ := canon.ParsePrefix(rest[:end+1]) // text that is no string is no key
	key, _ := value.(string)
	return key
}

// consider parses the object that text begins with, and returns its size.
func (s *search) consider(text []byte) (int, error) {
	value, size, fault := canon.ParsePrefix(text)
	if fault == nil {
		document, _ := value.(map[string]any)
		fault = exactKeys(document, s.keys)
	}
	switch {
	case fault == nil && s.found != nil:
		return size, fmt.Errorf("it carries more than one %s document, so the one in force cannot be told", s.what)
	case fault == nil:
		s.found = text[:size]
	case size > s.nearMissSize:
		s.nearMiss, s.nearMissSize = fault, size
	}
	return size, nil
}
