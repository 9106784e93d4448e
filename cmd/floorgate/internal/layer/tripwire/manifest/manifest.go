// Package manifest shows people what a delete would take: the files that it reaches, and the work among
// them that git has not saved. It starts git, so the hook never uses it.
package manifest

import (
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A Manifest is what one command can delete.
type Manifest struct {
	enumerate.Result
	command, dir string
	plan         tripwire.Plan
	gitTargets   []string                   // what git clean would remove
	unsaved      []string                   // one line for each repository with unsaved work
	ignored      []string                   // what git ignores among the targets
	behind       map[string]string          // for each link's destination, how much is there
	spellings    func(path string) []string // the ways to write a path: absolute, relative, with ~
}

// maxBehind is the number of links for which the manifest counts what they lead to.
const maxBehind = 20

// Of enumerates what a command can reach.
func Of(c tripwire.Call, progress Progress) (Manifest, error) {
	disk := enumerate.Disk{}
	m := Manifest{
		command: strings.Trim(tripwire.WithoutToken(c.Command), " \t\r\n"), dir: c.Dir, plan: tripwire.PlanOf(c),
		spellings: tripwire.Spellings(disk, c.Dir, c.Home), behind: map[string]string{},
	}
	switch {
	case len(c.Effects.Unread()) > 0:
		return m, errors.New("the command cannot be read to its end: check its quotes and brackets, or split it")
	case m.plan.What == "":
		return m, errors.New("the command holds no delete that the tripwire knows, so there is nothing to enumerate")
	}
	update, stopProgress := progress.start()
	defer stopProgress()
	targets, failures := m.askGit()
	m.Result = enumerate.All(disk, c.Dir, append(targets, m.plan.Targets...), update)
	m.Stops = append(m.Stops, failures...)
	for _, stop := range m.Stops {
		if stop.Kind == enumerate.Escape && len(m.behind) < maxBehind && m.behind[stop.To] == "" {
			m.behind[stop.To] = describeBehind(enumerate.CountBehind(disk, stop))
		}
	}
	m.findUnsaved()
	m.findIgnored()
	return m, nil
}

// askGit returns the targets of the git commands, and a stop for each that git could not name.
func (m *Manifest) askGit() (targets []enumerate.Target, failures []enumerate.Stop) {
	for _, loss := range m.plan.Git {
		var found []enumerate.Target
		var err error
		switch repo := repository(loss.Dir); {
		case !word.Exact(loss.Dir):
			failures = append(failures, enumerate.UnresolvedStop(loss.Dir))
		case loss.Revision != "":
			found, err = repo.resetTargets(loss.Revision)
		default:
			found, err = repo.cleanTargets(loss.Options, loss.Paths)
		}
		if err != nil {
			failures = append(failures, enumerate.Stop{Kind: enumerate.Unreadable, Path: loss.Dir, Text: err.Error()})
		}
		for _, t := range found {
			// A reset replaces a tracked link, and never follows it.
			if info, err := os.Lstat(t.Path); loss.Revision == "" || err == nil && info.Mode().IsRegular() {
				targets = append(targets, t)
			}
			if loss.Revision == "" {
				m.gitTargets = append(m.gitTargets, t.Path)
			}
		}
	}
	return targets, failures
}

// maxPathspecs is the most targets that are passed to git status. With more, it reports on the whole work tree.
const maxPathspecs = 200

// findUnsaved asks each repository inside the targets, and each one around them, what it would lose.
func (m *Manifest) findUnsaved() {
	for i, dir := range m.Repositories {
		if i == enumerate.MaxRepositories {
			m.unsaved = append(m.unsaved, "and more repositories, which were not asked")
			break
		}
		u, err := repository(dir).allUnsaved()
		m.noteUnsaved(m.relative(dir), u, err)
	}
	around := map[string][]string{}
	for _, target := range m.Targets {
		if top := workTreeAround(target); top != "" && !slices.Contains(m.Repositories, top) {
			around[top] = append(around[top], strings.TrimPrefix(target, top+"/"))
		}
	}
	for _, top := range slices.Sorted(maps.Keys(around)) {
		paths, scope := around[top], "in the targets, of "
		if len(paths) > maxPathspecs {
			paths, scope = nil, "in all of "
		}
		u, err := repository(top).changes(paths...)
		m.noteUnsaved(scope+word.Show(top), u, err)
	}
}

func workTreeAround(target string) string {
	dir := path.Dir(target)
	for path.Base(dir) == "**" {
		dir = path.Dir(dir)
	}
	return enumerate.WorkTree(enumerate.Disk{}, dir)
}

func (m *Manifest) noteUnsaved(name string, u unsavedWork, err error) {
	if err != nil {
		m.unsaved = append(m.unsaved, name+": not known ("+word.Show(err.Error())+")")
	} else if u != (unsavedWork{}) {
		m.unsaved = append(m.unsaved, name+": "+describeUnsaved(u))
	}
}
