package executable

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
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

// A MachO is one program of a Mach-O file.
type MachO struct {
	*macho.File
	Bytes []byte
	// Signature is where Bytes holds a code signature, or nil.
	Signature *Span
	// Entry is what a universal file's table says of the program. A thin file has none.
	Entry *Entry
}

// An Entry is a row of a universal file's table.
type Entry struct {
	Span
	Cpu    macho.Cpu
	SubCpu uint32
	// TableEnd is where the whole table ends.
	TableEnd uint64
}

// ReadMachO returns the programs of a thin or universal Mach-O file, in the order of its table.
func ReadMachO(file []byte) (programs []MachO, err error) {
	defer recoverDamage(&err)
	switch magic := magicOf(file); {
	case slices.Contains(machOMagics, magic):
		program, err := readThin(file)
		return []MachO{program}, err
	case magic != universal32 && magic != universal64:
		return nil, ErrForeign
	}
	entries, err := readTable(file)
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		program, err := readThin(file[entry.Start:entry.End:entry.End])
		if err != nil {
			return nil, fmt.Errorf("slice %d: %w", i+1, err)
		}
		program.Entry = &entry
		programs = append(programs, program)
	}
	return programs, nil
}

func readThin(file []byte) (MachO, error) {
	f, err := macho.NewFile(bytes.NewReader(file))
	if err != nil {
		return MachO{}, damaged(err)
	}
	program := MachO{File: f, Bytes: file}
	for _, load := range f.Loads {
		command := load.Raw()
		if f.ByteOrder.Uint32(command) != loadCodeSignature {
			continue
		}
		if program.Signature != nil || len(command) != 16 {
			return MachO{}, damaged(errors.New("the signature's load command is repeated or malformed"))
		}
		start := uint64(f.ByteOrder.Uint32(command[8:]))
		program.Signature = &Span{start, start + uint64(f.ByteOrder.Uint32(command[12:]))}
		if program.Signature.End > uint64(len(file)) {
			return MachO{}, errTruncated
		}
	}
	return program, nil
}

// readTable reads the table of slices, which debug/macho knows only in its 32-bit form.
func readTable(file []byte) (entries []Entry, err error) {
	if len(file) < 8 {
		return nil, errTruncated
	}
	be, wide, rowSize := binary.BigEndian, magicOf(file) == universal64, 20
	if wide {
		rowSize = 32
	}
	count := be.Uint32(file[4:])
	if count == 0 || count > maxSlices {
		return nil, ErrForeign
	}
	tableEnd, length := 8+uint64(count)*uint64(rowSize), uint64(len(file))
	if length < tableEnd {
		return nil, errTruncated
	}
	for row := range slices.Chunk(file[8:tableEnd], rowSize) {
		start, size := uint64(be.Uint32(row[8:])), uint64(be.Uint32(row[12:]))
		if wide {
			start, size = be.Uint64(row[8:]), be.Uint64(row[16:])
		}
		if start > length || size > length-start {
			return nil, errTruncated
		}
		if size == 0 || slices.ContainsFunc(entries, func(e Entry) bool { return e.Start < start+size && start < e.End }) {
			return nil, damaged(errors.New("its slices are empty or overlap"))
		}
		entries = append(entries, Entry{Span{start, start + size}, macho.Cpu(be.Uint32(row)), be.Uint32(row[4:]), tableEnd})
	}
	return entries, nil
}

func machOSlices(file []byte) (found []Slice, err error) {
	programs, err := ReadMachO(file)
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		slice, err := program.slice()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", program.name(), err)
		}
		found = append(found, slice)
	}
	return found, nil
}

func (m MachO) name() string {
	return "Mach-O " + strings.ToLower(strings.TrimPrefix(m.Cpu.String(), "Cpu"))
}

// slice leaves out the code signature and all after it: the signature does
// not cover its own padding, so text can be planted there.
func (m MachO) slice() (Slice, error) {
	l, limit := layout{file: m.Bytes}, uint64(len(m.Bytes))
	if m.Signature != nil {
		limit = m.Signature.Start
	}
	for _, load := range m.Loads {
		if segment, ok := load.(*macho.Segment); ok {
			l.holds(segment.Offset, segment.Filesz, segment.Memsz)
		}
	}
	return l.slice(m.name(), limit)
}
