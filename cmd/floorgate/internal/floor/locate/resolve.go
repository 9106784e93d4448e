package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// unfollowed is a path component that stands for all that find sees inside the start path before it. If the start path
// is a link, find does not follow it and sees only the link.
const unfollowed = word.Below + "!"

// A Target is one thing that a word can reach.
type Target struct {
	// Path is absolute and free of links. It may still hold a glob, which stands for all the matches that are judged
	// alike. It is not [word.Known] if the word could not be resolved.
	Path string
	// Contents is set if all that is inside Path is meant.
	Contents bool
	// WindowsPath is set for a path on a drive or a share, which is never looked up on the disk.
	WindowsPath bool
}

// Resolve returns what a word can reach from a site, resolved as the kernel would. The last component is
// followed only if the word ends in a slash.
func (l *Locator) Resolve(site effect.Site, w string) []Target {
	var targets []Target
	w = l.machine.InBash(w)
	for _, dir := range site.Dirs {
		if l.Exhausted() {
			return append(append(targets, l.byTextAlone(w)...), Target{Path: word.Unknown})
		}
		targets = append(targets, l.resolveFrom(dir, w, site.Links)...)
		if strings.HasPrefix(w, "/") {
			break
		}
	}
	return targets
}

// A lookup is the cache key for a path and the links that the command has made so far. Those lists only grow, so the
// address of the first link and the length identify one.
type lookup struct {
	path  string
	first *effect.Link
	links int
}

// resolveFrom resolves name from dir. It caches the result, since each layer, and each reading of a command, asks about
// the same paths. Callers share the result and must not change it.
func (l *Locator) resolveFrom(dir, name string, links []effect.Link) []Target {
	dir, name = l.machine.InBash(dir), l.machine.InBash(name)
	q := lookup{path: word.Join(dir, name), links: len(links)}
	if len(links) > 0 {
		q.first = &links[0]
	}
	if l.steps += l.price(q.path); l.Exhausted() {
		return append(l.byTextAlone(q.path), Target{Path: word.Unknown})
	}
	targets, seen := l.answers[q]
	if !seen {
		if targets = l.walkTo(q.path, name, links); l.answers == nil {
			l.answers = map[lookup][]Target{}
		}
		l.answers[q], l.steps = targets, l.steps+answerSteps
	}
	l.steps += len(targets) * (targetSteps + len(q.path)/bytesPerStep)
	return targets
}

func (l *Locator) resolve(absolute string, links []effect.Link) []Target {
	return l.resolveFrom("/", absolute, links)
}

// walkTo resolves an absolute path that ends in name. It starts from the folder before name, which is usually cached.
func (l *Locator) walkTo(absolute, name string, links []effect.Link) []Target {
	if !word.Known(absolute) {
		return []Target{{Path: absolute}}
	}
	start, rest := "/", absolute
	if dir := strings.TrimSuffix(absolute, name); len(dir) > 1 && word.Exact(dir) {
		if there := l.resolve(dir, links); len(there) == 1 && word.Exact(there[0].Path) {
			start, rest = there[0].Path, name
		}
	}
	w := walk{Locator: l, links: links}
	if w.from(start, components(rest), 0); l.Exhausted() {
		w.targets = append(w.targets, l.byTextAlone(absolute)...)
	}
	if w.incomplete {
		w.targets = append(w.targets, Target{Path: absolute + word.Unknown})
	}
	return w.targets
}

// byTextAlone returns the target of an absolute path without looking at the disk. It is the fallback once the budget is
// used up, so that costly paths early in a command cannot hide a path such as /etc later in it.
func (l *Locator) byTextAlone(w string) []Target {
	if !strings.HasPrefix(w, "/") || len(w) > l.places.Limits.PathBytes || !word.Exact(w) || strings.Contains(w, "..") {
		return nil
	}
	return []Target{{Path: path.Clean(w)}}
}

// components splits a path, giving the marks of a search components of their own.
func components(p string) []string {
	parts := make([]string, 0, strings.Count(p, "/")+1)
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
	links      []effect.Link
	targets    []Target
	incomplete bool
}

// from resolves the components in rest, starting at dir, which is free of links. hops counts the links followed so far.
func (w *walk) from(dir string, rest []string, hops int) {
	limits, maxTargets := &w.places.Limits, w.places.Budgets.Steps/judgingSteps
	if !w.pay(1+(2*len(dir)+len(rest))/bytesPerStep) || hops > limits.Links || max(len(dir), len(rest)) > limits.PathBytes || len(w.targets) > maxTargets {
		w.incomplete = true
		return
	}
	if len(rest) == 0 {
		w.targets = append(w.targets, Target{Path: dir})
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
	here := below(dir, name)
	if len(rest) == 0 {
		w.from(here, nil, hops)
		return
	}
	entry := w.stat(here)
	w.incomplete = w.incomplete || w.Exhausted()
	if slices.Equal(rest, []string{unfollowed}) {
		w.targets = append(w.targets, Target{Path: here, Contents: entry.Type != Symlink})
		return
	}
	targets, originals := w.madeLinks(dir, name, entry)
	for _, target := range targets {
		w.follow(dir, target, rest, hops)
	}
	for _, original := range originals {
		w.followLinksInCopy(original, rest, hops)
	}
	switch {
	case strings.HasPrefix(dir, "/proc/") && w.places.ProcessLinks.Has(name):
		w.incomplete = true // these links differ from one process to the next
	case entry.Type == Symlink && dir != "/proc":
		w.follow(dir, entry.Target, rest, hops)
	default:
		w.from(here, rest, hops)
	}
}

// below is [path.Join] for a clean folder, which it does not clean again at every level.
func below(dir, name string) string {
	if strings.Trim(name, "./") == "" {
		return path.Join(dir, name)
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

func (w *walk) follow(dir, target string, rest []string, hops int) {
	switch target = w.machine.InBash(target); {
	case !w.pay(w.price(target)+len(rest)/4) || !word.Known(target):
		w.incomplete = true
	case strings.HasPrefix(target, "/"):
		w.from("/", append(components(target), rest...), hops+1)
	default:
		w.from(dir, append(components(target), rest...), hops+1)
	}
}

func (l *Locator) stat(p string) Entry {
	entry, seen := l.entries[p]
	if seen || l.Exhausted() || !word.Exact(p) {
		return entry
	}
	if parent, seen := l.entries[p[:max(0, strings.LastIndexByte(p, '/'))]]; !seen || parent.Type != Missing {
		entry, l.steps = l.fs.Stat(p), l.steps+lookupSteps
	}
	if l.steps += 1 + len(p)/bytesPerStep; l.entries == nil {
		l.entries = map[string]Entry{}
	}
	l.entries[p] = entry
	return entry
}
