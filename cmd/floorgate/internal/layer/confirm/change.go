package confirm

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// An action is what a command does to a path.
type action uint8

const (
	deleteEntry action = iota + 1
	deleteTree
	moveAway
	overwrite
	setModes // of all that is below the path
)

// A change is an action on one resolved target.
type change struct {
	locate.Target
	action
	partly bool // a search picks some of what is in the target
}

func (c change) deletes() bool { return c.action == deleteEntry || c.action == deleteTree }

func (c change) sentence() string {
	verb := [...]string{deleteEntry: "delete", deleteTree: "delete", moveAway: "move away", overwrite: "overwrite", setModes: "change the mode or owner of"}[c.action]
	if c.Contents || c.action == setModes {
		verb += " all that is in"
	}
	return "this would " + verb + " " + word.Show(c.Path)
}

// files judges what a call does to files.
func (j *judge) files(effects *effect.Effects) {
	for _, d := range effects.Deletes {
		switch d.Extent {
		case effect.Recursive, effect.RecursiveIfConfirmed:
			if d.By == "rsync" && j.mirrorTakesAll() {
				d.Target = strings.Replace(d.Target, word.Below, word.StarDot, 1)
			}
			j.change(d.Site, deleteTree, d.Target)
		case effect.OneEntry:
			j.change(d.Site, deleteEntry, d.Target)
		}
	}
	for _, w := range effects.Writes {
		if !w.ModeOnly {
			j.change(w.Site, overwrite, w.Target)
		} else if w.Tree || word.IsFound(w.Target) {
			j.change(w.Site, setModes, w.Target)
		}
	}
	for _, m := range effects.Moves {
		j.move(m)
	}
}

func (j *judge) move(m effect.Move) {
	into := m.Placement == effect.IntoFolder ||
		m.Placement == effect.IntoFolderIfOne && (strings.HasSuffix(m.Destination, "/") || j.exists(m.Site, m.Destination+"/", locate.Folder))
	if !into && m.Placement != effect.Away {
		j.change(m.Site, overwrite, m.Destination)
	}
	for _, source := range m.Sources {
		if into && word.Exact(source) {
			j.change(m.Site, overwrite, m.Destination+"/"+path.Base(source))
		}
		if m.Kind == effect.Rename && !j.staysInProject(m, source) {
			j.change(m.Site, moveAway, source)
		}
	}
}

// staysInProject reports whether a glob moves the project's files to another place in it.
func (j *judge) staysInProject(m effect.Move, source string) bool {
	outside := func(t locate.Target) bool { return j.Locate(t) != locate.InProject }
	return word.IsGlob(source) && !strings.Contains(source, ".git") && m.Placement != effect.Away &&
		!slices.ContainsFunc(j.Resolve(m.Site, source), outside) && !slices.ContainsFunc(j.Resolve(m.Site, m.Destination+"/"), outside)
}

// change puts each target of a word to the rules. Once the locator's budget is spent, the policy layer asks.
func (j *judge) change(site effect.Site, a action, w string) {
	if site.Runs != effect.Here || w == "" || w == word.Unknown || w == "/dev/null" || j.Exhausted() {
		return
	}
	if (a == overwrite || a == setModes) && word.Exact(w) {
		w += "/" // these follow a link
	}
	for _, dir := range site.Dirs {
		from := site
		from.Dirs = []string{dir}
		if j.changeFrom(from, a, w); strings.HasPrefix(w, "/") || j.Exhausted() {
			return
		}
	}
}

// changeFrom is [judge.change] for a site with one directory.
func (j *judge) changeFrom(site effect.Site, a action, w string) {
	somewhereBelow := word.IsFound(site.Dirs[0]) && !strings.HasPrefix(w, "/") && strings.Trim(word.Literal(w), "./*") != ""
	for _, t := range j.Resolve(site, w) {
		if !word.Exact(w) && j.OnlyReserveLeft() { // the rest is kept for plain paths
			if a == deleteTree {
				j.askOfLoss(gateconfig.RepositoryDelete, "a recursive delete reaches too many folders to check each for a repository")
			}
			return
		}
		c := change{t, a, word.IsFound(w) && !j.searchTakesAll() || t.Contents && (picksAtAnyDepth(w) || somewhereBelow)}
		if j.judged[c] {
			continue
		} else if j.judged == nil {
			j.judged = map[change]bool{}
		}
		j.judged[c] = true
		asked := len(j.rulings)
		j.askOfGit(gateconfig.GitFolderDamage, j.damagesGitFolder(c))
		j.askOfLoss(gateconfig.ProjectEmptying, j.emptiesProject(c))
		j.askOfLoss(gateconfig.RepositoryDelete, j.deletesRepository(c))
		j.askOfLoss(gateconfig.MoveAway, j.movesAway(c))
		j.askOfLoss(gateconfig.PrivateKey, j.losesKey(c))
		j.askOfLoss(gateconfig.RecursivePermissions, j.sweepsPermissions(c))
		if len(j.rulings) > asked && j.OnlyIfAStepFails(site, w)(t) {
			j.rulings = locate.Blame(j.rulings, asked, site)
			delete(j.judged, c) // a later command may reach it for certain
		}
	}
}

// picksAtAnyDepth reports whether a glob such as **/*.o picks some of what is below a folder.
func picksAtAnyDepth(w string) bool {
	_, rest, deep := strings.Cut(word.Literal(w), "**/")
	return deep && strings.Trim(rest, "*/") != ""
}

// exists reports whether a word can name an entry of a type.
func (j *judge) exists(site effect.Site, w string, want locate.Type) bool {
	return slices.ContainsFunc(j.Resolve(site, w), func(t locate.Target) bool { return j.Type(t.Path) == want })
}
