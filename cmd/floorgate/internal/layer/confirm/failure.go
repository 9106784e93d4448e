package confirm

import (
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

// history asks about a delete that reaches the project's history, and says so if that rests on a failed step.
func (j *judge) history(d effect.Delete, searchTakesHistory func() bool) {
	asked := len(j.rulings)
	j.askOfGit(gateconfig.GitFolderDelete, gitFolderDelete(d, searchTakesHistory, j.Locator))
	if len(j.rulings) == asked || d.Astray == nil {
		return
	}
	if d.Dirs = d.Astray.Intended; gitFolderDelete(d, searchTakesHistory, j.Locator) == "" && !j.Exhausted() {
		j.rulings = locate.Blame(j.rulings, asked, d.Site)
	}
}

// ifMktempFails asks about a delete that was meant for a temporary folder, and takes the project or its history once
// mktemp has given the empty word. A cd to that word stays where it is.
func (j *judge) ifMktempFails(d effect.Delete, programs []string) {
	asked := len(j.rulings)
	j.askOfGit(gateconfig.GitFolderDelete, gitFolderDelete(d, func() bool { return false }, j.Locator))
	for _, t := range j.Resolve(d.Site, d.Target) {
		partly := word.IsFound(d.Target) && !j.searchTakesAll() || word.IsFound(d.Dirs[0]) || picksAtAnyDepth(d.Target)
		j.askOfLoss(gateconfig.ProjectEmptying, j.emptiesProject(change{t, deleteTree, partly}))
	}
	for i := asked; i < len(j.rulings); i++ {
		j.rulings[i].Why, j.rulings[i].Instead = locate.AfterNoOutput(programs, j.rulings[i].Why)
		j.rulings[i].Instead += ruling.OrAsk
	}
}
