package powershell

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
)

// methodArguments reads each argument of a method call apart from the others.
func (r reader) methodArguments(list term) (arguments [][]string) {
	if list.kind != group || len(list.body) != 1 || len(list.body[0].stages) != 1 {
		return [][]string{r.values(list)}
	}
	s := list.body[0].stages[0]
	if s.command || s.keyword != "" || s.assigned != nil || len(s.targets) > 0 {
		return [][]string{r.values(list)}
	}
	for rest := s.terms; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(t term) bool { return t.kind == operator && t.text == "," })
		if end < 0 {
			end = len(rest)
		}
		arguments, rest = append(arguments, r.deeper().expression(rest[:end])), rest[min(end+1, len(rest)):]
	}
	return arguments
}

// typeName returns the name of a type such as [System.IO.Directory] without its namespace, or the empty string.
func typeName(t term) string {
	if t.kind != brackets {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(t.text[strings.LastIndexByte(t.text, '.')+1:]))
}

// dotNetPath returns what a call of .NET gives, if that is a path or the folder at one.
func (r reader) dotNetPath(class, method string, arguments [][]string) (paths []string, ok bool) {
	switch {
	case len(arguments) == 0:
	case class == "directoryinfo" && method == "new", class == "path" && method == "getfullpath", method == "getfolder":
		return arguments[0], true
	case class == "path" && (method == "combine" || method == "join"):
		paths = arguments[0]
		for _, more := range arguments[1:] {
			paths = r.product(paths, "/", more)
		}
		return paths, true
	case method == "getfolderpath":
		return r.specialFolders(arguments[0]), true
	}
	return nil, false
}

// specialFolders returns the paths that [Environment]::GetFolderPath gives for names such as MyDocuments.
func (r reader) specialFolders(names []string) (paths []string) {
	for _, name := range names {
		switch name = strings.ToLower(name); {
		case name == "userprofile":
			paths = r.union(paths, r.get("home"))
		case r.known().SpecialFolders.Has(name):
			paths = r.union(paths, r.product(r.get("home"), "/", []string{strings.TrimPrefix(name, "my")}))
		default:
			paths = r.union(paths, unknown())
		}
	}
	return orUnknown(paths)
}

// dotNetDelete records the folders that a call of .NET or COM deletes with all that is in them.
func (r reader) dotNetDelete(class, method string, object []string, arguments [][]string) {
	var targets []string
	switch {
	case len(arguments) == 0:
	case method == "delete" && class == "directory" && len(arguments) == 2 && mayBeTrue(arguments[1]):
		targets = arguments[0]
	case method == "delete" && class == "" && len(arguments) == 1 && slices.Contains(arguments[0], "true"):
		targets = object
	case r.known().TreeDeleteMethods.Has(method):
		targets = patterns(arguments[0])
	}
	if targets == nil {
		return
	}
	r = r.forked()
	r.dirs = r.union(r.dirs, []string{r.dir}) // Set-Location does not move the directory that .NET uses
	for _, target := range r.absolute(targets) {
		r.delete(effect.Delete{Target: target, InCode: true})
	}
}
