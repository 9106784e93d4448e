package codesign

import (
	"cmp"
	"debug/macho"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/verify/internal/executable"
)

// subtypeMask drops the capability bits of a CPU subtype.
const subtypeMask = 0x00ffffff

// An image is one Mach-O slice, cut at the start of its signature.
type image struct {
	arch      string
	code      []byte
	signature []byte // nil when the slice has none
	infoPlist []byte // the __TEXT,__info_plist section, or nil
}

// readImages returns the slices of a file, in the order of their offsets.
func readImages(file []byte) (images []image, err error) {
	programs, err := executable.ReadMachO(file)
	if errors.Is(err, executable.ErrForeign) {
		return nil, errors.New("not a Mach-O file, so it has no Apple signature")
	}
	if err == nil && programs[0].Entry != nil {
		slices.SortFunc(programs, func(a, b executable.MachO) int { return cmp.Compare(a.Entry.Start, b.Entry.Start) })
		err = checkTable(file, programs)
	}
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		m, err := imageOf(program)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", archOf(program), err)
		}
		images = append(images, m)
	}
	return images, nil
}

// checkTable accounts for every byte of a universal file. Its table is unsigned,
// so it must not hide a slice, or describe one as another architecture.
func checkTable(file []byte, programs []executable.MachO) error {
	if be(file, 0) != uint64(macho.MagicFat) {
		return fmt.Errorf("%w: a universal file with 64-bit offsets", ErrUnsupported)
	}
	end := programs[0].Entry.TableEnd
	for _, p := range programs {
		switch {
		case p.Entry.Start < end || !allZero(file[end:p.Entry.Start]):
			return errors.New("the slices overlap the table, or unsigned data lies between them")
		case p.Cpu != p.Entry.Cpu || (p.SubCpu^p.Entry.SubCpu)&subtypeMask != 0:
			return fmt.Errorf("the table of slices lists the %s slice as another architecture", archOf(p))
		}
		end = p.Entry.End
	}
	if end != uint64(len(file)) {
		return errors.New("unsigned data follows the last slice")
	}
	return nil
}

func imageOf(p executable.MachO) (m image, err error) {
	const headerSize = 32
	m = image{arch: archOf(p), code: p.Bytes}
	switch s := p.Signature; {
	case p.Magic != macho.Magic64 || p.ByteOrder != binary.LittleEndian:
		return m, fmt.Errorf("%w: 32-bit or big-endian code", ErrUnsupported)
	case s == nil:
		return m, nil
	case s.End != uint64(len(p.Bytes)):
		return m, errors.New("unsigned data follows the signature")
	case s.Start < headerSize+uint64(p.Cmdsz):
		return m, errors.New("the signature does not cover the load commands")
	default:
		m.code, m.signature = p.Bytes[:s.Start:s.Start], p.Bytes[s.Start:]
	}
	if s := p.Section("__info_plist"); s != nil && s.Seg == "__TEXT" {
		m.infoPlist, err = span(p.Bytes, uint64(s.Offset), s.Size, "the Info.plist section")
	}
	return m, err
}

// archOf uses Apple's names.
func archOf(p executable.MachO) string {
	switch {
	case p.Cpu == macho.CpuAmd64:
		return "x86_64"
	case p.Cpu == macho.CpuArm64 && p.SubCpu&subtypeMask == 2:
		return "arm64e"
	case p.Cpu == macho.CpuArm64:
		return "arm64"
	}
	return fmt.Sprintf("cpu %#x", uint32(p.Cpu))
}
