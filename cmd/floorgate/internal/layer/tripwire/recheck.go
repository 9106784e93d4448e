package tripwire

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// errChanged ends each refusal for a target that is no longer what the user saw.
var errChanged = errors.New("enumerate again, and show the user the new manifest")

// SecondLook walks what a plan reaches, as the hook does before it lets a token count. Of the entry it needs only the
// id, the targets and what is unwatched. It fails if it cannot see all.
func SecondLook(disk enumerate.Filesystem, dir string, plan Plan, entry ledger.Entry, now time.Time) (enumerate.Look, error) {
	scope := enumerate.Scope{Dir: dir, Targets: slices.Clip(plan.Targets), WorkTrees: plan.WorkTrees(disk), Now: now}
	for _, p := range entry.Targets {
		scope.Targets = append(scope.Targets, enumerate.Target{Path: p})
	}
	unwatched := map[string]bool{}
	if entry.Measures != nil {
		for _, p := range entry.Measures.Unwatched {
			unwatched[p] = true
		}
	}
	scope.Unwatched = func(p string) bool { return unwatched[p] || path.Base(p) == entry.ID+".md" } // the ledger may lie there
	look := enumerate.Recheck(disk, scope)
	switch {
	case len(look.Stops) >= enumerate.MaxStops:
		return look, fmt.Errorf("%d or more links leave the target, which is more than an entry can list", enumerate.MaxStops)
	case look.Incomplete:
		return look, errors.New("there is too much for the hook to check again, so a link could go unseen: delete in smaller steps, or ask the user to do it")
	}
	return look, nil
}

// WorkTrees returns the top folder of each repository in which git would pick what to delete.
func (p Plan) WorkTrees(disk enumerate.Filesystem) (tops []string) {
	for _, loss := range p.Git {
		if !word.Exact(loss.Dir) {
			continue
		}
		if top := enumerate.WorkTree(disk, loss.Dir); top != "" && !slices.Contains(tops, top) {
			tops = append(tops, top)
		}
	}
	return tops
}

// recheck looks again, since files and links may have appeared after the user saw the manifest.
func recheck(c Call, plan Plan, entry ledger.Entry, w World) error {
	look, err := SecondLook(w.Disk, c.Dir, plan, entry, w.Now)
	if err != nil {
		return err
	}
	spell, command := Spellings(w.Disk, c.Dir, c.Home), WithoutToken(c.Command)
	for _, s := range look.Stops {
		switch {
		case s.Kind == enumerate.Unresolved, entry.Lists(command, spell(s.Path), append(spell(s.To), s.Text)):
		case s.Kind == enumerate.Escape:
			return fmt.Errorf("the entry does not list the link %s, which leads out to %s", s.Path, s.To)
		default:
			return fmt.Errorf("the entry does not list %s, which cannot be read", s.Path)
		}
	}
	if entry.Measures != nil {
		return grownPast(*entry.Measures, look)
	}
	if entry.Files >= 0 && look.Files > entry.Files {
		return grown("files", int64(entry.Files), int64(look.Files))
	}
	if look.LatestAt.After(entry.Written) {
		return fmt.Errorf("%s has changed since the entry was written: %w", look.Latest, errChanged)
	}
	return nil
}

func grownPast(m ledger.Measures, look enumerate.Look) error {
	switch {
	case look.Files > m.Files:
		return grown("files", int64(m.Files), int64(look.Files))
	case look.Folders > m.Folders:
		return grown("folders", int64(m.Folders), int64(look.Folders))
	case look.Links > m.Links:
		return grown("links", int64(m.Links), int64(look.Links))
	case look.Bytes > m.Bytes:
		return grown("bytes", m.Bytes, look.Bytes)
	case look.WorkDigest != m.WorkDigest:
		return fmt.Errorf("the work tree has changed since the entry was written, so git may take more: %w", errChanged)
	}
	return nil
}

func grown(unit string, then, now int64) error {
	return fmt.Errorf("the target has grown beyond its manifest, from %d to %d %s: %w", then, now, unit, errChanged)
}
