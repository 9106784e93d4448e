package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"
)

// epoch dates every file. With sorted names, fixed modes and no owner, an archive depends on its contents alone.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// pack returns the name and bytes of an archive that unpacks into one folder.
func pack(folder, goos string, content files) (string, []byte, error) {
	write, extension := writeTar, ".tar.gz"
	if goos == "windows" {
		write, extension = writeZip, ".zip"
	}
	var archive bytes.Buffer
	err := write(&archive, folder, content)
	return folder + extension, archive.Bytes(), err
}

func modeOf(name string) fs.FileMode {
	if program := strings.TrimSuffix(name, ".exe"); program == "floorcheck" || program == "floorgate" {
		return 0o755
	}
	return 0o644
}

func writeTar(w io.Writer, folder string, content files) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		header := &tar.Header{Name: folder + "/" + name, Mode: int64(modeOf(name)), Size: int64(len(content[name])), ModTime: epoch}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(content[name]); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, folder string, content files) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		header := &zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: epoch}
		header.SetMode(modeOf(name))
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(content[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}
