// Package disk reads a machine's files by the paths that its own programs use. The machine may be this one, a
// mounted disk, a copy or a [Snapshot]. Nothing outside its root, its home and its project can be reached, even by a link.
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
	// Home and Project are paths on the disk. Either may be empty.
	Home, Project string

	root   string // a folder of this machine
	mounts []Mount
	// shortHome and shortProject are the folders that the user named, which Show calls ~ and a dot.
	shortHome, shortProject string
	// snapshot, if set, answers before the machine does.
	snapshot *Snapshot
	unread   *[]Unread
}

// A Mount is another name for a home or the project: the one under which the user gave it.
type Mount struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Outside says that the folder lies outside the root, at host.
	Outside bool `json:"outside,omitempty"`
	host    string
}

// A Layout is what [Replay] needs to name paths as the disk did.
type Layout struct {
	Home    string  `json:"home,omitempty"`
	Project string  `json:"project,omitempty"`
	Mounts  []Mount `json:"mounts,omitempty"`
}

// Layout returns the folders that were named, and their other names.
func (d *Disk) Layout() Layout { return Layout{d.shortHome, d.shortProject, d.mounts} }

// Open takes three folders of this machine. The home and the project may be empty, and may also be given by their
// paths inside the root.
func Open(root, home, project string) (*Disk, error) {
	d := &Disk{unread: &[]Unread{}}
	var err error
	if d.root, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	if !d.IsDir("/") {
		return nil, fmt.Errorf("the root %s is not a folder", root)
	}
	if home != "" {
		d.Home, err = d.mount("home", home)
	}
	if err == nil && project != "" {
		d.Project, err = d.mount("project", project)
	}
	d.shortHome, d.shortProject = d.Home, d.Project
	return d, err
}

// For returns the same disk as a user sees it from a project, which may be empty.
func (d *Disk) For(home, project string) *Disk {
	view := *d
	view.Home, view.Project, view.unread = home, project, &[]Unread{}
	return &view
}

// AddHome lets the settings name a home inside the root by where it lies on this machine, as [Open] does.
func (d *Disk) AddHome(home string) {
	if d.IsReplay() || d.IsThisMachine() {
		return
	}
	d.mountInside(home)
	d.mounts = append(d.mounts, Mount{Name: Slashed(d.Host(home)), Path: home})
	if d.snapshot != nil {
		clear(d.snapshot.places)
	}
}

// OnDisk returns the path that a folder of this machine has on the disk, if it lies inside the root.
func (d *Disk) OnDisk(dir string) (string, bool) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", false
	}
	return d.withinRoot(abs)
}

// mount returns the path that a folder has on the disk.
func (d *Disk) mount(role, dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if _, within := d.withinRoot(abs); !within && d.meansInside(dir) {
		abs = filepath.Join(d.root, path.Clean(Slashed(dir)))
	}
	m := Mount{Name: Slashed(abs), Path: Slashed(abs), Outside: true, host: abs}
	if inner, ok := d.withinRoot(abs); ok {
		m.Path, m.Outside, m.host = inner, false, ""
		d.mountInside(inner)
	} else if real, err := filepath.EvalSymlinks(abs); err == nil {
		m.host = real
		d.mounts = append(d.mounts, Mount{Slashed(real), m.Path, true, real})
	}
	if !d.IsThisMachine() || m.Outside {
		d.mounts = append(d.mounts, m)
	}
	if !d.IsDir(m.Path) {
		return "", fmt.Errorf("the %s %s is not a folder", role, abs)
	}
	return m.Path, nil
}

func (d *Disk) mountInside(p string) {
	if root, err := filepath.EvalSymlinks(d.root); err == nil && !d.IsThisMachine() {
		d.mounts = append(d.mounts, Mount{Name: path.Join(Slashed(root), p), Path: p})
	}
}

// meansInside reports whether a path is the audited machine's own. One that looks like a home always is, so that a
// home which the root lacks is never replaced by this machine's.
func (d *Disk) meansInside(dir string) bool {
	p := path.Clean(Slashed(dir))
	if !path.IsAbs(p) || d.IsThisMachine() {
		return false
	}
	inHome := d.Home != "" && IsUnder(p, d.Home)
	if inHome && d.IsOutsideRoot(d.Home) {
		return false
	}
	return inHome || path.Dir(p) == "/Users" || path.Dir(p) == "/home" || p == "/root" || d.IsDir(p)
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
func (d *Disk) IsThisMachine() bool { return !d.IsReplay() && d.root == filepath.Dir(d.root) }

// IsOutsideRoot reports whether a path lies in a home or a project that was copied out of its machine. Where it
// lay on that machine is then not known.
func (d *Disk) IsOutsideRoot(p string) bool {
	return slices.ContainsFunc(d.mounts, func(m Mount) bool { return m.Outside && IsUnder(p, m.Path) })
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

// Host returns where a path lies on this machine. It follows no link. In a replay it is empty.
func (d *Disk) Host(p string) string {
	if d.IsReplay() {
		return ""
	}
	for _, m := range d.mounts {
		if rest, ok := cutFolder(p, m.Path); ok && m.host != "" {
			return filepath.Join(m.host, filepath.FromSlash(rest))
		}
	}
	return filepath.Join(d.root, filepath.FromSlash(p))
}

// Names returns a path, and the other names that it has through the home and the project as the user gave them.
func (d *Disk) Names(p string) []string {
	all := []string{p}
	for _, m := range d.mounts {
		if rest, ok := cutFolder(p, m.Path); ok {
			all = append(all, m.Name+rest)
		}
	}
	return all
}

// Show names a path for a reader: ~ is the home and . the project, if the user named them.
func (d *Disk) Show(p string) string {
	p = path.Join(d.enter("/", Slashed(p)))
	inHome, isHome := cutFolder(p, d.shortHome)
	isHome = isHome && d.shortHome != ""
	if inProject, ok := cutFolder(p, d.shortProject); ok && len(d.shortProject) > 1 && (!isHome || len(inProject) < len(inHome)) {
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
