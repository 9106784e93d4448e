package powershell

import (
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/winpath"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// state is what a statement can change. Each part is a set of possible values.
type state struct {
	dirs      []string
	variables map[string][]string
}

// forked returns a reader whose changes do not reach r.
func (r reader) forked() reader {
	r.spend(len(r.variables) / 4)
	r.state = &state{dirs: r.dirs, variables: maps.Clone(r.variables)}
	return r
}

// join adds what a fork may have changed, and reports whether that was anything.
func (r reader) join(fork reader) (changed bool) {
	dirs := r.union(r.dirs, fork.dirs)
	changed, r.dirs = len(dirs) != len(r.dirs), dirs
	for name, values := range fork.variables {
		if before := r.get(name); !slices.Equal(before, values) {
			after := r.union(before, values)
			r.force(name, after)
			changed = changed || len(after) != len(before)
		}
	}
	return changed
}

func unknown() []string { return []string{word.Unknown} }

// union returns the values of both sets. Past a bound the rest become unknown.
func (a *analyzer) union(set, more []string) []string {
	a.spend(1 + len(more)/4)
	set = slices.Clip(set)
	for _, v := range more {
		if a.spend(len(set) * (64 + len(v)) / (128 * bytesPerStep)); len(set) >= a.windows.Limits.Values {
			v = word.Unknown
		}
		if !slices.Contains(set, v) {
			set = append(set, v)
		}
	}
	return set
}

// product joins each of heads to each of tails.
func (a *analyzer) product(heads []string, glue string, tails []string) (joined []string) {
	for _, head := range heads {
		for _, tail := range tails {
			a.spend((len(head) + len(tail)) / bytesPerStep)
			joined = a.union(joined, []string{head + glue + tail})
		}
	}
	return joined
}

// absolute returns the files that words name from each possible directory.
func (r reader) absolute(words []string) (paths []string) {
	for _, w := range words {
		names := strings.Count(w, "/") + strings.Count(w, `\`)
		for _, dir := range r.dirs {
			r.spend(1 + (len(dir)+len(w))/16 + names/4)
			if p := winpath.Absolute(r.windows, dir, r.home, w); p != "" && w != "" {
				paths = r.union(paths, []string{p})
			}
		}
	}
	return paths
}
