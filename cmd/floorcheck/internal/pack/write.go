package pack

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

// Bytes returns the pack's file.
func (p *Pack) Bytes() ([]byte, error) {
	m := p.manifest()
	text, err := json.MarshalIndent(m, "", " ")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed) // the level is a valid one
	archive := tar.NewWriter(zipped)
	size := 0
	startMemberFor := func(contents []byte) {
		if err == nil && len(contents) >= largeFile {
			err = zipped.Close()
			zipped.Reset(&out)
		}
	}
	add := func(name string, contents []byte) {
		const headerSize = 2048 // with a long name
		if size += headerSize + len(contents); err == nil {
			err = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(contents)), ModTime: p.Time})
		}
		if startMemberFor(contents); err == nil {
			_, err = archive.Write(contents)
		}
		startMemberFor(contents)
	}
	add(manifestName, text)
	for _, f := range m.Files {
		if f.Stored != "" {
			add(filesFolder+f.Path, p.Entries[f.Path].Contents)
		}
	}
	if err := errors.Join(err, archive.Close(), zipped.Close()); err != nil {
		return nil, err
	}
	if size > MaxSize || len(text) > maxManifest {
		return nil, fmt.Errorf("the pack would pass the limit of %d MiB, or its manifest that of %d MiB\ncollect one user at a time, with --home", MaxSize>>20, maxManifest>>20)
	}
	return out.Bytes(), nil
}

// manifest leaves out a path that JSON cannot spell. A reader finds that it was not collected.
func (p *Pack) manifest() manifest {
	m := manifest{Header: p.Header, Files: []file{}, Absent: []string{}, Unreadable: []unreadable{}}
	m.Version = Version
	all := maps.Clone(p.Entries)
	for name, err := range p.Beyond {
		all[name] = cmp.Or(all[name], &disk.Entry{Err: err})
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		e := all[name]
		if !validPath(name) || !utf8.ValidString(e.Target) {
			continue
		}
		switch err := cmp.Or(e.Err, e.OpenErr); {
		case disk.Absent(e.Err):
			m.Absent = append(m.Absent, name)
		case err != nil:
			m.Unreadable = append(m.Unreadable, unreadable{name, err.Error()})
		}
		if e.Err == nil {
			m.Files = append(m.Files, describe(name, e))
		}
	}
	return m
}

func describe(name string, e *disk.Entry) file {
	mode := e.Info.Mode()
	bits := mode.Perm()
	if mode&fs.ModeSticky != 0 {
		bits |= stickyBit
	}
	f := file{Path: name, Type: other, Mode: fmt.Sprintf("%04o", uint32(bits)), Owner: disk.OwnerOf(e.Info)}
	switch {
	case e.Target != "":
		if f.Type, f.Target = link, e.Target; leaves(name, e.Target) {
			f.Target = path.Join("/", folderOfLink(name, e.Target), e.Target) // on its machine it stops at the root
		}
	case mode.IsDir():
		if f.Type = folder; e.Opened {
			f.Names = append([]string{}, e.Names...)
		}
	case mode.IsRegular():
		if f.Type, f.Size = regular, e.Info.Size(); e.Opened && e.OpenErr == nil {
			f.Stored = digestOf(e.Contents)
		}
		f.Digest = cmp.Or(e.Original, f.Stored)
	}
	return f
}

const stickyBit = 0o1000

func folderOfLink(name, target string) string {
	if path.IsAbs(target) {
		return "/"
	}
	return path.Dir(name)
}

// leaves reports whether a link climbs above the root.
func leaves(name, target string) bool {
	from := path.Join(strings.TrimPrefix(folderOfLink(name, target), "/"), strings.TrimLeft(target, "/"))
	return from == ".." || strings.HasPrefix(from, "../")
}

func validPath(name string) bool {
	return path.IsAbs(name) && path.Clean(name) == name && utf8.ValidString(name) && !strings.Contains(name, "\x00")
}
