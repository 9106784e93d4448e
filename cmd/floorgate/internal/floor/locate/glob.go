package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// glob resolves a pattern in dir. The pattern itself becomes a target, and stands for its ordinary matches. A match is
// followed separately only if its verdict could differ: it leads to the project or the home, is a link, or may contain
// one.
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
	names := w.waysToRoots(dir)
	if len(rest) > 0 {
		for _, link := range w.links {
			if !w.pay(w.price(link.Path)) {
				break
			}
			if base := path.Base(link.Path); word.IsGlob(base) {
				w.enter(dir, base, rest, hops)
			} else {
				names = append(names, base)
			}
		}
	}
	for _, name := range names {
		if w.pay(w.matchSteps(pattern, name)) && word.MatchName(pattern, name) {
			w.enter(dir, name, rest, hops)
		}
	}
	if goesOn && pattern[0] == '.' && word.Match(pattern, "..") { // as bash matches before version 5.2
		w.from(path.Dir(dir), rest, hops)
	}
	if len(rest) > 0 {
		w.enterMatches(dir, pattern, rest, hops)
	}
}

func (w *walk) enterMatches(dir, pattern string, rest []string, hops int) {
	for _, name := range w.list(dir) {
		if !w.payForListing(w.matchSteps(pattern, name)) {
			return
		}
		if word.MatchName(pattern, name) {
			w.enter(dir, name, rest, hops)
		}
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
			if !w.payForListing(1 + len(folders[0])/bytesPerStep) {
				break
			}
			switch p := below(folders[0], name); w.stat(p).Type {
			case Folder:
				folders = append(folders, p)
			case Symlink:
				w.searchLink(p)
			}
		}
	}
	for _, link := range w.links {
		if w.pay(1+w.price(link.Path)) && !link.Copy && w.within(path.Clean(link.Path), dir) {
			w.searchLink(link.Path)
		}
	}
}

func (w *walk) searchLink(p string) {
	for _, t := range w.resolve(p+"/", w.links) {
		if w.stat(t.Path).Type != File {
			w.targets = append(w.targets, Target{Path: t.Path, Contents: true})
		}
	}
}

// list returns the folders and links in dir. The result is shared, and must not be changed.
func (w *walk) list(dir string) []string {
	if names, seen := w.listings[dir]; seen || w.stat(dir).Type != Folder || !w.payForListing(folderSteps) {
		return names
	}
	names, read := w.fs.List(dir, w.left()/entrySteps)
	if !w.payForListing(read * entrySteps) {
		return nil
	}
	if slices.Sort(names); w.listings == nil {
		w.listings = map[string][]string{}
	}
	w.listings[dir] = names
	return names
}
