// Package executable finds the bytes of an ELF, PE or Mach-O file that its
// program maps into memory. Anything else in the file, such as text appended to
// it, is no part of the program.
package executable

import (
	"bytes"
	"cmp"
	"debug/elf"
	"debug/pe"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

var (
	// ErrForeign reports a file of another kind.
	ErrForeign = errors.New("not an ELF, PE or Mach-O binary")

	errTruncated = errors.New("the binary is truncated: its headers describe more than the file holds")
)

// A Slice is one program. A universal binary holds several.
type Slice struct {
	// Name gives the format and the processor, as in "Mach-O arm64".
	Name string
	// Mapped holds the parts of the file that the program maps, without overlap.
	Mapped [][]byte
}

// Slices returns the programs in a file, at least one.
func Slices(file []byte) (found []Slice, err error) {
	defer func() {
		// The standard library's readers are not hardened against crafted files.
		if cause := recover(); cause != nil {
			found, err = nil, fmt.Errorf("the binary is damaged: %v", cause)
		}
	}()
	var read func([]byte) (Slice, error)
	switch magic := string(file[:min(len(file), 4)]); {
	case magic == "":
		return nil, fmt.Errorf("the file is empty, so it is %w", ErrForeign)
	case strings.HasPrefix(magic, "#!"):
		return nil, fmt.Errorf("it is a script, %w", ErrForeign)
	case magic == universal32 || magic == universal64:
		return readUniversal(file)
	case magic == elf.ELFMAG:
		read = readELF
	case strings.HasPrefix(magic, "MZ"):
		read = readPE
	case slices.Contains(machOMagics, magic):
		read = readMachO
	default:
		return nil, ErrForeign
	}
	slice, err := read(file)
	return []Slice{slice}, err
}

func damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return fmt.Errorf("the binary is damaged or truncated: %w", err)
}

// A layout collects what a file's headers say about it.
type layout struct {
	file      []byte
	mapped    []span
	truncated bool
}

type span struct{ start, end uint64 }

// holds records that the file must have size bytes at offset, and that the first
// inMemory of them are mapped.
func (l *layout) holds(offset, size, inMemory uint64) {
	length := uint64(len(l.file))
	switch {
	case size == 0:
	case offset > length || size > length-offset:
		l.truncated = true
	default:
		l.mapped = append(l.mapped, span{offset, offset + min(size, inMemory)})
	}
}

// slice returns the mapped bytes that lie below limit.
func (l *layout) slice(name string, limit uint64) (Slice, error) {
	if l.truncated {
		return Slice{}, errTruncated
	}
	slices.SortFunc(l.mapped, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, s := range l.mapped {
		switch last := len(merged) - 1; {
		case s.start >= min(s.end, limit):
		case last >= 0 && s.start <= merged[last].end:
			merged[last].end = max(merged[last].end, s.end)
		default:
			merged = append(merged, s)
		}
	}
	slice := Slice{Name: name}
	for _, s := range merged {
		slice.Mapped = append(slice.Mapped, l.file[s.start:min(s.end, limit)])
	}
	return slice, nil
}

func readELF(file []byte) (Slice, error) {
	f, err := elf.NewFile(bytes.NewReader(file))
	if err != nil {
		return Slice{}, damaged(err)
	}
	l := layout{file: file}
	for _, p := range f.Progs {
		if p.Type == elf.PT_LOAD {
			l.holds(p.Off, p.Filesz, p.Memsz)
		}
	}
	for _, s := range f.Sections {
		if s.Type != elf.SHT_NOBITS && s.Type != elf.SHT_NULL {
			l.holds(s.Offset, s.FileSize, 0)
		}
	}
	return l.slice("ELF "+strings.ToLower(strings.TrimPrefix(f.Machine.String(), "EM_")), uint64(len(file)))
}

var peMachines = map[uint16]string{
	pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64", pe.IMAGE_FILE_MACHINE_I386: "386",
}

func readPE(file []byte) (Slice, error) {
	f, err := pe.NewFile(bytes.NewReader(file))
	if err != nil {
		return Slice{}, damaged(err)
	}
	l := layout{file: file}
	for _, s := range f.Sections {
		l.holds(uint64(s.Offset), uint64(s.Size), uint64(s.VirtualSize))
	}
	var signature pe.DataDirectory
	switch header := f.OptionalHeader.(type) {
	case *pe.OptionalHeader32:
		signature = header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_SECURITY]
	case *pe.OptionalHeader64:
		signature = header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_SECURITY]
	}
	l.holds(uint64(signature.VirtualAddress), uint64(signature.Size), 0) // this one address is a file offset
	return l.slice("PE "+cmp.Or(peMachines[f.Machine], fmt.Sprintf("%#x", f.Machine)), uint64(len(file)))
}
