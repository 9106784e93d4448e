package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/harness"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install/jsonedit"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/smallfile"
)

// A table is an object of JSON or TOML, read by exact key.
type table map[string]any

func asTable(value any) table {
	t, _ := value.(map[string]any)
	return t
}

// get follows keys through nested tables. It returns nil for what is not there.
func (t table) get(keys ...string) any {
	for _, key := range keys[:len(keys)-1] {
		t = asTable(t[key])
	}
	return t[keys[len(keys)-1]]
}

func (t table) text(key string) string {
	s, _ := t[key].(string)
	return s
}

func (t table) list(keys ...string) []any {
	items, _ := t.get(keys...).([]any)
	return items
}

func number(value any) (float64, bool) {
	switch n := value.(type) {
	case json.Number:
		f, err := n.Float64()
		return f, err == nil
	case int64:
		return float64(n), true
	case float64:
		return n, true
	}
	return 0, false
}

type scope uint8

const (
	userScope scope = iota
	projectScope
	systemScope  // an administrator's defaults
	managedScope // an administrator's rules
)

// A layer is one settings file that exists.
type layer struct {
	path   string
	scope  scope
	data   table
	doc    *jsonedit.Document // nil for TOML, and if the text does not parse
	broken error              // why the agent does not use it
}

// load returns those of the files that exist. One that was loaded before is left out, as happens when the
// project is the home folder.
func (in *inspection) load(scope scope, paths ...string) []*layer {
	var layers []*layer
	for _, path := range paths {
		text, err := smallfile.Read(path, maxSettingsBytes)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || slices.Contains(in.loaded, resolved(path)) {
			continue
		}
		l := &layer{path: path, scope: scope, broken: err}
		if in.name == harness.Claude && isBlank(text) {
			text = []byte("{}")
		}
		if err == nil {
			l.reject(l.parse(text, in.syntax))
		}
		layers, in.loaded = append(layers, l), append(in.loaded, resolved(path))
	}
	return layers
}

func (l *layer) parse(text []byte, syntax jsonedit.Syntax) (err error) {
	if filepath.Ext(l.path) == ".toml" {
		err = toml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\uFEFF")), (*map[string]any)(&l.data))
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			return fmt.Errorf("line %d: not valid TOML", line)
		}
		return err
	}
	if l.doc, err = jsonedit.Parse(text, syntax); err == nil {
		l.data = asTable(l.doc.Value(l.doc.Root()))
	}
	return err
}

// reject records the first reason for which the agent does not use the file.
func (l *layer) reject(err error) {
	if l.broken == nil && err != nil {
		l.broken = fmt.Errorf("%s: %w", l.path, err)
	}
}

func (l *layer) require(s shape) { l.reject(s(map[string]any(l.data), "")) }

// setting returns a value from the first layer that has one. Only off counts in a broken layer: whether
// the agent drops such a file whole depends on its version, and the doubt goes against the hook.
func setting(layers []*layer, off bool, keys ...string) (isOff bool, from *layer) {
	for _, l := range layers {
		if value, ok := l.data.get(keys...).(bool); ok && (value == off || l.broken == nil) {
			return value == off, l
		}
	}
	return false, nil
}

// jsonFiles returns the JSON files in a folder, by name.
func jsonFiles(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".json" && name[0] != '.' {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
