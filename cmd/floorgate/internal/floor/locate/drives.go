package locate

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
)

// drives is the filesystem of Windows under the paths of Git Bash. What lies on no drive, such as /usr, is missing.
type drives struct{ native Filesystem }

// nativePath returns C:/Users for /c/Users, and the empty string for a path that is on no drive.
func nativePath(p string) string {
	if p = (winpath.Machine{Windows: true}).Native(p); winpath.HasDrive(p) {
		return p
	}
	return ""
}

func (d drives) Stat(p string) Entry {
	if p = nativePath(p); p == "" {
		return Entry{}
	}
	return d.native.Stat(p)
}

func (d drives) List(dir string, limit int) (names []string, read int) {
	if dir = nativePath(dir); dir == "" {
		return nil, 0
	}
	return d.native.List(dir, limit)
}

func (d drives) Files(dir string, limit int) (names []string, read int) {
	if dir = nativePath(dir); dir == "" {
		return nil, 0
	}
	return d.native.Files(dir, limit)
}

func (d drives) Read(p string, limit int) (text string, ok bool) {
	if p = nativePath(p); p == "" {
		return "", false
	}
	return d.native.Read(p, limit)
}

// namesOnDrive returns the drive and the names of a resolved path in lower case. It returns nil if the path is on no
// drive, and always on Unix.
func (l *Locator) namesOnDrive(p string) []string {
	if !l.machine.Windows {
		return nil
	}
	return windowsNames(nativePath(p))
}

// isSystemOnDrive reports whether a resolved path is a system folder of Windows.
func (l *Locator) isSystemOnDrive(p string) bool {
	names := l.namesOnDrive(p)
	return len(names) > 1 && l.isSystemOnWindows(names)
}

// isTemporaryOnDrive reports whether a resolved path is or lies in a temporary folder outside the homes.
func (l *Locator) isTemporaryOnDrive(p string) bool {
	names := l.namesOnDrive(p)
	return len(names) > 1 && (l.isSystemTemporary(names) || l.edges.Delete.Windows.Places.Get().Disposable.Has(names[1]))
}

// isCacheOnDrive reports whether a resolved path is or lies in a home's temporary folder, or in a cache that only Windows has.
// Any home counts, since %TEMP% often names the user's own by a short name such as DEV~1.
func (l *Locator) isCacheOnDrive(p string) bool {
	if !l.machine.Windows {
		return false
	}
	home := l.homeOf(p)
	return home != "" &&
		l.edges.Delete.Windows.Places.Get().DisposableInHome.Any(func(folder string) bool { return withinFold(p, home+"/"+folder) })
}

// homeOnDrive returns the folder in a drive's Users that holds a resolved path, or is that path.
func (l *Locator) homeOnDrive(p string) string {
	if names := l.namesOnDrive(p); len(names) > 2 && l.edges.Delete.Windows.Places.Get().Homes.Match(names[1]) {
		return prefixLike(p, "/*/*/*")
	}
	return ""
}

// isDrive reports whether a resolved path is a whole drive.
func (l *Locator) isDrive(p string) bool { return len(l.namesOnDrive(p)) == 1 }
