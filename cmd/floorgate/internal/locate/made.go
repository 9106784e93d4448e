package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

// madeLinks returns what the command may have put at dir/name: the targets of links, and the paths of
// which it is a copy.
func (w *walk) madeLinks(dir, name string, entry Entry) (targets, originals []string) {
	for i, link := range w.links {
		if !w.pay(1 + len(link.Path)/bytesAStep/4) {
			return nil, nil
		}
		if entry.Type == Folder && !link.Replaces || !w.isAt(link, dir, name, w.links[:i]) {
			continue
		}
		target := link.Target
		if word.IsGlob(path.Base(link.Path)) {
			target = path.Join(path.Dir(target), name)
		}
		if !link.Copy {
			targets = append(targets, target)
			continue
		}
		earlier := walk{Locator: w.Locator, links: w.links[:i]}
		for _, t := range w.resolve(target, earlier.links) {
			original := w.stat(t.Path)
			if original.Type == Symlink {
				targets = append(targets, original.Target)
			}
			made, copied := earlier.madeLinks(path.Dir(t.Path), path.Base(t.Path), original)
			targets, originals = append(targets, made...), append(append(originals, copied...), t.Path)
		}
	}
	return targets, originals
}

func (w *walk) isAt(link shell.Link, dir, name string, earlier []shell.Link) bool {
	parent, base := path.Split(strings.TrimRight(link.Path, "/"))
	if !strings.EqualFold(base, name) && (!word.IsGlob(base) || !w.matches(base, name)) {
		return false
	}
	// Each parent is resolved through the earlier links, so without a memory the work would double with every link.
	k := linkParent{parent, len(earlier), &w.links[0]}
	parents, seen := w.parents[k]
	if !seen {
		if parents = w.resolve(parent, earlier); w.parents == nil {
			w.parents = map[linkParent][]Target{}
		}
		w.parents[k] = parents
	}
	return slices.ContainsFunc(parents, func(t Target) bool { return strings.EqualFold(t.Path, dir) })
}

// A linkParent is a path as seen through the first links of a list.
type linkParent struct {
	path  string
	links int
	list  *shell.Link
}

// leaveCopy goes where rest leads out of a folder through its links, since a copy of it has them too.
func (w *walk) leaveCopy(original string, rest []string, hops int) {
	if !word.Known(original) || word.IsGlob(original) || slices.Contains(rest, "..") {
		return
	}
	inside := walk{Locator: w.Locator, links: w.links}
	inside.from(original, rest, hops+1)
	w.incomplete = w.incomplete || inside.incomplete
	for _, t := range inside.targets {
		if !w.within(t.Path, original) {
			w.targets = append(w.targets, t)
		}
	}
}
