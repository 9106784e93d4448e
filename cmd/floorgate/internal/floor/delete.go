package floor

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// deletes judges each recursive delete once, by every target that it can reach.
func (j *judge) deletes(deletes []effect.Delete) {
	type key struct {
		dirs, target, by       string
		links                  int
		runs                   effect.Condition
		extent                 effect.Extent
		disguised, windowsPath bool
	}
	done := make(map[key]bool)
	for _, d := range deletes {
		if j.locator.Exhausted() { // the directories no longer matter
			d.Dirs = []string{word.Unknown}
		}
		k := key{strings.Join(d.Dirs, "\x00"), d.Target, d.By, len(d.Links), d.Runs, d.Extent, d.Disguised, d.WindowsPath}
		if done[k] {
			continue
		}
		done[k] = true
		afterFailure := j.locator.OnlyIfAStepFails(d.Site, d.Target)
		for _, t := range j.targets(d) {
			switch d.Extent {
			case effect.Recursive, effect.Untracked:
				j.delete(d, t, afterFailure)
			case effect.MaybeRecursive:
				j.maybeRecursive(d.Site, t)
			}
		}
	}
}

func (j *judge) targets(d effect.Delete) []locate.Target {
	if d.WindowsPath {
		return []locate.Target{{Path: d.Target, WindowsPath: true}}
	}
	return j.locator.Resolve(d.Site, d.Target)
}

func describe(t locate.Target) string {
	if t.Contents {
		return "what is in " + word.Show(t.Path)
	}
	return word.Show(t.Path)
}

// deleting returns the words for a delete in a message, such as "a recursive delete".
func deleting(d effect.Delete) string {
	switch {
	case d.Moved:
		return "a delete of what the command first moves"
	case d.By != "":
		return "a delete by " + word.Show(d.By)
	}
	return "a recursive delete"
}

// delete judges one target of a recursive delete by where it lies. afterFailure reports whether a target is reached
// only if an earlier step fails.
func (j *judge) delete(d effect.Delete, t locate.Target, afterFailure func(locate.Target) bool) {
	if j.unresolvedInScript(t.Path) {
		return
	}
	site, location := d.Site, j.locator.Locate(t)
	r := ruling.Ruling{Verdict: ruling.Pass}
	switch {
	case (d.By != "" || d.Some) && (location == locate.InHome || location == locate.Elsewhere), location == locate.ElsewhereOnWindows:
		// On another machine this is an ordinary deployment. In a script, a find that picks its files is ordinary tidying.
		if site.Runs != effect.Remotely && (!j.inScripts || d.By != "") {
			r.Verdict, r.Class, r.Instead = ruling.Ask, ruling.Elsewhere, askTheUser
		}
	case location.Protected():
		r.Verdict, r.Instead = ruling.Deny, leaveToUser
	case location == locate.Unresolved && d.InCode: // passes; see [effect.Delete]
	case location == locate.Unresolved:
		r.Verdict, r.Class = ruling.Ask, ruling.Unresolved
		r.Why, r.Instead = unresolvedReason(d, t), "Write the path out, or set the variable in the same command."
	case location == locate.HomeProject:
		r.Verdict, r.Class = ruling.Ask, ruling.Unresolved
		r.Instead = askTheUser
	case site.Disguised && d.By == "" && site.Runs != effect.IfNameMatches: // its folder is a guess, so a harmless target proves nothing
		r.Verdict, r.Class = ruling.Ask, ruling.Untraced
		r.Why, r.Instead = "a disguised recursive delete sits in text that could not be followed", "Write the command out."
	}
	if r.Verdict == ruling.Pass && j.isFull(ruling.Pass) {
		return
	}
	if r.Why == "" {
		r.Why = deleting(d) + " reaches " + describe(t) + ", which is " + location.String()
	}
	if r.Verdict != ruling.Pass && afterFailure(t) {
		r.Why, r.Instead = locate.AfterFailure(site, r.Why)
	}
	j.rule(site, edges.RecursiveDelete, r)
}

// maybeRecursive asks when a delete names a protected folder and also has an unknown argument, which may be -r.
func (j *judge) maybeRecursive(site effect.Site, t locate.Target) {
	location := j.locator.Locate(t)
	if !word.Known(t.Path) || !location.Protected() {
		return
	}
	if t.Contents || j.locator.Type(t.Path) == locate.Folder || strings.Count(t.Path, "/") == 1 {
		j.rule(site, edges.RecursiveDelete, ruling.Ruling{
			Verdict: ruling.Ask, Class: ruling.Unresolved,
			Why:     "an unknown argument may make this a recursive delete of " + describe(t) + ", which is " + location.String(),
			Instead: "Write out every argument, with no variables.",
		})
	}
}
