// Package disk reads a machine's files by the paths that its own programs use. The machine may be this one, a
// mounted disk or a collected copy. Nothing outside its root, its home and its project can be reached, even by a link.
package disk

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Disk takes and returns absolute paths with forward slashes.
type Disk struct {
	// Home and Project are paths on the disk. Project may be empty.
	Home, Project string

	root   string // a folder of this machine
	mounts []mount
}

// A mount is another name for the home or the project: the one under which the user gave it.
type mount struct {
	name, path string
	// host is where the folder lies on this machine, if that is outside the root.
	host string
}

// Open takes three folders of this machine. The project may be empty.
func Open(root, home, project string) (*Disk, error) {
	d := &Disk{}
	var err error
	if d.root, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	if !d.IsDir("/") {
		return nil, fmt.Errorf("the root %s is not a folder", root)
	}
	if d.Home, err = d.mount("home", home); err == nil && project != "" {
		d.Project, err = d.mount("project", project)
	}
	return d, err
}

// mount returns the path that a folder of this machine has on the disk.
func (d *Disk) mount(role, dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	m := mount{name: Slashed(abs), path: Slashed(abs), host: abs}
	if inner, ok := d.withinRoot(abs); ok {
		m.path, m.host = inner, ""
		if root, err := filepath.EvalSymlinks(d.root); err == nil && !d.IsThisMachine() {
			d.mounts = append(d.mounts, mount{name: path.Join(Slashed(root), inner), path: inner})
		}
	} else if real, err := filepath.EvalSymlinks(abs); err == nil {
		m.host = real
		d.mounts = append(d.mounts, mount{Slashed(real), m.path, real})
	}
	if !d.IsThisMachine() || m.host != "" {
		d.mounts = append(d.mounts, m)
	}
	if !d.IsDir(m.path) {
		return "", fmt.Errorf("the %s %s is not a folder", role, dir)
	}
	return m.path, nil
}

// withinRoot also sees through a link that leads to the root, as /tmp does on a Mac.
func (d *Disk) withinRoot(abs string) (string, bool) {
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

// IsThisMachine reports whether the root is this machine's own.
func (d *Disk) IsThisMachine() bool { return d.root == filepath.Dir(d.root) }

// IsOutsideRoot reports whether a path lies in a home or a project that was copied out of its machine. Where it
// lay on that machine is then not known.
func (d *Disk) IsOutsideRoot(p string) bool {
	return slices.ContainsFunc(d.mounts, func(m mount) bool { return m.host != "" && IsUnder(p, m.path) })
}

// Slashed drops a Windows drive, which the root stands for.
func Slashed(p string) string {
	if len(p) > 2 && p[1] == ':' && (p[2] == '\\' || p[2] == '/') {
		return strings.ReplaceAll(p[2:], `\`, "/")
	}
	return p
}

// IsUnder reports whether a path is a folder or lies inside it.
func IsUnder(p, dir string) bool {
	_, ok := cutFolder(p, dir)
	return ok
}

func cutFolder(p, dir string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(p, strings.TrimSuffix(dir, "/"))
	return rest, ok && (rest == "" || rest[0] == '/')
}

// Host returns where a path lies on this machine. It follows no link.
func (d *Disk) Host(p string) string {
	for _, m := range d.mounts {
		if rest, ok := cutFolder(p, m.path); ok && m.host != "" {
			return filepath.Join(m.host, filepath.FromSlash(rest))
		}
	}
	return filepath.Join(d.root, filepath.FromSlash(p))
}

// Names returns a path, and the other names that it has through the home and the project as the user gave them.
func (d *Disk) Names(p string) []string {
	all := []string{p}
	for _, m := range d.mounts {
		if rest, ok := cutFolder(p, m.path); ok {
			all = append(all, m.name+rest)
		}
	}
	return all
}

// Show names a path the same way on every machine: ~ is the home and . the project.
func (d *Disk) Show(p string) string {
	p = path.Join(d.enter("/", Slashed(p)))
	inHome, isHome := cutFolder(p, d.Home)
	if inProject, ok := cutFolder(p, d.Project); ok && len(d.Project) > 1 && (!isHome || len(inProject) < len(inHome)) {
		return "." + inProject
	}
	if isHome {
		return "~" + inHome
	}
	return p
}

// ProjectFolders lists the folders from the top of the project's git work tree down to the project.
func (d *Disk) ProjectFolders() []string {
	if d.Project == "" {
		return nil
	}
	var folders []string
	for dir := d.Project; dir != "/"; dir = path.Dir(dir) {
		folders = slices.Insert(folders, 0, dir)
		if d.Exists(dir + "/.git") {
			return folders
		}
	}
	return []string{d.Project}
}
