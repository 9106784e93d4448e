package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

// glob goes to a match that is nothing in particular, and to each match that could be judged otherwise:
// the way to the project or the home, a link, or a folder that may hold one.
func (w *walk) glob(dir, pattern string, rest []string, hops int) {
	everything := strings.Trim(pattern, word.Star+word.StarDot) == ""
	goesOn := slices.ContainsFunc(rest, func(name string) bool { return name != "" })
	switch {
	case everything && len(pattern) > 1 && goesOn: // ** is any number of folders, and *** follows links
		w.search(dir, len(pattern) > 2, nil, hops)
		w.from(dir, rest, hops)
	case everything && !goesOn:
		w.targets = append(w.targets, Target{Path: dir, Contents: true})
	}
	w.from(path.Join(dir, pattern), rest, hops)
	names := w.landmarks(dir)
	if len(rest) > 0 {
		names = append(names, w.list(dir)...)
		for _, link := range w.links {
			if base := path.Base(link.Path); word.IsGlob(base) {
				w.enter(dir, base, rest, hops)
			} else {
				names = append(names, base)
			}
		}
	}
	for _, name := range names {
		if w.steps++; word.MatchName(pattern, name) {
			w.enter(dir, name, rest, hops)
		}
	}
	if goesOn && pattern[0] == '.' && word.Match(pattern, "..") { // as bash matches before version 5.2
		w.from(path.Dir(dir), rest, hops)
	}
}

// search goes to what lies inside dir, at any depth.
func (w *walk) search(dir string, throughLinks bool, rest []string, hops int) {
	w.targets = append(w.targets, Target{Path: dir, Contents: true})
	if slices.Contains(rest, "..") {
		w.from(dir, rest, hops)
	}
	if !throughLinks || w.Locate(Target{Path: dir, Contents: true}).Protected() {
		return
	}
	for folders := []string{dir}; len(folders) > 0 && !w.incomplete; folders = folders[1:] {
		for _, name := range w.list(folders[0]) {
			switch p := path.Join(folders[0], name); w.stat(p).Type {
			case Folder:
				folders = append(folders, p)
			case Symlink:
				w.searchLink(p)
			}
		}
	}
	for _, link := range w.links {
		if !link.Copy && w.within(path.Clean(link.Path), dir) {
			w.searchLink(link.Path)
		}
	}
	w.incomplete = w.incomplete || w.lookups > maxLookups
}

func (w *walk) searchLink(p string) {
	for _, t := range w.resolve(p+"/", w.links) {
		if w.stat(t.Path).Type != File {
			w.targets = append(w.targets, Target{Path: t.Path, Contents: true})
		}
	}
}

func (w *walk) list(dir string) []string {
	if w.stat(dir).Type != Folder {
		return nil
	}
	names, read := w.fs.List(dir, maxListed-w.listed)
	if w.listed += read + 1; w.listed > maxListed {
		w.incomplete = true
		return nil
	}
	slices.Sort(names)
	return names
}
