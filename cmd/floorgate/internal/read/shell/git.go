package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// revParse returns what git prints if it is asked for its top folder or for the id of a commit.
func (r reader) revParse(args []string, s state) ([]string, bool) {
	for ; len(args) > 2 && args[0] == "-C"; args = args[2:] {
		s = r.within(s, args[1])
	}
	if len(args) < 2 || args[0] != "rev-parse" {
		return nil, false
	}
	tops, ok := r.topLevels(s)
	switch asked := args[1:]; {
	case slices.Equal(asked, []string{"--show-toplevel"}):
		return lines(tops...), ok
	case slices.Equal(asked, []string{"HEAD"}), len(asked) == 2 && strings.HasPrefix(asked[0], "--short") && asked[1] == "HEAD":
		return lines(word.Fresh), ok
	}
	return nil, false
}

// gitAnswers reports whether a command asks git for a top folder that the disk shows, so that no fallback after it runs.
func (r reader) gitAnswers(argv []string, s state) bool {
	if r.out == nil || argv[0] != "git" || argv[len(argv)-1] != "--show-toplevel" {
		return false
	}
	_, ok := r.revParse(argv[1:], s)
	return ok
}

// noteRepositories records whether a call of git is pointed at another repository, and the worktree that it adds.
func (r reader) noteRepositories(args []string, s state) {
	if len(r.keys(s, exported)) > 0 && r.pointsGitElsewhere(s) {
		r.result.PointsGitElsewhere = true
	}
	if len(args) < 3 || args[0] != "worktree" || args[1] != "add" || r.runs != effect.Here {
		return
	}
	_, operands := getopt.Spec{Valued: r.idioms().WorktreeValued, Permute: true}.Split(args[2:])
	tops, _ := r.topLevels(s)
	if dirs := r.get(s, directory); len(operands) > 0 && len(tops) == 1 && len(dirs) == 1 {
		r.result.NewWorktrees = append(r.result.NewWorktrees, effect.Worktree{Of: tops[0], Path: word.Join(dirs[0], operands[0])})
	}
}

// topLevels returns the work tree around each possible directory, if the disk shows them all. Outside one, git fails
// and prints nothing.
func (r reader) topLevels(s state) (tops []string, ok bool) {
	if r.TopLevel == nil || r.runs == effect.Remotely || r.containers > 0 || r.pointsGitElsewhere(s) || r.changedRepositories() {
		return nil, false
	}
	for _, dir := range r.get(s, directory) {
		r.spend(callSteps)
		top := r.TopLevel(dir)
		if top == "" || r.inNewRepository(dir) {
			return nil, false
		}
		tops = r.union(tops, []string{top})
	}
	return tops, true
}

// pointsGitElsewhere reports whether the command has set a variable that gives git another repository.
func (r reader) pointsGitElsewhere(s state) bool {
	return r.idioms().GitVariables.Any(func(name string) bool { return r.possibly(s, key{exported, name}) })
}

// changedRepositories reports whether a call so far may have made, moved or removed a repository, or put a link on
// the way to one. It looks at each call once, and leaves a plain git init to [reader.inNewRepository].
func (r reader) changedRepositories() bool {
	for ; r.callsSearched < len(r.result.Calls) && !r.repositoriesChanged; r.callsSearched++ {
		c := r.result.Calls[r.callsSearched]
		if r.DataPrograms.Has(c.Name) || r.noteNewRepository(c) {
			continue
		}
		for i, arg := range c.Args {
			spared := i > 0 && (c.Args[i-1] == "--exclude" || c.Args[i-1] == "-E" && r.Edges.Delete.Others.Fd.Has(c.Name))
			if c.Name == "git" && arg == "init" || c.Name == "ln" && r.removed || path.Base(arg) == r.Edges.Delete.Places.WorkTreeMarker && !spared {
				r.repositoriesChanged = true
				break
			}
		}
	}
	return r.repositoriesChanged
}

// noteNewRepository records where a plain git init makes a repository, and reports whether the call is one in a known place.
func (r reader) noteNewRepository(c effect.Call) bool {
	plain := c.Name == "git" && len(c.Args) > 0 && c.Args[0] == "init" &&
		!slices.ContainsFunc(c.Args[1:], func(arg string) bool { return arg != "-q" && arg != "--quiet" })
	if !plain || r.Folders == nil || r.result.PointsGitElsewhere {
		return false
	}
	for _, dir := range c.Dirs {
		place, _ := r.folder(dir)
		if !word.Exact(place) || place == "" {
			return false
		}
		r.newRepositories = r.union(r.newRepositories, []string{strings.ToLower(place)})
	}
	return true
}

// inNewRepository reports whether a directory may lie in a repository that the command has made.
func (r reader) inNewRepository(dir string) bool {
	if len(r.newRepositories) == 0 {
		return false
	}
	place, _ := r.folder(dir)
	return place == "" || slices.ContainsFunc(r.newRepositories, func(top string) bool { return !word.Known(top) || isWithin(strings.ToLower(place), top) })
}
