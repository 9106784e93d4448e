package agents

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/disk"
)

// A Machine is one user's view of a computer, with the project in which the agents start.
type Machine struct {
	*disk.Disk
	// Getenv is the user's environment, or nil if that is not known.
	Getenv func(string) string
	// System is "darwin", "linux" and so on, or empty if the disk does not show it.
	System string
	// Processor is "amd64" and so on, or empty.
	Processor string
	// SystemRoot, if set, is a folder of the disk that stands for / in the paths of system-wide settings and programs.
	SystemRoot string
	// Readings, if not nil, gathers what each file was read as, by its real path.
	Readings map[string]Reading

	startup []startupLine
	// asked holds the variables that were looked for in the start-up files.
	asked  map[string]bool
	parsed map[parsedKey]parsedFile
}

// NewMachine describes a disk. Call [Machine.ReadStartupFiles] unless getenv is exactly what the agent will get.
func NewMachine(d *disk.Disk, getenv func(string) string) *Machine {
	m := &Machine{Disk: d, Getenv: getenv}
	if d.IsThisMachine() {
		m.System, m.Processor = runtime.GOOS, runtime.GOARCH
	} else if d.Exists("/System/Library/CoreServices/SystemVersion.plist") {
		m.System = "darwin"
	}
	return m
}

// systemPaths returns the places of a system-wide file. A copy of unknown origin may be from Linux or a Mac.
func (m *Machine) systemPaths(dir SystemPath, name string) (paths []string) {
	dirs := []string{dir.Linux}
	switch m.System {
	case "darwin":
		dirs = []string{dir.Mac}
	case "windows":
		dirs = []string{dir.Windows}
	case "":
		dirs = slices.Compact([]string{dir.Linux, dir.Mac})
	}
	for _, dir := range dirs {
		if dir != "" {
			paths = append(paths, path.Join(m.SystemRoot, dir, name))
		}
	}
	return paths
}

// FolderOf returns an agent's settings folder.
func (m *Machine) FolderOf(a *Agent) string {
	if moved := m.PathVariable(a.FolderVariable); moved != "" {
		return a.MovedFolder(moved)
	}
	return path.Join(m.Home, a.Folder)
}

// MovedFolder returns the settings folder for a value of the agent's FolderVariable.
func (a *Agent) MovedFolder(value string) string {
	if a.VariableNamesHome {
		return value + "/" + a.Folder
	}
	return value
}

// Find looks for a command on the user's PATH and in the usual folders. It returns "" if there is none.
func (m *Machine) Find(name string) string {
	var dirs []string
	if m.Getenv != nil {
		// The agent finds nothing in a folder that its own user may not enter.
		dirs = slices.DeleteFunc(m.searchPath(), func(dir string) bool {
			_, err := m.Locate(path.Join(disk.Slashed(dir), name))
			return err != nil && !disk.Absent(err)
		})
	}
	for _, dir := range []string{".local/bin", "bin", "go/bin", ".cargo/bin", ".npm-global/bin", ".bun/bin", ".volta/bin"} {
		dirs = append(dirs, path.Join(m.Home, dir))
	}
	dirs = append(dirs, m.Glob(m.Home+"/.nvm/versions/node", "*", "bin")...)
	for _, dir := range []string{"/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"} {
		dirs = append(dirs, m.SystemRoot+dir)
	}
	for _, dir := range dirs {
		p := path.Join(disk.Slashed(dir), name)
		if m.System == "windows" && !m.IsFile(p) {
			p += ".exe"
		}
		if path.IsAbs(p) && m.IsFile(p) {
			return p
		}
	}
	return ""
}

func (m *Machine) searchPath() []string {
	if m.System == "windows" {
		return strings.Split(strings.ReplaceAll(m.Getenv("PATH"), `"`, ""), ";")
	}
	return strings.Split(m.Getenv("PATH"), ":")
}

// Used reports whether this user has settings of their own for the agent.
func (s *Settings) Used() bool {
	// The gate keeps its ledger in Claude Code's folder, whichever agent it serves.
	folder := s.folder()
	return s.IsDir(folder) && !slices.Equal(s.Glob(folder, "*"), []string{folder + "/deletion-ledger"})
}

// Installed reports whether the agent is on the machine, or has been given a hook in the project.
func (s *Settings) Installed() bool {
	// A managed install writes the same files whether or not an agent is there.
	forAll := slices.ContainsFunc(s.Hooks, func(h *Hook) bool { return h.File.Scope == ManagedScope && mentionsGate(h.Command) })
	showsAgent := func(f *File) bool { return !f.Borrowed && (f.Scope != ManagedScope || !forAll) }
	return s.Used() ||
		slices.ContainsFunc(s.Agent.Programs, func(name string) bool { return s.Find(name) != "" }) ||
		slices.ContainsFunc(s.Agent.Signs, func(p string) bool {
			rest, inHome := strings.CutPrefix(p, "~")
			return inHome && s.Exists(s.Home+rest) || !inHome && s.Exists(s.SystemRoot+p)
		}) ||
		slices.ContainsFunc(s.Files, func(f *File) bool {
			return showsAgent(f) && (f.Scope != ProjectScope || f.dropped || mentionsGate(f.doc))
		}) ||
		slices.ContainsFunc(s.Hooks, func(h *Hook) bool { return showsAgent(h.File) })
}

// A version is the numbers of a release, or nil if they are not known.
type version []int

func parseVersion(text string) (v version) {
	for _, part := range compiled(`(?:^|/)(\d+)\.(\d+)\.(\d+)(?:-\d+)?(?:/|$)`).FindStringSubmatch(text) {
		if n, err := strconv.Atoi(part); err == nil {
			v = append(v, n)
		}
	}
	return v
}

// before is false for a version that is not known.
func (v version) before(other ...int) bool { return v != nil && slices.Compare(v, other) < 0 }

// version reads the agent's version from its package, or from the name of its file or folder.
func (s *Settings) version() version {
	program := s.Find(s.Agent.Programs[0])
	if program == "" {
		return nil
	}
	real := s.Real(program)
	dir := path.Dir(real)
	ofPackage := func(dir string) string { return textAt(s.peekAtState(dir+"/package.json", plainJSON), "version") }
	return parseVersion(cmp.Or(ofPackage(dir), ofPackage(path.Dir(dir)), path.Base(dir)+"/"+path.Base(real)))
}
