package disk

import (
	"errors"
	"io/fs"
	"path"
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
	// Original is the digest of the file on its machine, if what can be read here is not all of it.
	Original string
	// folders holds each folder in which a name was looked up.
	folders []string
}

// Locate follows links as the machine itself would.
func (d *Disk) Locate(p string) (Place, error) {
	if d.snapshot == nil {
		return d.locate(p)
	}
	if err := d.charge(1); err != nil {
		return Place{Path: p}, err
	}
	found, ok := d.snapshot.places[p]
	if !ok {
		_ = d.charge(newPathWork + int64(len(p)/bytesPerWork)) // the next question gets the error
		found.Place, found.err = d.locate(p)
		d.snapshot.places[p] = found
	}
	return found.Place, found.err
}

func (d *Disk) locate(p string) (Place, error) {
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
			if d.snapshot != nil && d.entry(next).Err != nil && !strings.Contains(p, "..") {
				d.snapshot.Beyond[at.Path] = err
			}
			return at, err
		}
		if links++; path.IsAbs(target) {
			at.Path = "/"
		}
		at.Path, p = d.enter(at.Path, asFolder(target)+"/"+p)
	}
	e := d.entry(at.Path)
	at.Host, at.Info, at.Original = d.Host(at.Path), e.Info, e.Original
	return at, e.Err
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
		if _, inside := cutFolder(dir, m.Path); inside && dir != "/" {
			continue
		}
		if after, ok := cutFolder(full, m.Name); ok && m.Outside {
			return m.Path, after
		} else if ok {
			return "/", m.Path + after
		}
	}
	return dir, rest
}

// linkTarget returns "" for anything but a link.
func (d *Disk) linkTarget(p string, wantFolder bool) (string, error) {
	e := d.entry(p)
	if e.Err == nil && e.Target == "" && wantFolder && !e.Info.IsDir() {
		return "", syscall.ENOTDIR
	}
	return e.Target, e.Err
}
