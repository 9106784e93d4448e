package codesign

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
)

const (
	magicSuperBlob = 0xfade0cc0
	magicDirectory = 0xfade0c02
	magicCMS       = 0xfade0b01

	slotDirectory = 0
	slotInfoPlist = 1
	slotResources = 3
	slotAlternate = 0x1000
	slotCMS       = 0x10000

	maxBlobs = 64
)

// An intactCode is a code directory that matches its slice, and the unverified CMS signature over it.
type intactCode struct {
	directory directory
	cms       []byte
}

// checkIntegrity compares a slice with the hashes in its own signature. It says nothing of who made them.
func checkIntegrity(m image) (intactCode, error) {
	if m.signature == nil {
		return intactCode{}, errors.New("the code is not signed")
	}
	blobs, err := parseSuperBlob(m.signature)
	if err != nil {
		return intactCode{}, err
	}
	var s intactCode
	if s.directory, err = parseDirectory(blobs[slotDirectory]); err != nil {
		return intactCode{}, err
	}
	if cms := blobs[slotCMS]; cms != nil {
		if be(cms, 0) != magicCMS {
			return intactCode{}, errors.New("the signature slot holds another kind of blob")
		}
		s.cms = cms[8:]
	}
	if err := s.directory.checkPages(m.code); err != nil {
		return intactCode{}, err
	}
	return s, s.directory.checkSpecialSlots(blobs, m.infoPlist)
}

// parseSuperBlob returns the blobs by slot, each with its eight-byte header.
func parseSuperBlob(signature []byte) (map[uint64][]byte, error) {
	if len(signature) < 12 || be(signature, 0) != magicSuperBlob || be(signature, 8) > maxBlobs {
		return nil, errors.New("the signature has no valid header")
	}
	super, err := span(signature, 0, be(signature, 4), "the signature")
	if err != nil {
		return nil, err
	}
	index, err := span(super, 12, 8*be(signature, 8), "the signature's index")
	if err != nil {
		return nil, err
	}
	blobs := make(map[uint64][]byte)
	for entry := range slices.Chunk(index, 8) {
		slot, offset := be(entry, 0), be(entry, 4)
		header, err := span(super, offset, 8, "a blob of the signature")
		if err != nil {
			return nil, err
		}
		if blobs[slot] != nil || be(header, 4) < 8 {
			return nil, fmt.Errorf("slot %#x of the signature is repeated or cut short", slot)
		}
		if blobs[slot], err = span(super, offset, be(header, 4), "a blob of the signature"); err != nil {
			return nil, err
		}
	}
	if blobs[slotAlternate] != nil {
		return nil, fmt.Errorf("%w: more than one code directory, as in signatures that keep SHA-1 for old systems", ErrUnsupported)
	}
	return blobs, nil
}

// checkSpecialSlots holds both directions: each blob has its hash, and each hash its blob.
func (d directory) checkSpecialSlots(blobs map[uint64][]byte, infoPlist []byte) error {
	for _, slot := range slices.Sorted(maps.Keys(blobs)) {
		if slot != slotDirectory && slot != slotCMS && !bytes.Equal(d.special(slot), d.sum(blobs[slot])) {
			return fmt.Errorf("%s does not match the code directory", slotName(slot))
		}
	}
	for slot := uint64(1); d.special(slot) != nil; slot++ {
		switch want := d.special(slot); {
		case blobs[slot] != nil || allZero(want):
		case slot == slotInfoPlist && infoPlist != nil:
			if !bytes.Equal(want, d.sum(infoPlist)) {
				return fmt.Errorf("%s does not match the code directory", slotName(slot))
			}
		case slot == slotInfoPlist || slot == slotResources:
			return fmt.Errorf("%w: it covers %s of an app bundle, outside this file", ErrUnsupported, slotName(slot))
		default:
			return fmt.Errorf("%s was signed and is missing", slotName(slot))
		}
	}
	return nil
}

func slotName(slot uint64) string {
	switch slot {
	case slotInfoPlist:
		return "the Info.plist"
	case 2:
		return "the requirements blob"
	case slotResources:
		return "the resource list"
	case 5, 7:
		return "the entitlements blob"
	}
	return fmt.Sprintf("the blob in slot %#x", slot)
}
