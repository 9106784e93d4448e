package corpus

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Fixture is the world in which a command is judged. Its paths and values
// hold placeholders, and use forward slashes.
//
// The caller chooses a scratch root for each fixture Name. The root is an
// absolute path without links, lies in no git work tree, and holds no character
// that a shell would need quoted. It lies inside a temporary tree if InTemp is
// set, and outside all of them otherwise.
type Fixture struct {
	// Name identifies the fixture. Fixtures with one name differ only in Mode.
	Name string `json:"-"`
	// Mode is the agent's permission mode. When it is empty, none is sent.
	Mode string `json:"-"`

	// Home is the value of HOME, and lies under the root.
	Home string `json:"home"`
	// Project is the project folder that the agent names, or empty for none.
	Project string `json:"project,omitempty"`
	// Cwd is the working directory in the hook's payload. Like Project, it
	// may lie outside the root, and then it need not exist.
	Cwd    string `json:"cwd"`
	InTemp bool   `json:"in_temp,omitempty"`
	// Added is a further working folder that the user gave the agent's client, or empty. Cwd lies in it.
	Added string `json:"added,omitempty"`

	Dirs  []string          `json:"dirs,omitempty"`
	Files []string          `json:"files,omitempty"` // empty regular files
	Texts map[string]string `json:"texts,omitempty"` // regular files, to what they hold
	Links map[string]string `json:"links,omitempty"` // symbolic links, to their targets
	Env   map[string]string `json:"env,omitempty"`   // added to the hook's environment
}

var repeatBlock = regexp.MustCompile(`(?s)\{\{repeat ([0-9]{1,7})\}\}(.*?)\{\{end\}\}`)

// Expand returns text as it reads with f laid out under root. It replaces
// {{root}}, {{home}} and {{project}} by those paths, and {{repeat N}}x{{end}}
// by N copies of x. Other text in braces stays as it is.
func (f Fixture) Expand(root, text string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return repeatBlock.ReplaceAllStringFunc(f.expandPaths(root, text), func(block string) string {
		count, body := splitRepeat(block)
		return strings.Repeat(body, count)
	})
}

func (f Fixture) expandPaths(root, text string) string {
	text = strings.ReplaceAll(text, "{{project}}", f.Project)
	text = strings.ReplaceAll(text, "{{home}}", f.Home)
	return strings.ReplaceAll(text, "{{root}}", root)
}

func splitRepeat(block string) (count int, body string) {
	head, rest, _ := strings.Cut(strings.TrimPrefix(block, "{{repeat "), "}}")
	count, _ = strconv.Atoi(head) // repeatBlock admits only a short run of digits
	return count, strings.TrimSuffix(rest, "{{end}}")
}

// A Kind is the type of an [Entry]. The zero value is invalid.
type Kind int

// The kinds of entry.
const (
	Dir Kind = iota + 1
	File
	Link
)

// An Entry is one folder, file or symbolic link of a fixture.
type Entry struct {
	Path   string // absolute
	Kind   Kind
	Target string // of a link; it may be relative, and need not exist
	Text   string // of a file
}

// Entries lists what to create under root, each folder before its contents.
// The root itself, and a project or working directory outside it, are left out.
func (f Fixture) Entries(root string) []Entry {
	byPath := map[string]Entry{}
	for _, e := range f.declared(root) {
		byPath[e.Path] = e
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b Entry) int {
		return strings.Compare(a.Path, b.Path)
	})
}

// declared lists every entry and its parents, with repeats.
func (f Fixture) declared(root string) []Entry {
	var entries []Entry
	add := func(e Entry) {
		for e.Path = f.expandPaths(root, e.Path); strings.HasPrefix(e.Path, root+"/"); {
			entries = append(entries, e)
			e = Entry{Path: path.Dir(e.Path), Kind: Dir}
		}
	}
	for _, dir := range slices.Concat([]string{f.Home, f.Project, f.Cwd}, f.Dirs) {
		add(Entry{Path: dir, Kind: Dir})
	}
	for _, file := range f.Files {
		add(Entry{Path: file, Kind: File})
	}
	for file, text := range f.Texts {
		add(Entry{Path: file, Kind: File, Text: f.expandPaths(root, text)})
	}
	for link, target := range f.Links {
		add(Entry{Path: link, Kind: Link, Target: f.expandPaths(root, target)})
	}
	return entries
}
