package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// A nameIndex holds the entries that a policy lists for one registry.
type nameIndex struct {
	names    map[string]bool
	patterns []string
}

func newNameIndex(r gateconfig.Registry, entries []string) nameIndex {
	index := nameIndex{names: make(map[string]bool, len(entries))}
	for _, entry := range entries {
		if name := packageName(r, entry); strings.Contains(name, "*") {
			index.patterns = append(index.patterns, strings.ReplaceAll(name, "*", word.Star))
		} else {
			index.names[name] = true
		}
	}
	return index
}

func (index nameIndex) has(name string) bool {
	return name != "" && (index.names[name] || slices.ContainsFunc(index.patterns, func(p string) bool { return word.Match(p, name) }))
}

// coveringNames returns the names under which a package may be listed.
func coveringNames(r gateconfig.Registry, name string) []string {
	names := []string{name}
	switch r {
	case gateconfig.Brew: // python@3.12 is a formula of its own, and a version of python too
		names = append(names, before(name, "@"))
	case gateconfig.Go: // a module holds its packages and its later major versions
		for i := range len(name) {
			if name[i] == '/' {
				names = append(names, name[:i])
			}
		}
	}
	return names
}

// packageName returns the package that an argument asks for, in the one spelling by which names are compared.
// No registry lets two packages differ by case alone, apart from some old ones on npm.
func packageName(r gateconfig.Registry, spec string) string {
	spec = strings.ToLower(strings.TrimSpace(word.Literal(spec)))
	switch r {
	case gateconfig.NPM:
		return npmName(spec)
	case gateconfig.PyPI:
		return pypiName(spec)
	case gateconfig.Brew:
		return strings.TrimSuffix(path.Base(spec), ".rb") // any tap
	case gateconfig.Cargo:
		return strings.ReplaceAll(before(spec, "@"), "_", "-")
	case gateconfig.Gem:
		return before(spec, ":")
	}
	return strings.TrimSuffix(before(spec, "@"), "/")
}

// before returns text up to the first of the characters.
func before(text, characters string) string {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return text[:i]
	}
	return text
}

// npmName reads name@range, @scope/name@range, alias@npm:name@range and the address of a registry's tarball.
func npmName(spec string) string {
	if _, aliased, ok := strings.Cut(spec, "@npm:"); ok && aliased != "" && !strings.ContainsAny(aliased[:1], "0123456789^~<>=*") {
		spec = aliased
	}
	if address, _, ok := strings.Cut(spec, "/-/"); ok && strings.Contains(address, "://") {
		dir, name := path.Split(strings.ReplaceAll(address, "%2f", "/"))
		if scope := path.Base(dir); strings.HasPrefix(scope, "@") {
			return scope + "/" + name
		}
		return name
	}
	if scoped, ok := strings.CutPrefix(strings.TrimPrefix(spec, "npm:"), "@"); ok {
		return "@" + before(scoped, "@")
	}
	return before(strings.TrimPrefix(spec, "npm:"), "@")
}

// pypiName reads a requirement (PEP 508), a wheel's file name or an egg fragment, and normalises the name
// as PEP 503 does.
func pypiName(spec string) string {
	if _, egg, ok := strings.Cut(spec, "#egg="); ok {
		spec = egg
	} else if strings.HasSuffix(spec, ".whl") && !strings.Contains(before(spec, "/"), "@") {
		spec = before(path.Base(spec), "-")
	}
	name := before(spec, " \t<>=!~;@[(&,")
	if strings.HasPrefix(name, ".") {
		return "" // a folder
	}
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}
