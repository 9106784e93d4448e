package confirm

import (
	"path"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// movesAway says why a move takes a home's folder or the project from its place, or returns the empty string.
func (j *judge) movesAway(c change) string {
	if c.action != moveAway || c.partly || !word.Known(c.Path) {
		return ""
	}
	for _, dir := range j.folders(c.Path) {
		what, inHome := "", j.BelowHome(dir)
		switch {
		case j.IsHome(dir):
			what = "a home, or a folder above one"
		case j.IsDisposable(dir):
		case j.IsProjectRoot(dir) || j.Locate(locate.Target{Path: dir}) == locate.ProjectRoot:
			what = "the project, or a folder above it"
		case inHome != "" && !strings.Contains(inHome, "/") && j.Type(dir) == locate.Folder:
			what = "a top-level folder of a home"
		}
		if c.Path = dir; what != "" {
			return c.sentence() + ", which is " + what
		}
	}
	return ""
}

// sweepsPermissions says why a recursive chmod or chown cannot be undone, or returns the empty string.
func (j *judge) sweepsPermissions(c change) string {
	if c.action != setModes || c.partly || !word.Known(c.Path) {
		return ""
	}
	// A star that matches all of a folder has given the folder as a target too.
	if name := path.Base(c.Path); strings.Trim(name, word.Star+word.StarDot) == "" {
		return ""
	} else if name == "."+word.Star {
		c.Path = path.Dir(c.Path)
	}
	switch {
	case j.Locate(locate.Target{Path: c.Path}) == locate.System && !j.IsProjectRoot(c.Path):
		return c.sentence() + ", which belongs to the system. The old modes and owners are kept nowhere"
	case j.IsHome(c.Path):
		return c.sentence() + ", which is a home or a folder above one. The old modes and owners are kept nowhere"
	}
	return ""
}
