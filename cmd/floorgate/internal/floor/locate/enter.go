package locate

import (
	"path"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// Folder returns where an absolute path leads and what is there. The place is empty if that cannot be told.
func (l *Locator) Folder(p string, links []effect.Link) (place string, found effect.Folder) {
	if word.IsGlob(p) || word.IsFound(p) || l.steps > l.stepsForReading() {
		return "", effect.NoFolder
	}
	targets := l.resolve(p+"/", links)
	if len(targets) == 0 || !word.Known(targets[0].Path) || slices.ContainsFunc(targets, func(t Target) bool { return t != targets[0] }) {
		return "", effect.NoFolder
	}
	switch place, entry := targets[0].Path, l.stat(targets[0].Path); {
	case entry.Type == Missing:
		return place, effect.NothingYet
	case entry.Type == Folder && !entry.Closed:
		return place, effect.OpenFolder
	default:
		return place, effect.NoFolder
	}
}

// Matches returns all that fits a path with a glob in its last component, or nothing if that cannot be told.
func (l *Locator) Matches(glob string) (matches []string) {
	dir, pattern := path.Split(glob)
	place, found := l.Folder(dir, nil)
	if found != effect.OpenFolder {
		return nil
	}
	w := walk{Locator: l}
	folders := w.list(place)
	files, read := l.fs.Files(place, w.left()/entrySteps)
	if !w.payForListing(folderSteps + read*entrySteps) {
		return nil
	}
	for _, name := range slices.Concat(folders, files) {
		if !w.payForListing(w.matchSteps(pattern, name)) {
			return nil
		} else if word.MatchName(pattern, name) {
			matches = append(matches, dir+name)
		}
	}
	return matches
}
