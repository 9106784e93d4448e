package tripwire

import (
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// addScripts adds the deletes of the scripts on disk that a command runs. As on the floor, only a fully resolved target
// counts. It returns the deletes into which something may have been moved.
func (p *Plan) addScripts(c Call) (deletes []effect.Delete) {
	if c.Effects.InScripts == nil {
		return nil
	}
	for _, d := range deletesOf(c.Effects.InScripts) {
		var targets []string
		for _, dir := range d.Dirs {
			targets = append(targets, word.Join(dir, d.Target))
		}
		switch {
		case d.Script == nil: // it is the command's own
			deletes = append(deletes, d)
		case d.Extent != effect.Recursive || d.Runs != effect.Here || slices.ContainsFunc(targets, isUnresolved):
			p.InScripts = true
		default:
			deletes = append(deletes, d)
			for _, target := range targets {
				p.add("a delete in the script "+word.Show(d.Script.Path), d.Site, enumerate.Target{Path: target})
			}
		}
	}
	return deletes
}

func isUnresolved(target string) bool { return strings.ContainsAny(target, word.Unknown+word.Fresh) }
