package audit

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// A machine is what one audit looks at, and what it has read so far.
type machine struct {
	*disk
	Options
	// system is "darwin", "linux" and so on, or empty if the disk does not show it.
	system  string
	startup []startupLine
	// programs holds each file that was inspected, by its real path.
	programs map[string]*programFile
	inputs   []verify.Input
}

func newMachine(o Options) (*machine, error) {
	d, err := openDisk(o.Root, o.Home, o.Project)
	if err != nil {
		return nil, err
	}
	m := &machine{disk: d, Options: o, programs: map[string]*programFile{}}
	if d.whole() {
		m.system = runtime.GOOS
	} else if d.exists("/System/Library/CoreServices/SystemVersion.plist") {
		m.system = "darwin"
	}
	for _, in := range [][2]string{{"root", o.Root}, {"home", o.Home}, {"project", o.Project}} {
		if in[1] != "" {
			m.inputs = append(m.inputs, verify.Input{Role: in[0], Name: in[1]})
		}
	}
	m.startup = m.readStartup()
	return m, nil
}

func (m *machine) record(role, host string, contents []byte) {
	if !slices.ContainsFunc(m.inputs, func(in verify.Input) bool { return in.Name == host }) {
		m.inputs = append(m.inputs, verify.NewInput(role, host, contents))
	}
}

// systemPaths chooses between the Linux path and the Mac's. A copy of unknown origin gets both.
func (m *machine) systemPaths(linux string, mac ...string) (paths []string) {
	if m.system != "darwin" && linux != "" {
		paths = append(paths, linux)
	}
	if m.system == "darwin" || m.system == "" {
		paths = append(paths, mac...)
	}
	return paths
}

// folder is the client's settings folder.
func (s *survey) folder() string {
	moved := s.pathVariable(s.client.variable)
	switch {
	case moved == "":
		return path.Join(s.home, s.client.folder)
	case s.client.variable == "GEMINI_CLI_HOME":
		return path.Join(moved, s.client.folder)
	}
	return moved
}

// spellings adds the names that a path has through the folders on the command line.
func (m *machine) spellings(p string) []string {
	all := []string{p}
	for _, mount := range m.mounts {
		if rest, ok := under(p, mount.path); ok {
			all = append(all, mount.spelling+rest)
		}
	}
	return all
}

// find looks for a command in this process's PATH, if it is the audited user's, and in the usual folders.
func (m *machine) find(name string) string {
	var dirs []string
	if m.Getenv != nil {
		dirs = filepath.SplitList(m.Getenv("PATH"))
	}
	for _, dir := range []string{".local/bin", "bin", "go/bin", ".cargo/bin", ".npm-global/bin", ".bun/bin", ".volta/bin"} {
		dirs = append(dirs, path.Join(m.home, dir))
	}
	dirs = slices.Concat(dirs, m.glob(m.home+"/.nvm/versions/node", "*", "bin"), []string{"/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"})
	for _, dir := range dirs {
		if p := path.Join(slashed(dir), name); path.IsAbs(p) && m.isFile(p) {
			return p
		}
	}
	return ""
}

// installed reports whether the client is on the machine, or has been wired for the project.
func (s *survey) installed() bool {
	// The reference gate makes its ledger in Claude Code's folder whichever agent it serves.
	used := s.isDir(s.folder()) && !slices.Equal(s.glob(s.folder(), "*"), []string{s.folder() + "/deletion-ledger"})
	return used ||
		slices.ContainsFunc(s.client.programs, func(name string) bool { return s.find(name) != "" }) ||
		slices.ContainsFunc(s.client.traces, func(p string) bool { return s.exists(strings.Replace(p, "~", s.home, 1)) }) ||
		slices.ContainsFunc(s.sources, func(src *source) bool {
			return !src.borrowed && (src.scope != projectScope || len(s.Harnesses) == 1 || src.dropped || mentionsGate(src.doc))
		}) ||
		slices.ContainsFunc(s.hooks, func(h *hook) bool { return !h.source.borrowed })
}

var versionNumber = regexp.MustCompile(`(?:^|/)(\d+)\.(\d+)\.(\d+)(?:/|$)`)

// version reads the client's version from its package, or from the name of its file or folder.
func (s *survey) version() []int {
	program := s.find(s.client.programs[0])
	if program == "" {
		return nil
	}
	real := s.real(program)
	dir := path.Dir(real)
	text := cmp.Or(textAt(s.peek(dir+"/package.json", plainJSON), "version"), textAt(s.peek(path.Dir(dir)+"/package.json", plainJSON), "version"),
		path.Base(dir)+"/"+path.Base(real))
	var numbers []int
	for _, part := range versionNumber.FindStringSubmatch(text) {
		if n, err := strconv.Atoi(part); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// olderThan is false for a client whose version is not known.
func (s *survey) olderThan(version ...int) bool {
	have := s.version()
	return have != nil && slices.Compare(have, version) < 0
}

// OnlyHome returns the home folder of the one user under a root.
func OnlyHome(root string) (string, error) {
	d, err := openDisk(root, root, "")
	if err != nil {
		return "", err
	}
	var homes []string
	for _, dir := range slices.Concat(d.glob("/Users", "[^.]*"), d.glob("/home", "[^.]*")) {
		if d.isDir(dir) && dir != "/Users/Shared" && dir != "/Users/Guest" {
			homes = append(homes, filepath.Join(root, dir))
		}
	}
	if len(homes) != 1 {
		return "", fmt.Errorf("%s has %d home folders %q\nname one with --home", root, len(homes), homes)
	}
	return homes[0], nil
}
