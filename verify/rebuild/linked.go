package rebuild

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"regexp"
	"slices"
)

const (
	maxGuesses = 4
	maxValue   = 4096
)

// linkedValues guesses the values of a given form that -X gave to variables. The build information
// omits them under -trimpath, and a stripped binary has no symbols. But the
// linker stores such a value with a closing zero byte, which Go's other strings
// lack, and points to it from writable data. A wrong guess can only cost a
// build, since the comparison of bytes decides.
func linkedValues(program []byte, form *regexp.Regexp) []string {
	segments := segmentsOf(program)
	var found []string
	for _, s := range segments {
		for b := s.data; s.writable && len(b) >= 16 && len(found) < maxGuesses; b = b[8:] {
			text := linkerString(segments, binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:]))
			if len(text) > 0 && form.Match(text) && !slices.Contains(found, string(text)) {
				found = append(found, string(text))
			}
		}
	}
	return found
}

// linkerString returns the short, zero-terminated string at an address, or nil.
func linkerString(segments []segment, address, size uint64) []byte {
	if size == 0 || size > maxValue {
		return nil
	}
	for _, s := range segments {
		if at := address - s.address; at < uint64(len(s.data)) {
			if rest := s.data[at:]; size < uint64(len(rest)) && rest[size] == 0 {
				return rest[:size]
			}
		}
	}
	return nil
}

// A segment is a part of the file and the address at which it is loaded.
type segment struct {
	address  uint64
	data     []byte
	writable bool
}

const maxSegments = 16

func segmentsOf(program []byte) (segments []segment) {
	// The standard library's readers are not hardened against hostile files.
	defer func() {
		if recover() != nil {
			segments = nil
		}
	}()
	add := func(address, offset, size uint64, writable bool) {
		if n := uint64(len(program)); offset <= n && size <= n-offset && len(segments) < maxSegments {
			segments = append(segments, segment{address, program[offset : offset+size], writable})
		}
	}
	r := bytes.NewReader(program)
	if f, err := elf.NewFile(r); err == nil {
		for _, p := range f.Progs {
			if p.Type == elf.PT_LOAD {
				add(p.Vaddr, p.Off, p.Filesz, p.Flags&elf.PF_W != 0)
			}
		}
	} else if f, err := macho.NewFile(r); err == nil {
		for _, load := range f.Loads {
			if s, ok := load.(*macho.Segment); ok {
				add(s.Addr, s.Offset, s.Filesz, s.Name == "__DATA")
			}
		}
	} else if f, err := pe.NewFile(r); err == nil {
		if header, ok := f.OptionalHeader.(*pe.OptionalHeader64); ok {
			for _, s := range f.Sections {
				add(header.ImageBase+uint64(s.VirtualAddress), uint64(s.Offset), uint64(s.Size), s.Name == ".data")
			}
		}
	}
	return segments
}
