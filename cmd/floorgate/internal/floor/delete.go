package floor

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/shell"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

func (j *judge) deletes(deletes []shell.Delete) {
	type key struct {
		dirs, target   string
		links          int
		reach          shell.Reach
		unsure, veiled bool
	}
	done := make(map[key]bool)
	for _, d := range deletes {
		if j.locator.Exhausted() { // the directories no longer matter
			d.Dirs = []string{word.Unknown}
		}
		k := key{strings.Join(d.Dirs, "\x00"), d.Target, len(d.Links), d.Reach, d.Unsure, d.Veiled}
		if done[k] {
			continue
		}
		done[k] = true
		for _, t := range j.locator.Resolve(d.Site, d.Target) {
			if d.Unsure {
				j.unsureDelete(d.Site, t)
			} else {
				j.delete(d.Site, t)
			}
		}
	}
}

func describe(t locate.Target) string {
	if t.Contents {
		return "what is in " + word.Show(t.Path)
	}
	return word.Show(t.Path)
}

func (j *judge) delete(site shell.Site, t locate.Target) {
	location := j.locator.Locate(t)
	r := ruling.Ruling{
		Rule: RecursiveDelete, Verdict: ruling.Pass,
		Why: "a recursive delete reaches " + describe(t) + ", which is " + location.String(),
	}
	switch {
	case location.Protected():
		r.Verdict = ruling.Deny
		r.Instead = "Delete only inside the project or a temporary folder. If this must go, ask the user to delete it."
	case location == locate.Unresolved:
		r.Verdict, r.Class = ruling.Ask, ruling.Unresolved
		r.Instead = "Write the path out, or set the variable in the same command."
	case location == locate.HomeProject:
		r.Verdict, r.Class = ruling.Ask, ruling.Unresolved
		r.Instead = "Start the agent in the project's own folder."
	case site.Veiled && site.Reach != shell.UnknownName: // clearing a delete takes proof
		r.Verdict, r.Class = ruling.Ask, ruling.Untraced
		r.Why, r.Instead = "a disguised recursive delete sits in text that could not be followed", "Write the command out."
	}
	j.rule(site, r)
}

// unsureDelete asks about a protected folder beside an unknown argument, which may be the recursive flag.
func (j *judge) unsureDelete(site shell.Site, t locate.Target) {
	location := j.locator.Locate(t)
	if !word.Known(t.Path) || !location.Protected() {
		return
	}
	if t.Contents || j.locator.Type(t.Path) == locate.Folder || strings.Count(t.Path, "/") == 1 {
		j.rule(site, ruling.Ruling{
			Rule: RecursiveDelete, Verdict: ruling.Ask, Class: ruling.Unresolved,
			Why:     "an unknown argument may make this a recursive delete of " + describe(t) + ", which is " + location.String(),
			Instead: "Write the options out.",
		})
	}
}
