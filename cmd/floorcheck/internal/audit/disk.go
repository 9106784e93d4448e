package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
)

// maxLinks is how many symbolic links one path may lead through.
const maxLinks = 40

// A disk is the audited machine's files. Its paths are absolute, slashed, and
// spelled as that machine's programs would spell them. Nothing outside the root,
// the home and the project can be reached through it, links included.
type disk struct {
	root          string // on this machine
	home, project string // project may be empty
	mounts        []mount
}

// A mount is a folder that was named on the command line. A path under one of
// its spellings is not rebased onto the root.
type mount struct {
	spelling, path string
	// host is set for a folder outside the root.
	host string
}

// openDisk takes three folders of this machine. The project may be empty.
func openDisk(root, home, project string) (*disk, error) {
	d := &disk{}
	var err error
	if d.root, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	if !d.isDir("/") {
		return nil, fmt.Errorf("the root %s is not a folder", root)
	}
	if d.home, err = d.mount("home", home); err == nil && project != "" {
		d.project, err = d.mount("project", project)
	}
	return d, err
}

func (d *disk) mount(role, dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	m := mount{spelling: slashed(abs), path: slashed(abs), host: abs}
	if inner, ok := d.withinRoot(abs); ok {
		m.path, m.host = inner, ""
		if root, err := filepath.EvalSymlinks(d.root); err == nil && !d.whole() {
			d.mounts = append(d.mounts, mount{spelling: path.Join(slashed(root), inner), path: inner})
		}
	} else if real, err := filepath.EvalSymlinks(abs); err == nil {
		m.host = real
		d.mounts = append(d.mounts, mount{slashed(real), m.path, real})
	}
	if !d.whole() || m.host != "" {
		d.mounts = append(d.mounts, m)
	}
	if !d.isDir(m.path) {
		return "", fmt.Errorf("the %s %s is not a folder", role, dir)
	}
	return m.path, nil
}

