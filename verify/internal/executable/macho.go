package executable

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

const (
	universal32 = "\xca\xfe\xba\xbe"
	universal64 = "\xca\xfe\xba\xbf"
	// maxSlices also tells a universal file from a Java class, which has the
	// same magic and then a version of 45 or more.
	maxSlices = 32

	loadCodeSignature = 0x1d
)

var machOMagics = []string{"\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xfe\xed\xfa\xcf", "\xfe\xed\xfa\xce"}

// readMachO leaves out the code signature and all after it: the signature does
// not cover its own padding, so text can be planted there.
func readMachO(file []byte) (Slice, error) {
	f, err := macho.NewFile(bytes.NewReader(file))
	if err != nil {
		return Slice{}, damaged(err)
	}
	l, limit := layout{file: file}, uint64(len(file))
	for _, load := range f.Loads {
		if segment, ok := load.(*macho.Segment); ok {
			l.holds(segment.Offset, segment.Filesz, segment.Memsz)
		} else if raw := load.Raw(); len(raw) >= 16 && f.ByteOrder.Uint32(raw) == loadCodeSignature {
			offset := uint64(f.ByteOrder.Uint32(raw[8:]))
			l.holds(offset, uint64(f.ByteOrder.Uint32(raw[12:])), 0)
			limit = min(limit, offset)
		}
	}
	return l.slice("Mach-O "+strings.ToLower(strings.TrimPrefix(f.Cpu.String(), "Cpu")), limit)
}

func readUniversal(file []byte) ([]Slice, error) {
	spans, err := universalSpans(file)
	if err != nil {
		return nil, err
	}
	var found []Slice
	for i, s := range spans {
		slice, err := readMachO(file[s.start:s.end])
		if err != nil {
			return nil, fmt.Errorf("slice %d: %w", i+1, err)
		}
		found = append(found, slice)
	}
	return found, nil
}

// universalSpans reads the table of slices, which debug/macho knows only in its
// 32-bit form.
func universalSpans(file []byte) ([]span, error) {
	if len(file) < 8 {
		return nil, errTruncated
	}
	be, wide, entrySize := binary.BigEndian, string(file[:4]) == universal64, 20
	if wide {
		entrySize = 32
	}
	count := be.Uint32(file[4:])
	if count == 0 || count > maxSlices {
		return nil, ErrForeign
	}
	if len(file) < 8+int(count)*entrySize {
		return nil, errTruncated
	}
	l := layout{file: file}
	for i := range int(count) {
		entry := file[8+i*entrySize:]
		offset, size := uint64(be.Uint32(entry[8:])), uint64(be.Uint32(entry[12:]))
		if wide {
			offset, size = be.Uint64(entry[8:]), be.Uint64(entry[16:])
		}
		l.holds(offset, size, size)
	}
	if l.truncated {
		return nil, errTruncated
	}
	if len(l.mapped) != int(count) || overlap(l.mapped) {
		return nil, damaged(errors.New("its slices are empty or overlap"))
	}
	return l.mapped, nil
}

func overlap(spans []span) bool {
	for i, a := range spans {
		for _, b := range spans[:i] {
			if a.start < b.end && b.start < a.end {
				return true
			}
		}
	}
	return false
}
