package locate

import (
	"path"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Brought returns the present paths of the files and folders that the deletes reach only because the command first
// moves them or links to them. others holds the moves that are not among the sites' Links, such as git mv. Their order
// is unknown, so each is assumed to happen before the deletes.
func (l *Locator) Brought(deletes []effect.Delete, others []effect.Move) (paths []string) {
	m, first := &moves{Locator: l.Fresh(), files: true}, asLinks(others)
	for _, d := range deletes {
		if len(d.Links)+len(first) == 0 {
			continue
		}
		if m.steps += len(first); d.WindowsPath || m.Exhausted() {
			return append(paths, word.Unknown)
		}
		paths = append(paths, m.throughNewLinks(d)...)
		if len(first) > 0 {
			d.Links = slices.Concat(first, d.Links)
		}
		paths = append(paths, m.reachedBy(d)...)
	}
	return paths
}

// throughNewLinks returns what a delete reaches only through the links that the command makes.
func (m *moves) throughNewLinks(d effect.Delete) (paths []string) {
	without := m.Resolve(effect.Site{Dirs: d.Dirs}, d.Target)
	for _, t := range m.Resolve(d.Site, d.Target) {
		if m.steps += len(without) / linksPerStep; !slices.Contains(without, t) {
			paths = append(paths, t.Path)
		}
	}
	return paths
}

// asLinks turns each rename into two links, one for each case: the destination is a folder, or it is the new name.
func asLinks(all []effect.Move) (links []effect.Link) {
	for _, move := range all {
		if move.Kind != effect.Rename || move.Placement == effect.Away {
			continue
		}
		for _, dir := range move.Dirs {
			for _, source := range move.Sources {
				for _, to := range []string{move.Destination + "/" + path.Base(source), move.Destination} {
					links = append(links, effect.Link{Path: word.Join(dir, to), Target: word.Join(dir, source), Copy: true, Moved: true})
				}
			}
		}
	}
	return links
}
