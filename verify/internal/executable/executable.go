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
	defer recoverDamage(&err)
	var read func([]byte) (Slice, error)
	switch magic := magicOf(file); {
	case magic == "":
		return nil, fmt.Errorf("the file is empty, so it is %w", ErrForeign)
	case strings.HasPrefix(magic, "#!"):
		return nil, fmt.Errorf("it is a script, %w", ErrForeign)
	case magic == elf.ELFMAG:
		read = readELF
	case strings.HasPrefix(magic, "MZ"):
		read = readPE
	default:
		return machOSlices(file)
	}
	slice, err := read(file)
	return []Slice{slice}, err
}

func magicOf(file []byte) string { return string(file[:min(len(file), 4)]) }

// recoverDamage is deferred, because the standard library's readers may panic on a crafted file.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the binary is damaged: %v", cause)
	}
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
	mapped    []Span
	truncated bool
}

// A Span is a range of offsets.
type Span struct{ Start, End uint64 }

// holds records that the file must have size bytes at offset, and that the first
// inMemory of them are mapped.
func (l *layout) holds(offset, size, inMemory uint64) {
	length := uint64(len(l.file))
	switch {
	case size == 0:
	case offset > length || size > length-offset:
		l.truncated = true
	default:
		l.mapped = append(l.mapped, Span{offset, offset + min(size, inMemory)})
	}
}

// slice returns the mapped bytes that lie below limit.
func (l *layout) slice(name string, limit uint64) (Slice, error) {
	if l.truncated {
		return Slice{}, errTruncated
	}
	slices.SortFunc(l.mapped, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Span
	for _, s := range l.mapped {
		switch last := len(merged) - 1; {
		case s.Start >= min(s.End, limit):
		case last >= 0 && s.Start <= merged[last].End:
			merged[last].End = max(merged[last].End, s.End)
		default:
			merged = append(merged, s)
		}
	}
	slice := Slice{Name: name}
	for _, s := range merged {
		slice.Mapped = append(slice.Mapped, l.file[s.Start:min(s.End, limit)])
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
