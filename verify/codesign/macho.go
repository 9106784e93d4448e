package codesign

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	magicFat   = 0xcafebabe
	magicFat64 = 0xcafebabf
	magic32    = 0xfeedface
	magic64    = 0xfeedfacf

	commandSegment   = 0x19
	commandSignature = 0x1d

	maxSlices = 16
)

// An image is one Mach-O slice, cut at the start of its signature.
type image struct {
	cpu, subtype uint64
	code         []byte
	signature    []byte // nil when the slice has none
	infoPlist    []byte // the __TEXT,__info_plist section, or nil
}

func (m image) arch() string {
	switch {
	case m.cpu == 0x01000007:
		return "x86_64"
	case m.cpu == 0x0100000c && m.subtype == 2:
		return "arm64e"
	case m.cpu == 0x0100000c:
		return "arm64"
	}
	return fmt.Sprintf("cpu %#x", m.cpu)
}

// subtypeMask drops the capability bits of a CPU subtype.
const subtypeMask = 0x00ffffff

func parseFile(file []byte) ([]image, error) {
	if len(file) >= 8 {
		switch be(file, 0) {
		case magicFat:
			return parseUniversal(file)
		case magicFat64:
			return nil, fmt.Errorf("%w: a universal file with 64-bit offsets", ErrUnsupported)
		}
	}
	m, err := parseImage(file)
	return []image{m}, err
}

// parseUniversal accounts for every byte. The table of slices is unsigned, so
// it must not hide a slice, or describe one as another architecture.
func parseUniversal(file []byte) ([]image, error) {
	count := be(file, 4)
	if count == 0 || count > maxSlices {
		return nil, fmt.Errorf("not a Mach-O file: a universal header with %d slices", count)
	}
	table, err := span(file, 8, 20*count, "the table of slices")
	if err != nil {
		return nil, err
	}
	entries := slices.SortedFunc(slices.Chunk(table, 20), func(a, b []byte) int { return cmp.Compare(be(a, 8), be(b, 8)) })
	var images []image
	end := 8 + 20*count
	for _, entry := range entries {
		offset, size := be(entry, 8), be(entry, 12)
		content, err := span(file, offset, size, "a slice")
		if err != nil {
			return nil, err
		}
		if offset < end || !allZero(file[end:offset]) {
			return nil, errors.New("the slices overlap, or unsigned data lies between them")
		}
		m, err := parseImage(content)
		if err != nil {
			return nil, fmt.Errorf("the slice at offset %d: %w", offset, err)
		}
		if m.cpu != be(entry, 0) || m.subtype != be(entry, 4)&subtypeMask {
			return nil, fmt.Errorf("the table of slices lists the %s slice as another architecture", m.arch())
		}
		images, end = append(images, m), offset+size
	}
	if end != uint64(len(file)) {
		return nil, errors.New("unsigned data follows the last slice")
	}
	return images, nil
}

func parseImage(b []byte) (image, error) {
	switch {
	case len(b) >= 32 && (le(b, 0) == magic32 || be(b, 0) == magic32 || be(b, 0) == magic64):
		return image{}, fmt.Errorf("%w: 32-bit or big-endian code", ErrUnsupported)
	case len(b) < 32 || le(b, 0) != magic64:
		return image{}, errors.New("not a Mach-O file, so it has no Apple signature")
	}
	commands, err := span(b, 32, le(b, 20), "the list of load commands")
	if err != nil {
		return image{}, err
	}
	m := image{cpu: le(b, 4), subtype: le(b, 8) & subtypeMask, code: b}
	for range le(b, 16) {
		if len(commands) < 8 || le(commands, 4) < 8 {
			return image{}, errors.New("a load command is cut short")
		}
		command, err := span(commands, 0, le(commands, 4), "a load command")
		if err != nil {
			return image{}, err
		}
		if err := m.load(b, command); err != nil {
			return image{}, err
		}
		commands = commands[len(command):]
	}
	if uint64(len(m.code)) < 32+le(b, 20) {
		return image{}, errors.New("the signature does not cover the load commands")
	}
	return m, nil
}

func (m *image) load(b, command []byte) (err error) {
	switch le(command, 0) {
	case commandSignature:
		if m.signature != nil || len(command) != 16 {
			return errors.New("the signature's load command is repeated or malformed")
		}
		offset, size := le(command, 8), le(command, 12)
		if m.signature, err = span(b, offset, size, "the signature"); err != nil {
			return err
		}
		if offset+size != uint64(len(b)) {
			return errors.New("unsigned data follows the signature")
		}
		m.code = b[:offset:offset]
	case commandSegment:
		for section := range slices.Chunk(command[min(72, len(command)):], 80) {
			if len(section) == 80 && name(section[:16]) == "__info_plist" && name(section[16:32]) == "__TEXT" {
				m.infoPlist, err = span(b, le(section, 48), binary.LittleEndian.Uint64(section[40:]), "the Info.plist section")
				return err
			}
		}
	}
	return nil
}

func name(field []byte) string { return strings.TrimRight(string(field), "\x00") }
