package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// move judges the names that a move makes, and those that it takes away.
func (j *judge) move(m effect.Move) {
	mayBeProtected := func(w string) bool { return j.mayBeProtected(m.Site, w) }
	if j.work > maxWork || m.Unread && !mayBeProtected(m.Destination) && !slices.ContainsFunc(m.Sources, mayBeProtected) {
		return
	}
	into := m.Placement == effect.IntoFolder || m.Placement == effect.IntoFolderIfOne && j.isFolder(m.Site, m.Destination)
	for _, source := range m.Sources {
		if !j.afford((len(source) + len(m.Destination)) / bytesPerStep / 8) {
			return
		}
		if m.Placement != effect.Away {
			j.newName(m, source, into)
		}
		switch m.Kind {
		case effect.Rename:
			j.change(m.Site, removeTree, source)
		case effect.HardLink: // later writes through the new name would go unseen
			j.change(m.Site, write, source)
		}
	}
}

// newName judges where one source arrives.
func (j *judge) newName(m effect.Move, source string, into bool) {
	how, inside := write, m.Destination+"/"+path.Base(source)
	if m.Trees {
		how = writeTree
	}
	if !into || m.SlashMeansContents && strings.HasSuffix(source, "/") {
		j.change(m.Site, how, m.Destination)
	}
	if into {
		j.change(m.Site, how, inside)
	} else if m.AfterMkdir && j.typeOf(m.Site, m.Destination) == locate.Missing {
		j.change(m.Site, write, inside)
	}
}

func (j *judge) isFolder(site effect.Site, w string) bool {
	return strings.HasSuffix(w, "/") || j.typeOf(site, w) == locate.Folder
}

// typeOf follows links. Where a word can reach several things, it is Missing.
func (j *judge) typeOf(site effect.Site, w string) locate.Type {
	if targets := j.Locator.Resolve(site, w+"/"); len(targets) == 1 && word.Exact(targets[0].Path) {
		return j.Locator.Type(targets[0].Path)
	}
	return locate.Missing
}
