package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A step that fails can leave the shell in a directory that the command's author did not have in mind. The state keeps
// the intended directories apart, so that a verdict can say what it rests on, and so that the others can be widened.
var (
	intended      = key{setting, "intended directory"} // those that are reached if no step fails
	intendedStack = key{setting, "intended stack"}     // likewise, of pushd
	failedStep    = key{setting, "failed step"}        // the one that may have failed, or on for one that has no name
)

// goAstray returns s as a state that is reached only because a step failed.
func (r reader) goAstray(s state, step string) state {
	if s.dead {
		return s
	}
	if slices.ContainsFunc(r.get(s, failedStep), func(earlier string) bool { return earlier != "" && earlier != step }) {
		step = on
	}
	return s.with(intended).with(intendedStack).with(failedStep, step)
}

// skipped returns the state in which an && list ends early. It is astray if that leaves out a change of directory.
func (r reader) skipped(o outcome) state {
	reached := r.get(o.ok, intended)
	if o.ok.dead || !slices.ContainsFunc(r.get(o.failed, intended), func(dir string) bool { return !slices.Contains(reached, dir) }) {
		return o.failed
	}
	return r.goAstray(o.failed, on)
}

// astray returns what an effect's site says about failed steps, or nil if none matters.
func (r reader) astray(s state, dirs []string) *effect.Astray {
	steps := r.get(s, failedStep)
	if len(steps) == 1 && steps[0] == "" {
		return nil
	}
	a := &effect.Astray{Intended: r.get(s, intended)}
	if slices.Equal(a.Intended, dirs) || slices.ContainsFunc(a.Intended, func(dir string) bool { return !slices.Contains(dirs, dir) }) {
		return nil // the second holds where a program changes the directory itself
	}
	if steps = slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return step == "" }); len(steps) == 1 && steps[0] != on {
		a.Step = steps[0]
	}
	return a
}

// widen keeps the directories from doubling with each step that may fail. Past the limit, those that only a failure
// leads to become "at or below their common folder".
func (r reader) widen(s state) state {
	dirs := r.get(s, directory)
	if len(dirs) <= r.Limits.Directories && (len(dirs) <= 2 || !r.isWidened(s)) || r.Folders == nil || r.containers > 0 {
		return s
	}
	meant := r.get(s, intended)
	stray := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !word.Known(dir) || slices.Contains(meant, dir) })
	r.spend(len(dirs) * (1 + len(meant)/bindingsPerStep))
	common := r.commonFolder(stray)
	if common == "/" || isWithin(r.Home, common) { // that would reach far more than they do
		stray = slices.DeleteFunc(stray, func(dir string) bool { return !isWithin(dir, r.Dir) })
		common = r.commonFolder(stray)
	}
	if common != "/" && slices.Contains(meant, r.Dir) && isWithin(common, r.Dir) && !isWithin(r.Home, r.Dir) { // one directory fewer
		common = r.Dir
	}
	place, _ := r.folder(common)
	if common == "/" || place == "" {
		return s
	}
	wide := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return slices.Contains(stray, dir) && r.staysBelow(dir, common, place) })
	if len(wide) == len(dirs) {
		return s
	}
	wide = r.union(wide, []string{common, common + "/" + word.Below})
	if slices.Equal(r.get(s, key{variable, "PWD"}), dirs) {
		s = r.set(s, key{variable, "PWD"}, wide...)
	}
	for _, k := range []key{{variable, "OLDPWD"}, previous} {
		if len(r.get(s, k)) > r.Limits.Directories {
			s = s.with(k, word.Unknown)
		}
	}
	return r.set(s, directory, wide...)
}

// widenStack does the same for the stack of pushd: what only a failure has left on it becomes unknown.
func (r reader) widenStack(s state) state {
	stacks, meant := r.get(s, dirStack), r.get(s, intendedStack)
	if len(stacks) > len(meant)+1 && (len(stacks)*len(r.get(s, directory)) > r.Limits.Values/2 || slices.Contains(stacks, unknownList[0])) {
		return s.with(dirStack, r.union(meant, unknownList)...)
	}
	return s
}

// isWidened reports whether the directories have been widened before.
func (r reader) isWidened(s state) bool {
	return slices.ContainsFunc(r.get(s, directory), func(dir string) bool {
		return strings.HasSuffix(dir, "/"+word.Below) && !slices.Contains(r.get(s, intended), dir)
	})
}

// commonFolder returns the deepest plain folder that holds all the directories, or the root.
func (r reader) commonFolder(dirs []string) string {
	if len(dirs) == 0 {
		return "/"
	}
	common := dirs[0]
	for _, dir := range dirs {
		for r.spendOn(dir); !word.Exact(common) || !isWithin(dir, common); common = path.Dir(common) {
			r.spendOn(common)
		}
	}
	return common
}

// staysBelow reports whether a directory is what its name says: no link and no ".." leads it out of the common folder,
// which is at place.
func (r reader) staysBelow(dir, common, place string) bool {
	if strings.Contains(dir+"/", "/../") {
		return false
	}
	dir, _, _ = strings.Cut(dir, "/"+word.Below)
	there, _ := r.folder(dir)
	return there == strings.TrimSuffix(place, "/")+dir[len(common):]
}
