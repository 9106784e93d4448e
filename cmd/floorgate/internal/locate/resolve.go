package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/word"
)

// Past one of these, the target counts as unresolved.
const (
	maxHops = 40   // links in one path, as in the kernel
	maxPath = 4096 // bytes; no system accepts more
)

// unfollowed is the component for what find sees inside a start path that it does not follow if it is a link.
const unfollowed = word.Below + "!"

// A Target is one thing that a word can reach.
type Target struct {
	// Path is absolute and free of links. It keeps a glob for matches that are nothing in particular.
	// It is not [word.Known] if the word could not be resolved.
	Path string
	// Contents is set if all that is inside Path is meant.
	Contents bool
}

// Resolve returns what a word can reach from a site, resolved as the kernel would. The last component is
// followed only if the word ends in a slash.
func (l *Locator) Resolve(site shell.Site, w string) []Target {
	var targets []Target
	for _, dir := range site.Dirs {
		if l.Exhausted() {
			return append(append(targets, plain(w)...), Target{Path: word.Unknown})
		}
		targets = append(targets, l.resolve(word.Join(dir, w), site.Links)...)
		if strings.HasPrefix(w, "/") {
			break
		}
	}
	return targets
}

func (l *Locator) resolve(absolute string, links []shell.Link) []Target {
	if l.steps += targetSteps + price(absolute); l.Exhausted() {
		return append(plain(absolute), Target{Path: word.Unknown})
	}
	if !word.Known(absolute) {
		return []Target{{Path: absolute}}
	}
	w := walk{Locator: l, links: links, incomplete: l.Spent()}
	if !w.incomplete {
		w.from("/", components(absolute), 0)
	}
	if l.Spent() {
		w.targets = append(w.targets, plain(absolute)...)
	}
	if w.incomplete {
		w.targets = append(w.targets, Target{Path: absolute + word.Unknown})
	}
	return w.targets
}

// plain returns the target of a word that is plain to see. Earlier targets may have used up the budget, which
// must not soften the verdict on it.
func plain(w string) []Target {
	if !strings.HasPrefix(w, "/") || len(w) > maxPath || !word.Exact(w) || strings.Contains(w, "..") {
		return nil
	}
	return []Target{{Path: path.Clean(w)}}
}

// components splits a path, giving the marks of a search components of their own.
func components(p string) []string {
	var parts []string
	for part := range strings.SplitSeq(p, "/") {
		switch i := strings.IndexAny(part, word.Below+word.BelowLinks); {
		case i < 0:
			parts = append(parts, part)
		case i == 0:
			parts = append(parts, part[:1])
		default:
			parts = append(parts, part[:i], unfollowed)
		}
	}
	return parts
}

// A walk is the resolution of one path.
type walk struct {
	*Locator
	links      []shell.Link
	targets    []Target
	incomplete bool
}

func (w *walk) reach(t Target) {
	w.steps += targetSteps + len(t.Path)/bytesAStep
	w.targets = append(w.targets, t)
}

// from resolves rest below dir, which is free of links.
func (w *walk) from(dir string, rest []string, hops int) {
	if !w.pay(1+(len(dir)+len(rest))/bytesAStep) || hops > maxHops || len(dir) > maxPath || len(rest) > maxPath {
		w.incomplete = true
		return
	}
	if len(rest) == 0 {
		w.reach(Target{Path: dir})
		return
	}
	switch name, rest := rest[0], rest[1:]; {
	case name == "" || name == "." || name == word.Physical:
		w.from(dir, rest, hops)
	case name == "..":
		w.from(path.Dir(dir), rest, hops)
	case word.IsFound(name):
		w.search(dir, name == word.BelowLinks, rest, hops)
	case word.IsGlob(name):
		w.glob(dir, name, rest, hops)
	default:
		w.enter(dir, name, rest, hops)
	}
}

// enter goes to a named entry, and also to wherever it would lead if the command made it a link.
func (w *walk) enter(dir, name string, rest []string, hops int) {
	here := path.Join(dir, name)
	if len(rest) == 0 {
		w.from(here, nil, hops)
		return
	}
	entry := w.stat(here)
	w.incomplete = w.incomplete || w.Spent()
	if slices.Equal(rest, []string{unfollowed}) {
		w.reach(Target{Path: here, Contents: entry.Type != Symlink})
		return
	}
	targets, originals := w.madeLinks(dir, name, entry)
	for _, target := range targets {
		w.follow(dir, target, rest, hops)
	}
	for _, original := range originals {
		w.leaveCopy(original, rest, hops)
	}
	switch {
	case strings.HasPrefix(dir, "/proc/") && slices.Contains([]string{"cwd", "root", "fd"}, name):
		w.incomplete = true // these links differ from one process to the next
	case entry.Type == Symlink && dir != "/proc":
		w.follow(dir, entry.Target, rest, hops)
	default:
		w.from(here, rest, hops)
	}
}

func (w *walk) follow(dir, target string, rest []string, hops int) {
	switch {
	case !w.pay(price(target)+len(rest)/4) || !word.Known(target):
		w.incomplete = true
	case strings.HasPrefix(target, "/"):
		w.from("/", append(components(target), rest...), hops+1)
	default:
		w.from(dir, append(components(target), rest...), hops+1)
	}
}

func (l *Locator) stat(p string) Entry {
	entry, seen := l.entries[p]
	if seen || l.Spent() || !word.Exact(p) {
		return entry
	}
	if entry = l.fs.Stat(p); l.entries == nil {
		l.entries = map[string]Entry{}
	}
	l.entries[p], l.steps = entry, l.steps+lookupSteps+len(p)/bytesAStep
	return entry
}
