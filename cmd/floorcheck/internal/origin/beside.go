package origin

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
)

const (
	bundleSuffix  = ".sigstore.json"
	checksumsName = "checksums.txt"
)

// A Disk holds a file and the signatures beside it.
type Disk interface {
	IsFile(path string) bool
	// Real returns a path without links.
	Real(path string) string
	ReadFile(path string, limit int64) ([]byte, error)
}

type thisMachine struct{}

func (thisMachine) IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (thisMachine) Real(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (thisMachine) ReadFile(path string, limit int64) ([]byte, error) {
	return bounded.File(path, limit)
}

// locate fills in the paths that the user left out. Where the evidence comes
// from does not matter to trust, since the policy judges it all the same.
func (s Sigstore) locate(file File) (Sigstore, error) {
	if s.Bundle == "" && s.Checksums != "" {
		s.Bundle = s.Checksums + bundleSuffix
	}
	if s.Bundle != "" {
		return s, nil
	}
	s.foundOn = file.Disk
	on := s.disk()
	for _, place := range []string{file.Path, on.Real(file.Path)} {
		if s.Bundle = place + bundleSuffix; on.IsFile(s.Bundle) {
			return s, nil
		}
		// An archive lies beside its checksums, and unpacks one folder below them.
		for _, dir := range []string{filepath.Dir(place), filepath.Join(filepath.Dir(place), "..")} {
			if list := filepath.Join(dir, checksumsName); on.IsFile(list) && on.IsFile(list+bundleSuffix) {
				s.Bundle, s.Checksums = list+bundleSuffix, list
				return s, nil
			}
		}
	}
	return s, fmt.Errorf("there is no %s, and no signed %s in its folder or the one above", file.Path+bundleSuffix, checksumsName)
}

// disk is where the bundle and the checksums lie.
func (s Sigstore) disk() Disk {
	if s.foundOn == nil {
		return thisMachine{}
	}
	return s.foundOn
}

// Signatures returns those of the files that a check would read beside a file which hold a bundle or checksums.
func Signatures(file File) (paths []string) {
	s, err := Sigstore{}.locate(file)
	if err != nil {
		return nil
	}
	if text, _, err := readText(s.disk(), "", s.Bundle); err == nil && bytes.Contains(text, []byte("application/vnd.dev.sigstore.bundle")) {
		paths = append(paths, s.Bundle)
	}
	if s.Checksums == "" {
		return paths
	}
	if text, err := readExact(s.disk(), s.Checksums); err == nil {
		if _, err := parseChecksums(text); err == nil {
			paths = append(paths, s.Checksums)
		}
	}
	return paths
}
