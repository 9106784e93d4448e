package disk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks is how many symbolic links one path may lead through.
const maxLinks = 40

// A Place is where a path leads.
type Place struct {
	Path string      // free of links, as far as it exists
	Host string      // on this machine
	Info fs.FileInfo // nil with an error
	// folders holds each folder in which a name was looked up.
	folders []string
}

// Locate follows links as the machine itself would.
func (d *Disk) Locate(p string) (Place, error) {
	var at Place
	at.Path, p = d.enter("/", asFolder(Slashed(p)))
	for links := 0; p != ""; {
		var name string
		name, p, _ = strings.Cut(p, "/")
		if name == "" || name == "." {
			continue
		}
		next := path.Join(at.Path, name)
		if name == ".." {
			at.Path, p = d.enter(next, p)
			continue
		}
		at.folders = append(at.folders, at.Path)
		target, err := d.linkTarget(next, p != "")
		switch {
		case err == nil && target == "":
			at.Path = next
			continue
		case err == nil && links == maxLinks:
			err = errors.New("too many links")
		}
		if err != nil {
			at.Path = path.Join(next, p)
			at.Host = d.Host(at.Path)
			return at, withoutPath(err)
		}
		if links++; path.IsAbs(target) {
			at.Path = "/"
		}
		at.Path, p = d.enter(at.Path, asFolder(target)+"/"+p)
	}
	at.Host = d.Host(at.Path)
	var err error
	at.Info, err = os.Stat(at.Host)
	return at, withoutPath(err)
}

// asFolder keeps the meaning of a trailing slash, after which a file is not found.
func asFolder(p string) string {
	if strings.HasSuffix(p, "/") {
		return p + "."
	}
	return p
}

// enter skips to a mount that rest leads into, since its parents need not be on the disk.
func (d *Disk) enter(dir, rest string) (string, string) {
	full := strings.TrimSuffix(dir, "/") + "/" + strings.TrimLeft(rest, "/")
	for _, m := range d.mounts {
		if _, inside := cutFolder(dir, m.path); inside && dir != "/" {
			continue
		}
		if after, ok := cutFolder(full, m.name); ok {
			return m.path, after
		}
	}
	return dir, rest
}

// linkTarget returns "" for anything but a link.
func (d *Disk) linkTarget(p string, wantFolder bool) (string, error) {
	info, err := os.Lstat(d.Host(p))
	switch {
	case err != nil:
		return "", err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(d.Host(p))
		return filepath.ToSlash(Slashed(target)), err
	case wantFolder && !info.IsDir():
		return "", syscall.ENOTDIR
	}
	return "", nil
}
