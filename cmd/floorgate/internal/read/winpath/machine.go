package winpath

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A Machine says how bash spells paths where the gate runs. On Windows that is Git Bash, for which C:\Users is /c/Users.
// With its paths spelled so, the rules for Unix hold on Windows too. The zero Machine is Unix, and changes no path.
type Machine struct{ Windows bool }

// MachineOf tells Windows by the user's home, which no tool call can choose.
func MachineOf(home string) Machine { return Machine{Windows: HasDrive(home)} }

// InBash spells a path with slashes, and with /c for the drive C:. A drive starts the path anew wherever it stands, since
// a folder may have been joined to it.
func (m Machine) InBash(p string) string {
	if !m.Windows {
		return p
	}
	names := strings.Split(strings.ReplaceAll(p, `\`, "/"), "/")
	for i := len(names) - 1; i >= 0; i-- {
		if len(names[i]) == 2 && HasDrive(names[i]) {
			names[i] = "/" + strings.ToLower(names[i][:1])
			return strings.Join(names[i:], "/")
		}
	}
	if p = strings.Join(names, "/"); HasDrive(p) { // as in D:photos, which starts from the current folder of that drive
		return word.Unknown + "/" + p[2:]
	}
	return p
}

// Folder is [Machine.InBash] for a folder that the agent or the environment names. The result is empty unless the
// folder is absolute, and for one on a share.
func (m Machine) Folder(dir string) string {
	if dir = m.InBash(dir); !strings.HasPrefix(dir, "/") || m.Windows && strings.HasPrefix(dir, "//") {
		return ""
	}
	return dir
}

// Native spells a path as the system takes it. On Windows, one that is on no drive, such as /tmp, stays as it is.
func (m Machine) Native(p string) string {
	if !m.Windows {
		return p
	}
	inBash := m.InBash(p)
	if letter, rest, _ := strings.Cut(strings.TrimPrefix(inBash, "/"), "/"); len(letter) == 1 && inBash[0] == '/' && HasDrive(letter+":") {
		return strings.ToUpper(letter) + ":/" + rest
	}
	return p
}
