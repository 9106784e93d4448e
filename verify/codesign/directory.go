package codesign

import (
	"bytes"
	"crypto"
	_ "crypto/sha256" // registers crypto.SHA256
	_ "crypto/sha512" // registers crypto.SHA384
	"errors"
	"fmt"
	"slices"
)

const (
	// The versions of the code directory that added a field which is read here.
	versionScatter = 0x20100
	versionTeam    = 0x20200
	versionLimit64 = 0x20300

	flagAdHoc = 0x2
)

// A directory is a CodeDirectory: the list of hashes that a signer signs.
type directory struct {
	raw              []byte
	identifier, team string
	adHoc            bool
	hash             crypto.Hash
	pageSize         int
	codeLimit        uint64
	pages            []byte // one hash a page
	specials         []byte // one hash a special slot, the highest slot first
}

func parseDirectory(b []byte) (d directory, err error) {
	if len(b) < 64 || be(b, 0) != magicDirectory {
		return d, errors.New("the signature has no code directory")
	}
	d = directory{raw: b, adHoc: be(b, 12)&flagAdHoc != 0, codeLimit: be(b, 32)}
	if err := d.readLayout(); err != nil {
		return d, err
	}
	if err := d.readHashes(); err != nil {
		return d, err
	}
	if d.identifier, err = cString(b, be(b, 20), "the signing identifier"); err != nil {
		return d, err
	}
	if be(b, 8) >= versionTeam && be(b, 48) != 0 {
		d.team, err = cString(b, be(b, 48), "the Team ID")
	}
	return d, err
}

func (d *directory) readLayout() error {
	version, hashSize, hashType, pageBits := be(d.raw, 8), d.raw[36], d.raw[37], d.raw[39]
	switch {
	case version>>16 != 2:
		return fmt.Errorf("%w: code directory version %#x", ErrUnsupported, version)
	case version >= versionScatter && be(d.raw, 44) != 0, version >= versionLimit64 && !allZero(d.raw[56:64]):
		return fmt.Errorf("%w: scattered pages or a 64-bit code limit", ErrUnsupported)
	case pageBits < 9 || pageBits > 24:
		return fmt.Errorf("%w: pages of 2^%d bytes", ErrUnsupported, pageBits)
	case hashType == 2 && hashSize == 32:
		d.hash = crypto.SHA256
	case hashType == 4 && hashSize == 48:
		d.hash = crypto.SHA384
	default:
		return fmt.Errorf("%w: hash type %d of %d bytes, where SHA-256 or SHA-384 is needed", ErrUnsupported, hashType, hashSize)
	}
	d.pageSize = 1 << pageBits
	return nil
}

// readHashes cuts out the two tables, which meet at the directory's hash offset.
func (d *directory) readHashes() (err error) {
	offset, size := be(d.raw, 16), uint64(d.hash.Size())
	if d.pages, err = span(d.raw, offset, be(d.raw, 28)*size, "the table of page hashes"); err != nil {
		return err
	}
	// A table that would start before the directory wraps round to an offset that span refuses.
	specials := be(d.raw, 24) * size
	d.specials, err = span(d.raw, offset-specials, specials, "the table of special slots")
	return err
}

// special returns the hash of a special slot, counted from 1, or nil if the directory has no such slot.
func (d directory) special(slot uint64) []byte {
	size, end := uint64(d.hash.Size()), uint64(len(d.specials))
	if slot*size > end {
		return nil
	}
	return d.specials[end-slot*size:][:size]
}

func (d directory) sum(b []byte) []byte { return sum(d.hash, b) }

func sum(hash crypto.Hash, b []byte) []byte {
	h := hash.New()
	h.Write(b)
	return h.Sum(nil)
}

// checkPages requires a right hash for every byte before the signature.
func (d directory) checkPages(code []byte) error {
	size := d.hash.Size()
	if d.codeLimit != uint64(len(code)) || len(d.pages)/size != (len(code)+d.pageSize-1)/d.pageSize {
		return errors.New("the code directory does not cover exactly the code before the signature")
	}
	n := 0
	for page := range slices.Chunk(code, d.pageSize) {
		if !bytes.Equal(d.sum(page), d.pages[n*size:][:size]) {
			return fmt.Errorf("the code was changed after signing: the page at offset %d does not match its hash", n*d.pageSize)
		}
		n++
	}
	return nil
}