// withinRoot also sees through a link that leads to the root, as /tmp does on a Mac.
func (d *disk) withinRoot(abs string) (string, bool) {
	root, _ := os.Stat(d.root)
	for dir := abs; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, root) {
			return path.Join("/", filepath.ToSlash(abs[len(dir):])), true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// whole reports whether the root is this machine's own.
func (d *disk) whole() bool { return d.root == filepath.Dir(d.root) }

// slashed drops a Windows drive, which the root stands for.
func slashed(p string) string {
	if len(p) > 2 && p[1] == ':' && (p[2] == '\\' || p[2] == '/') {
		return strings.ReplaceAll(p[2:], `\`, "/")
	}
	return p
}

func under(p, dir string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(p, strings.TrimSuffix(dir, "/"))
	return rest, ok && (rest == "" || rest[0] == '/')
}

// host maps a path that is free of links to this machine.
func (d *disk) host(p string) string {
	for _, m := range d.mounts {
		if rest, ok := under(p, m.path); ok && m.host != "" {
			return filepath.Join(m.host, filepath.FromSlash(rest))
		}
	}
	return filepath.Join(d.root, filepath.FromSlash(p))
}

// A place is where a path leads.
type place struct {
	path string // free of links, as far as it exists
	host string
	info fs.FileInfo // nil with an error
	// folders holds each folder in which a name was looked up.
	folders []string
}

// locate follows links as the audited machine would.
func (d *disk) locate(p string) (place, error) {
	var at place
	at.path, p = d.enter("/", asFolder(slashed(p)))
	for links := 0; p != ""; {
		var name string
		name, p, _ = strings.Cut(p, "/")
		if name == "" || name == "." {
			continue
		}
		next := path.Join(at.path, name)
		if name == ".." {
			at.path, p = d.enter(next, p)
			continue
		}
		at.folders = append(at.folders, at.path)
		target, err := d.linkTarget(next, p != "")
		switch {
		case err == nil && target == "":
			at.path = next
			continue
		case err == nil && links == maxLinks:
			err = errors.New("too many links")
		}
		if err != nil {
			at.path = path.Join(next, p)
			at.host = d.host(at.path)
			return at, bounded.WithoutPath(err)
		}
		if links++; path.IsAbs(target) {
			at.path = "/"
		}
		at.path, p = d.enter(at.path, asFolder(target)+"/"+p)
	}
	at.host = d.host(at.path)
	var err error
	at.info, err = os.Stat(at.host)
	return at, bounded.WithoutPath(err)
}

// asFolder keeps the meaning of a trailing slash, after which a file is not found.
func asFolder(p string) string {
	if strings.HasSuffix(p, "/") {
		return p + "."
	}
	return p
}

// enter skips to a mount that rest leads into, since its parents need not be on the disk.
func (d *disk) enter(dir, rest string) (string, string) {
	full := strings.TrimSuffix(dir, "/") + "/" + strings.TrimLeft(rest, "/")
	for _, m := range d.mounts {
		if _, inside := under(dir, m.path); inside && dir != "/" {
			continue
		}
		if after, ok := under(full, m.spelling); ok {
			return m.path, after
		}
	}
	return dir, rest
}

// linkTarget returns "" for anything but a link.
func (d *disk) linkTarget(p string, wantFolder bool) (string, error) {
	info, err := os.Lstat(d.host(p))
	switch {
	case err != nil:
		return "", err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(d.host(p))
		return filepath.ToSlash(slashed(target)), err
	case wantFolder && !info.IsDir():
		return "", syscall.ENOTDIR
	}
	return "", nil
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

func (d *disk) exists(p string) bool {
	_, err := d.locate(p)
	return err == nil
}

func (d *disk) isDir(p string) bool {
	at, err := d.locate(p)
	return err == nil && at.info.IsDir()
}

func (d *disk) isFile(p string) bool {
	at, err := d.locate(p)
	return err == nil && at.info.Mode().IsRegular()
}

// real is the path without links, as far as it exists.
func (d *disk) real(p string) string {
	at, _ := d.locate(p)
	return at.path
}

var errIrregular = errors.New("it is not a regular file")

// read returns a regular file of at most limit bytes. It never opens a pipe or a device.
func (d *disk) read(p string, limit int64) ([]byte, place, error) {
	at, err := d.locate(p)
	switch {
	case err != nil:
		return nil, at, err
	case !at.info.Mode().IsRegular():
		return nil, at, errIrregular
	}
	contents, err := bounded.File(at.host, limit)
	return contents, at, err
}

// maxEntries bounds what one folder adds to a search.
const maxEntries = 1000

// glob returns the paths under dir that match one pattern for each level, in order.
func (d *disk) glob(dir string, patterns ...string) []string {
	at, err := d.locate(dir)
	if err != nil {
		return nil
	}
	if len(patterns) == 0 {
		return []string{dir}
	}
	if !at.info.IsDir() {
		return nil
	}
	entries, _ := os.ReadDir(at.host) // what could be listed
	var found []string
	for _, entry := range entries[:min(len(entries), maxEntries)] {
		if ok, _ := path.Match(patterns[0], entry.Name()); ok {
			found = append(found, d.glob(path.Join(dir, entry.Name()), patterns[1:]...)...)
		}
	}
	return found
}

// show names a path the same way on every machine: ~ is the home and . the project.
func (d *disk) show(p string) string {
	dir, rest := d.enter("/", slashed(p))
	p = path.Join(dir, rest)
	inHome, isHome := under(p, d.home)
	if inProject, ok := under(p, d.project); ok && len(d.project) > 1 && (!isHome || len(inProject) < len(inHome)) {
		return "." + inProject
	}
	if isHome {
		return "~" + inHome
	}
	return p
}

// projectFolders lists the folders from the top of the project's git work tree down to the project.
func (d *disk) projectFolders() []string {
	if d.project == "" {
		return nil
	}
	var folders []string
	for dir := d.project; dir != "/"; dir = path.Dir(dir) {
		folders = slices.Insert(folders, 0, dir)
		if d.exists(dir + "/.git") {
			return folders
		}
	}
	return []string{d.project}
}
