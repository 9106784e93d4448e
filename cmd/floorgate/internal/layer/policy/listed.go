package policy

import (
	"path"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// A pattern is one of the policy's paths.
type pattern struct {
	base  string   // absolute, up to the first name with a wildcard
	names []string // the rest
}

// listed says where a path lies, relative to the policy's entries. It keeps their patterns in made.
func (j *judge) listed(made *[]pattern, entries []string, t touch, p string) fit {
	if *made == nil {
		for _, entry := range entries {
			*made = append(*made, j.patternsOf(entry)...)
		}
	}
	found := apart
	for _, entry := range *made {
		f, rest := compare(p, entry.base)
		switch {
		case f == inside && matchesNames(entry.names, rest):
			return inside
		case (f == above || f == inside && rest == "") && t.action == removeTree && !t.Contents && j.holds(t, entry.base):
			found = above
		}
	}
	return found
}

// patternsOf returns an entry as it is written, and also where it leads if it passes through a link.
func (j *judge) patternsOf(entry string) []pattern {
	start, rest := j.startOf(entry)
	names := strings.Split(path.Clean(rest), "/")
	fixed := 0
	for fixed < len(names) && !strings.ContainsAny(names[fixed], "*?[") {
		fixed++
	}
	base := path.Join(start, path.Join(names[:fixed]...))
	patterns := []pattern{{plain(base), names[fixed:]}}
	for _, t := range j.Locator.Resolve(fromRoot(), base+"/") {
		if word.Exact(t.Path) && t.Path != base {
			patterns = append(patterns, pattern{plain(t.Path), names[fixed:]})
		}
	}
	return patterns
}

// startOf splits an entry into the folder from which it starts, and the rest.
func (j *judge) startOf(entry string) (start, rest string) {
	first, rest, _ := strings.Cut(entry, "/")
	variable, isVariable := strings.CutPrefix(first, "$")
	switch {
	case first == "":
		return "/", rest
	case first == "~":
		return j.realHome() + "/", rest
	case !isVariable || gateconfig.XDGFolders()[variable] == "":
		return j.Locator.Project() + "/", entry
	}
	if dir := j.Locator.Machine().Folder(j.Getenv(variable)); dir != "" {
		return dir, rest
	}
	return j.realHome() + "/" + gateconfig.XDGFolders()[variable], rest
}

// matchesNames reports whether a relative path is at or below one that the names match. ** matches any number of folders.
func matchesNames(names []string, p string) bool {
	matched := make([]bool, len(names)+1) // whether so many of the names can match the path so far
	matched[0] = true
	for {
		for i, name := range names {
			matched[i+1] = matched[i+1] || matched[i] && name == "**"
		}
		if matched[len(names)] || p == "" {
			return matched[len(names)]
		}
		var got string
		got, p, _ = strings.Cut(p, "/")
		for i := len(names) - 1; i >= 0; i-- {
			matched[i+1] = matched[i+1] || matched[i] && matchesName(names[i], got)
			matched[i] = matched[i] && names[i] == "**"
		}
	}
}

// matchesName also takes brackets as they stand, since folders such as [id] exist.
func matchesName(want, got string) bool {
	matches, _ := path.Match(strings.ToLower(strings.ReplaceAll(want, "[!", "[^")), strings.ToLower(got)) // a bad pattern is a plain name
	return matches || strings.EqualFold(want, got) || matchesLoosely(got, want)
}
