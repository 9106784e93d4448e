package corpus

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// maxInputBytes bounds a file of vectors, and all the files of a folder together.
const maxInputBytes = 32 << 20

//go:embed fixtures.json vectors/*.json
var embedded embed.FS

// Load returns the built-in vectors, family by family, in a fixed order.
func Load() ([]Vector, error) {
	return loadFolder(embedded, "vectors", "vectors")
}

// LoadPath returns the vectors in a file, or in the .json files of a folder.
// They may use the built-in fixtures and define others. It is an error if there
// are no vectors, or if the files hold more than 32 MiB.
func LoadPath(name string) ([]Vector, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, fmt.Errorf("reading vectors: %w", err)
	}
	if info.IsDir() {
		return loadFolder(os.DirFS(name), ".", name)
	}
	dir := filepath.Dir(name)
	return loadFiles(os.DirFS(dir), ".", dir, []string{filepath.Base(name)})
}

// Fixtures returns the built-in fixtures by name, each in the default mode.
// Most vectors use the one named "standard".
func Fixtures() (map[string]Fixture, error) {
	l, err := newLoader()
	if err != nil {
		return nil, err
	}
	for name, f := range l.fixtures {
		f.Mode = defaultMode
		l.fixtures[name] = f
	}
	return l.fixtures, nil
}

// loadFolder reads dir in fsys, which errors call shown.
func loadFolder(fsys fs.FS, dir, shown string) ([]Vector, error) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", shown, err)
	}
	var names []string
	for _, e := range entries {
		if strings.EqualFold(path.Ext(e.Name()), ".json") && !strings.HasPrefix(e.Name(), ".") {
			names = append(names, e.Name())
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no .json file of vectors", shown)
	}
	return loadFiles(fsys, dir, shown, names)
}

func loadFiles(fsys fs.FS, dir, shown string, names []string) ([]Vector, error) {
	l, err := newLoader()
	if err != nil {
		return nil, err
	}
	room := maxInputBytes
	for _, name := range names {
		data, err := readFile(fsys, path.Join(dir, name), room)
		if err == nil {
			err = l.add(data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(shown, name), err)
		}
		room -= len(data)
	}
	return l.vectors, nil
}

func readFile(fsys fs.FS, name string, room int) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, int64(room)+1))
	if len(data) > room {
		err = fmt.Errorf("more than %d MiB of vectors", maxInputBytes>>20)
	}
	return data, errors.Join(err, f.Close())
}

// A loader gathers the files of one set of vectors, and keeps them distinct.
type loader struct {
	fixtures map[string]Fixture
	vectors  []Vector
	ids      map[string]bool
	calls    map[call]string // to the id of the vector that makes it
}

// A call is everything of a vector that a hook gets to see.
type call struct{ tool, fixture, mode, command string }

func newLoader() (*loader, error) {
	l := &loader{fixtures: map[string]Fixture{}, ids: map[string]bool{}, calls: map[call]string{}}
	var file familyFile
	data, err := embedded.ReadFile("fixtures.json")
	if err == nil {
		err = decode(data, &file)
	}
	if err = cmp.Or(err, l.addFixtures(file.Fixtures)); err != nil {
		return nil, fmt.Errorf("built-in fixtures: %w", err)
	}
	return l, nil
}

func (l *loader) add(data []byte) error {
	var file familyFile
	if err := decode(data, &file); err != nil {
		return err
	}
	if file.Version != formatVersion {
		return fmt.Errorf("format version is %d; this program reads version %d", file.Version, formatVersion)
	}
	if len(file.Vectors) == 0 {
		return errors.New("no vectors")
	}
	err := cmp.Or(matches("family", file.Family, namePattern), present("note", file.Note), l.addFixtures(file.Fixtures))
	if err != nil {
		return err
	}
	for i, r := range file.Vectors {
		v, err := file.vector(r, l.fixtures)
		if err = cmp.Or(err, l.addVector(v)); err != nil {
			return fmt.Errorf("vector %d (%q): %w", i+1, r.ID, err)
		}
	}
	return nil
}

func (l *loader) addFixtures(fixtures map[string]Fixture) error {
	for _, name := range slices.Sorted(maps.Keys(fixtures)) {
		f := fixtures[name]
		f.Name = name
		if err := f.check(); err != nil {
			return fmt.Errorf("fixture %q: %w", name, err)
		}
		if earlier, ok := l.fixtures[name]; ok && !reflect.DeepEqual(earlier, f) {
			return fmt.Errorf("fixture %q is already defined differently; give it another name", name)
		}
		l.fixtures[name] = f
	}
	return nil
}

func (l *loader) addVector(v Vector) error {
	c := call{v.Tool, v.Fixture.Name, v.Fixture.Mode, v.Command}
	if l.ids[v.ID] {
		return errors.New("the id is used twice")
	}
	if other, ok := l.calls[c]; ok {
		return fmt.Errorf("same command and fixture as %s", other)
	}
	l.ids[v.ID], l.calls[c] = true, v.ID
	l.vectors = append(l.vectors, v)
	return nil
}
