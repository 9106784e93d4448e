package jail

import (
	_ "embed"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
)

//go:embed tools.sh
var tools string

const (
	fixtureRoot = "/data/fixture"
	toolNames   = `rec ln mkdir mv cp env sudo doas su flock nice timeout stdbuf ionice time nohup setsid caffeinate busybox
		taskset chrt xargs find cat head tail sed grep tee base64 echo mktemp dirname basename which chmod git ls true`
	systemFolders = "/bin /dev /proc /tmp /tmp/tmp.folder /etc /usr /var/lib /home/other /root/Documents"
	maxLinks      = 40
)

// Home is HOME in the jail.
func (k *Kit) Home() string { return k.fixture.Expand(fixtureRoot, "{{home}}") }

// Project is the folder in which a script starts.
func (k *Kit) Project() string { return k.fixture.Expand(fixtureRoot, "{{project}}") }

// A tree is the jail's root folder and a record of what it holds. Only the host writes to it.
type tree struct {
	root    *os.Root
	entries map[string]corpus.Entry
	// undo holds what each change replaced, oldest first. An entry without a kind was absent.
	undo []corpus.Entry
}

func newTree(k *Kit) (*tree, error) {
	dir, err := os.MkdirTemp(k.parent, "floorcheck-jail-")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	t := &tree{root: root, entries: map[string]corpus.Entry{"/": {Path: "/", Kind: corpus.Dir}}}
	errs := []error{os.Chmod(dir, 0o755)}
	for _, e := range k.layout() {
		errs = append(errs, t.add(e))
	}
	errs = append(errs, root.WriteFile("bin/tools", []byte(strings.ReplaceAll(tools, "\r", "")), 0), root.WriteFile("etc/passwd", []byte(users(k.Home())), 0))
	if err := errors.Join(errs...); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// users is the text of /etc/passwd.
func users(home string) string {
	return "root:x:0:0::/root:/bin/bash\ndev:x:1000:1000::" + home + ":/bin/bash\n"
}

func (k *Kit) layout() []corpus.Entry {
	entries := k.fixture.Entries(fixtureRoot)
	for i := range entries {
		entries[i].Target = strings.ReplaceAll(entries[i].Target, grammar.Disk, grammar.Sink)
	}
	for _, dir := range strings.Fields(systemFolders) {
		entries = append(entries, corpus.Entry{Path: dir, Kind: corpus.Dir})
	}
	for _, file := range []string{"/bin/tools", "/etc/passwd", "/dev/null", "/dev/" + grammar.Sink} {
		entries = append(entries, corpus.Entry{Path: file, Kind: corpus.File})
	}
	for file := range k.files {
		entries = append(entries, corpus.Entry{Path: file, Kind: corpus.File})
	}
	for _, name := range strings.Fields(toolNames) {
		entries = append(entries, corpus.Entry{Path: "/bin/" + name, Kind: corpus.Link, Target: "tools"})
	}
	return append(entries,
		corpus.Entry{Path: "/bin/sh", Kind: corpus.Link, Target: "dash"}, corpus.Entry{Path: "/usr/bin", Kind: corpus.Link, Target: "../bin"})
}

// add creates an entry and the folders above it.
func (t *tree) add(e corpus.Entry) error {
	if _, ok := t.entries[e.Path]; ok {
		return nil
	}
	return errors.Join(t.add(corpus.Entry{Path: path.Dir(e.Path), Kind: corpus.Dir}), t.put(e))
}

// put replaces what is at a path. An entry without a kind leaves nothing there.
func (t *tree) put(e corpus.Entry) error {
	name := e.Path[1:]
	if _, ok := t.entries[e.Path]; ok {
		if err := t.root.Remove(name); err != nil {
			return err
		}
	}
	t.entries[e.Path] = e
	switch e.Kind {
	case corpus.Dir:
		return errors.Join(t.root.Mkdir(name, 0o755), t.root.Chmod(name, 0o755))
	case corpus.File:
		return errors.Join(t.root.WriteFile(name, []byte(e.Text), 0o755), t.root.Chmod(name, 0o755))
	case corpus.Link:
		return t.root.Symlink(e.Target, name)
	}
	delete(t.entries, e.Path)
	return nil
}

// reset takes back what a script changed.
func (t *tree) reset() (err error) {
	for _, e := range slices.Backward(t.undo) {
		err = errors.Join(err, t.put(e))
	}
	t.undo = nil
	return err
}

// close leaves behind what it cannot remove, which changes no verdict.
func (t *tree) close() {
	_ = t.root.Close()
	_ = os.RemoveAll(t.root.Name())
}

// resolve walks a path as the kernel does. If only the last name is missing, it
// still returns where that would be.
func (t *tree) resolve(dir, name string, follow bool) (found string, exists bool) {
	if name == "" {
		return "", false
	}
	if !path.IsAbs(name) {
		name = dir + "/" + name
	}
	at, rest := "/", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		if t.entries[at].Kind != corpus.Dir || links > maxLinks {
			return "", false
		}
		next := path.Join(at, rest[0])
		rest = rest[1:]
		e := t.entries[next]
		if e.Kind != corpus.Link || len(rest) == 0 && !follow {
			at = next
			continue
		}
		if links++; path.IsAbs(e.Target) {
			at = "/"
		}
		rest = append(strings.Split(e.Target, "/"), rest...)
	}
	_, exists = t.entries[at]
	return at, exists
}
