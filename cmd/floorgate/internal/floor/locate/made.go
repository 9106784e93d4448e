package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// madeLinks looks at what an earlier part of the command may have put at dir/name. It returns the targets of the links
// made there, and the originals of what was copied or moved there.
func (w *walk) madeLinks(dir, name string, entry Entry) (targets, originals []string) {
	if !w.pay(len(w.links) / linksPerStep) {
		return nil, nil
	}
	for i, link := range w.links {
		if entry.Type == Folder && !link.Replaces || !w.pay(0) || !w.isAt(link, dir, name, w.links[:i]) {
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
		for _, t := range w.resolveOther(target, earlier.links) {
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

// isAt reports whether the command makes link at dir/name.
func (w *walk) isAt(link effect.Link, dir, name string, earlier []effect.Link) bool {
	parent, base := path.Split(strings.TrimRight(link.Path, "/"))
	if !w.pay((len(link.Path)-len(parent))/bytesPerStep) || !strings.EqualFold(base, name) && (!word.IsGlob(base) || !w.pay(w.matchSteps(base, name)) || !word.MatchName(base, name)) {
		return false
	}
	return slices.ContainsFunc(w.resolveOther(parent, earlier), func(t Target) bool { return strings.EqualFold(t.Path, dir) })
}

// resolveOther resolves another path that the walk depends on, through the links that were made before it.
func (w *walk) resolveOther(p string, earlier []effect.Link) []Target {
	targets := w.resolve(p, earlier)
	w.incomplete = w.incomplete || w.OnlyReserveLeft() && word.IsGlob(p)
	return targets
}

// followLinksInCopy handles a path into a folder that the command copies. The copy is not on the disk yet, but will
// have the same links as the original. So it resolves rest inside the original, and keeps the targets outside it.
func (w *walk) followLinksInCopy(original string, rest []string, hops int) {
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
