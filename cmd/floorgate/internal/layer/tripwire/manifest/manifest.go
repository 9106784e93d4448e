// Package manifest makes the manifest of a command for people to read: what it reaches on the disk, and what
// git knows about that. It asks git questions, so the hook never uses it.
package manifest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A Survey is the manifest of one command.
type Survey struct {
	enumerate.Manifest
	command, dir string
	plan         tripwire.Plan
	gitTargets   []string
	unsaved      []string          // one line for each repository
	behind       map[string]string // what lies at the end of a link
	spell        func(path string) []string
}

// maxBehind bounds the links whose far side is counted.
const maxBehind = 20

// Take enumerates what a command can reach.
func Take(c tripwire.Call, progress func(enumerate.Tally)) (Survey, error) {
	disk := enumerate.Disk{}
	s := Survey{
		command: strings.Trim(tripwire.WithoutToken(c.Command), " \t\r\n"), dir: c.Dir, plan: tripwire.PlanOf(c),
		spell: tripwire.Spellings(disk, c.Dir, c.Home), behind: map[string]string{},
	}
	switch {
	case len(c.Windows.Doubts) > 0:
		return s, errors.New("the command cannot be read to its end: check its quotes and brackets, or split it")
	case s.plan.What == "":
		return s, errors.New("the command holds no delete that the tripwire knows, so there is nothing to enumerate")
	}
	targets, failures := s.askGit()
	s.Manifest = enumerate.All(disk, c.Dir, append(targets, s.plan.Targets...), progress)
	s.Stops = append(s.Stops, failures...)
	for _, stop := range s.Stops {
		if stop.Kind == enumerate.Escape && len(s.behind) < maxBehind && s.behind[stop.To] == "" {
			s.behind[stop.To] = describeBehind(enumerate.Behind(disk, stop))
		}
	}
	s.findUnsaved()
	return s, nil
}

// askGit returns the targets of the git commands, and a stop for each that git could not name.
func (s *Survey) askGit() (targets []enumerate.Target, failures []enumerate.Stop) {
	for _, loss := range s.plan.Git {
		var found []enumerate.Target
		var err error
		switch repository := Repository(loss.Dir); {
		case !word.Exact(loss.Dir):
			failures = append(failures, enumerate.Stop{Kind: enumerate.Unresolved, Path: word.Show(loss.Dir)})
		case loss.Revision != "":
			found, err = repository.Overwritten(loss.Revision)
		default:
			found, err = repository.Cleaned(loss.Options, loss.Paths)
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
				s.gitTargets = append(s.gitTargets, t.Path)
			}
		}
	}
	return targets, failures
}

// maxPathspecs bounds the targets that are named to git. With more, all of the work tree is asked about.
const maxPathspecs = 200

// findUnsaved asks each repository inside the targets, and each one around them, what it would lose.
func (s *Survey) findUnsaved() {
	for i, dir := range s.Repositories {
		if i == enumerate.MaxRepositories {
			s.unsaved = append(s.unsaved, "and more repositories, which were not asked")
			break
		}
		u, err := Repository(dir).Unsaved()
		s.noteUnsaved(s.short(dir), u, err)
	}
	around := map[string][]string{}
	for _, target := range s.Targets {
		if top := workTree(path.Dir(target)); top != "" && !slices.Contains(s.Repositories, top) {
			around[top] = append(around[top], strings.TrimPrefix(target, top+"/"))
		}
	}
	for _, top := range slices.Sorted(maps.Keys(around)) {
		paths, scope := around[top], "in the targets, of "
		if len(paths) > maxPathspecs {
			paths, scope = nil, "in all of "
		}
		u, err := Repository(top).Changes(paths...)
		s.noteUnsaved(scope+word.Show(top), u, err)
	}
}

func workTree(dir string) string {
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		if _, err := os.Lstat(dir + "/.git"); err == nil {
			return dir
		}
	}
	return ""
}

func (s *Survey) noteUnsaved(name string, u Unsaved, err error) {
	if err != nil {
		s.unsaved = append(s.unsaved, name+": not known ("+word.Show(err.Error())+")")
	} else if u != (Unsaved{}) {
		s.unsaved = append(s.unsaved, name+": "+describeUnsaved(u))
	}
}

// digest names the list of stops, so that accepting it accepts no stop that appears later.
func (s Survey) digest() string {
	h := sha256.New()
	for _, stop := range s.Stops {
		fmt.Fprintf(h, "%q %q\n", stop.Path, stop.To)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:6])
}

// Record returns the ledger's record of the survey, if each stop is accepted: by its path, or by the digest
// of them all.
func (s Survey) Record(paths []string, digest string) (ledger.Record, error) {
	r := ledger.Record{Command: s.command, Folder: s.dir, Manifest: s.Text(), Targets: s.gitTargets}
	switch {
	case s.Cut || len(s.Stops) >= enumerate.MaxStops:
		return r, errors.New("there are more hard stops than an entry can list: delete in smaller steps, or ask the user to do it")
	case digest != "" && digest != s.digest():
		return r, errors.New("the hard stops are no longer those that --accept-all names: show the user the new list")
	}
	for _, stop := range s.Stops {
		spellings := append(s.spell(stop.Path), s.short(stop.Path))
		if digest == "" && !slices.ContainsFunc(paths, func(p string) bool {
			return slices.Contains(spellings, p) || slices.Contains(spellings, filepath.Clean(p))
		}) {
			return r, fmt.Errorf("the hard stop at %s has not been accepted", s.short(stop.Path))
		}
		r.Accepted = append(r.Accepted, ledger.Accepted{Path: stop.Path, To: stop.To})
	}
	return r, nil
}
