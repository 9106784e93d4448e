package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// classify says which protected file an action reaches, if any. The policy can make no exception for the gate's own files.
func (j *judge) classify(t touch) (what string, f fit) {
	p := plain(path.Clean(t.Path))
	if what, f = j.fixedPlace(t, p); what != ownFiles {
		if w, g := j.floatingPlace(t, p); g != apart && (f == apart || w == ownFiles) {
			what, f = w, g
		}
	}
	switch {
	case what == ownFiles:
		return what, f
	case j.listed(&j.except, j.policy.Except, t, p) == inside:
		return "", apart
	case f == apart:
		return "a path that the policy protects", j.listed(&j.also, j.policy.Also, t, p)
	}
	return what, f
}

// fixedPlace finds the protected files that have one path, such as ~/.zshrc.
func (j *judge) fixedPlace(t touch, p string) (string, fit) {
	spellings := j.spellings(p)
	near := j.placesNear(spellings)
	j.afford(comparing(p, len(near)*len(spellings)))
	for _, place := range near {
		for i, spelling := range spellings {
			switch f, _ := compare(spelling, place.path); {
			case f == inside && (!word.IsGlob(p) || j.globReaches(t, spelling, place.path)):
				return place.what, f
			case f == above && i == 0 && t.reachesBelow() && j.holds(t, place.path):
				return place.what, f
			}
		}
	}
	return "", apart
}

// placesNear returns the places that one of the paths may be at, judging by their first components. The
// many paths of one call share those, so the answer is kept.
func (j *judge) placesNear(paths []string) []place {
	depth := strings.Count(j.realHome(), "/") + 1
	heads := make([]string, len(paths))
	for i, p := range paths {
		heads[i] = firstComponents(p, depth)
	}
	key := strings.Join(heads, "\x00")
	near, seen := j.near[key]
	if seen {
		return near
	}
	for _, place := range j.allPlaces() {
		if slices.ContainsFunc(heads, func(head string) bool { f, _ := compare(head, place.path); return f != apart }) {
			near = append(near, place)
		}
	}
	if j.afford(comparing(key, len(j.places)*len(heads))); j.near == nil {
		j.near = map[string][]place{}
	}
	j.near[key] = near
	return near
}

func firstComponents(p string, n int) string {
	for i := 1; i < len(p); i++ {
		if p[i] == '/' {
			if n--; n == 0 {
				return p[:i]
			}
		}
	}
	return p
}

// globReaches reports whether a glob that fits a place can match anything there.
func (j *judge) globReaches(t touch, glob, place string) bool {
	return !t.removes() && t.action == writeTree || len(glob) > len(place) && !word.IsGlob(glob[:len(place)]) ||
		j.Locator.Type(place) != locate.Missing
}

// holds reports whether changing a folder counts as changing a protected place inside it. Clearing out a temporary
// tree does not count. The place must exist, unless a folder of settings is being put there.
func (j *judge) holds(t touch, place string) bool {
	swept := t.Contents || word.IsGlob(t.Path) || j.Locator.Locate(locate.Target{Path: path.Dir(t.Path)}) != locate.Temporary
	if swept && j.Locator.Locate(t.Target) == locate.Temporary {
		return false
	}
	return t.action == writeTree && !word.IsGlob(t.Path) && strings.HasPrefix(path.Base(t.Path), ".") || j.Locator.Type(place) != locate.Missing
}

// spellings returns a path, followed by its counterparts in the user's own home. A path has those if it lies in
// another home, or below an unknown folder.
func (j *judge) spellings(p string) []string {
	spellings := []string{p}
	if i := strings.LastIndex(p, word.Unknown+"/"); i >= 0 && namesSomething(before(p[i+2:], "/")) {
		for _, folder := range []string{"", "/.config", "/.local/state"} {
			spellings = append(spellings, plain(j.realHome())+folder+p[i+1:])
		}
	}
	for home := range edges.Words("/home/* /Users/* /root /var/root").All() {
		if f, rest := compare(p, home); f == inside && rest != "" {
			spellings = append(spellings, plain(j.realHome())+"/"+rest)
		}
	}
	return spellings
}

// namesSomething reports whether a component can tell a folder of settings from any other. A glob does so only by a leading dot.
func namesSomething(component string) bool {
	return !word.IsGlob(component) || strings.HasPrefix(component, ".")
}

// gitHooks are the hooks that people commonly write, by which one is known below an unknown folder.
const gitHooks edges.Words = "pre-commit prepare-commit-msg commit-msg post-commit pre-push pre-rebase post-checkout post-merge post-rewrite " +
	"pre-merge-commit pre-receive post-receive reference-transaction"

// floatingPlace finds the protected names that count in any folder, such as .git/hooks.
func (j *judge) floatingPlace(t touch, p string) (string, fit) {
	if dir, name := path.Split(p); gitHooks.Has(name) && (strings.HasSuffix(dir, word.Unknown+"/hooks/") || strings.HasSuffix(dir, ".git/hooks/")) {
		return gitFiles, inside
	}
	if _, rest, ok := strings.Cut(p, "/.git/"); ok && (strings.HasPrefix(rest, "modules/") || strings.HasPrefix(rest, "worktrees/")) {
		if name := path.Base(rest); name == "config" || name == "config.worktree" || path.Base(path.Dir(rest)) == "hooks" {
			return gitFiles, inside
		}
	}
	for i := 0; i+1 < len(p); i++ {
		if p[i] == '/' && (p[i+1] == '.' || p[i+1] == word.StarDot[0]) {
			if what, f := j.entryOf(t, p[:i+1], p[i+1:]); f != apart {
				return what, f
			}
		}
	}
	return "", apart
}

func (j *judge) entryOf(t touch, dir, rest string) (string, fit) {
	for _, k := range entriesAnywhere() {
		entry := k.path
		switch f, _ := compare(rest, entry); {
		case f == inside && (!word.IsGlob(rest) || j.globReaches(t, dir+rest, dir+entry)):
			return k.what, f
		case f == above && strings.HasPrefix(entry, ".git/") && (t.removes() || j.Locator.Locate(t.Target) != locate.InProject):
			// A repository that goes, or is put aside, runs nothing.
		case f == above && t.reachesBelow() && j.holds(t, dir+entry):
			return k.what, f
		}
	}
	return "", apart
}

// A fit says where a path lies, relative to a protected place.
type fit uint8

const (
	apart  fit = iota
	above      // the path is a folder that holds the place
	inside     // the path is the place or lies in it
)

// compare matches by component and without case. The path is a word, and the place may hold stars. For a
// path inside the place, it also returns the rest.
func compare(p, place string) (f fit, rest string) {
	p, place = strings.TrimPrefix(p, "/"), strings.TrimPrefix(place, "/")
	for p != "" && place != "" {
		var got, want string
		got, p, _ = strings.Cut(p, "/")
		want, place, _ = strings.Cut(place, "/")
		if !strings.EqualFold(got, want) && !matchesLoosely(got, want) {
			return apart, ""
		}
	}
	if place == "" {
		return inside, p
	}
	return above, ""
}

func matchesLoosely(got, want string) bool {
	if strings.Contains(want, "*") {
		return word.MatchName(strings.ReplaceAll(want, "*", word.StarDot), got)
	}
	return word.IsGlob(got) && word.MatchName(got, want)
}
