package enumerate_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// tree makes files of three bytes, and links from entries such as "a -> b".
func tree(t *testing.T, entries ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for _, entry := range entries {
		name, to, isLink := strings.Cut(entry, " -> ")
		p := filepath.Join(root, name)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(p), 0o700)); isLink {
			err = errors.Join(err, os.Symlink(to, p))
		} else {
			err = errors.Join(err, os.WriteFile(p, []byte("abc"), 0o600))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func brief(m enumerate.Result, root string) string {
	text := fmt.Sprintf("%d %d %d", m.Files, m.Folders, m.Links)
	for _, s := range m.Stops {
		text += fmt.Sprintf(" %s[%s %s]", [...]string{1: "escape", "unreadable", "unresolved"}[s.Kind], s.Path, s.To)
	}
	return strings.ReplaceAll(text, root+"/", "")
}

func TestWhatTargetsReach(t *testing.T) {
	root := tree(t, "live/a", "live/b", "app/old/a.o", "app/old/.b", "app/old/sub/c.o", "app/old/in -> sub", "app/old/gone -> nothing",
		"app/old/loop -> loop", "app/two/out -> ../../live", "app/two/chain -> out", "app/three/near -> ../old", "app/link -> ../live", "app/older/a")
	for targets, want := range map[string]string{
		"old":                "3 2 3",
		"old old/sub ./old/": "3 2 3",
		"old/sub old":        "3 2 3",
		"old/*":              "2 1 3",
		"old*":               "4 3 3",
		"o*/sub":             "1 1 0",
		"**/*.o":             "2 0 0",
		"old" + word.Below:   "3 2 3",
		"nothing old/a.o/b":  "0 0 0",
		"two":                "0 1 2 escape[app/two/chain live] escape[app/two/out live]",
		"three":              "0 1 1 escape[app/three/near app/old]",
		"three old":          "3 3 4",
		"link":               "0 0 1 escape[app/link live]",
		"link/":              "2 1 0 escape[app/link live]",
		"link/*":             "2 0 0 escape[app/link live]",
		"link/../live/a":     "1 0 0 escape[app/link live]",
		word.Unknown:         "0 0 0 unresolved[app/... ]",
	} {
		var list []enumerate.Target
		for _, target := range strings.Fields(targets) {
			list = append(list, enumerate.Target{Path: root + "/app/" + word.Pattern(target)})
		}
		m := enumerate.All(enumerate.Disk{}, root+"/app", list, nil)
		if got := brief(m, root); got != want || m.Bytes != 3*int64(m.Files) {
			t.Errorf("%q: got %s and %d bytes, want %s", targets, got, m.Bytes, want)
		}
		if diff := cmp.Diff(m.Stops, enumerate.Recheck(enumerate.Disk{}, enumerate.Scope{Dir: root + "/app", Targets: list}).Stops); diff != "" {
			t.Errorf("%q: the second look differs (-want +got):\n%s", targets, diff)
		}
	}
}

func TestAnotherWayToTheDirectoryIsNoEscape(t *testing.T) {
	root := tree(t, "real/app/old/a", "alias -> real")
	m := enumerate.All(enumerate.Disk{}, root+"/alias/app", []enumerate.Target{{Path: root + "/alias/app/old"}}, nil)
	if got := brief(m, root); got != "1 1 0" {
		t.Errorf("got %s", got)
	}
}

// windows shows links and files as Go does on Windows: junctions and cloud placeholders are both irregular.
// It also refuses a folder, which permissions cannot do to root.
type windows struct{ enumerate.Disk }

type irregular struct{ fs.DirEntry }

func (e irregular) Type() fs.FileMode { return e.DirEntry.Type()&fs.ModeDir | fs.ModeIrregular }

func (w windows) Each(dir string, visit func(fs.DirEntry) bool) error {
	if strings.HasSuffix(dir, "/locked") {
		return fs.ErrPermission
	}
	return w.Disk.Each(dir, func(e fs.DirEntry) bool { return visit(irregular{e}) })
}

func TestPlaceholdersAreNoLinksButJunctionsAre(t *testing.T) {
	root := tree(t, "live/a", "old/synced.md", "old/synced/a", "old/junction -> ../live", "old/locked/a")
	m := enumerate.All(windows{}, root, []enumerate.Target{{Path: root + "/old"}}, nil)
	if got, want := brief(m, root), "2 3 1 escape[old/junction live] unreadable[old/locked ]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// crowded repeats the entries of one folder.
type crowded struct {
	enumerate.Disk
	visits *int
}

func (c crowded) Each(dir string, visit func(fs.DirEntry) bool) error {
	return c.Disk.Each(dir, func(e fs.DirEntry) bool {
		for *c.visits++; strings.HasSuffix(dir, "/big") && *c.visits < 2*enumerate.RecheckSteps && visit(e); {
			*c.visits++
		}
		return visit(e)
	})
}

func (c crowded) Lstat(p string) (fs.FileInfo, error) {
	if strings.HasSuffix(p, "/big/x") { // spares the test 200,000 system calls
		return nil, fs.ErrNotExist
	}
	return c.Disk.Lstat(p)
}

func TestTheSecondLookIsBoundedAndTakesTheTopFirst(t *testing.T) {
	root, visits := tree(t, "old/a/big/x", "old/z/big/x", "old/m/out -> ../.."), 0
	m := enumerate.Recheck(crowded{visits: &visits}, enumerate.Scope{Dir: root, Targets: []enumerate.Target{{Path: root + "/old"}}})
	if !m.Incomplete || len(m.Stops) != 1 || visits > enumerate.RecheckSteps {
		t.Errorf("got %d stops after %d entries, cut %v; want the link and an early end", len(m.Stops), visits, m.Incomplete)
	}
}
