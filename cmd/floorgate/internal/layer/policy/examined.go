package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
)

// programs are those whose calls [Judge] looks at, apart from package managers, agents and [terminalMakers].
const programs edges.Words = "floorgate crontab git python py pypy corepack"

// Examines reports whether a rule of this layer looks at the arguments of a program. A call of one is this layer's
// candidate in text that could not be read.
func Examines(program string) bool {
	name, _ := longForm(program, nil)
	_, manages := managerNamed(name)
	return manages || programs.Has(name) || terminalMakers.Has(name) || slices.Contains(agents.Names(), agents.Name(name))
}

// tooManyFiles is why the layer asks once it has used up its work.
const tooManyFiles = "the call changes too many files for each to be checked"

// GaveUp reports whether a ruling says that some files were not checked.
func GaveUp(r ruling.Ruling) bool { return r.Why == tooManyFiles }

// mayBeProtected reports whether a path in unread text is worth resolving. Such text is often prose or markup, in which
// thousands of words look like the target of a redirect. Inside a project, only a name with a leading dot is protected,
// unless the policy adds others.
func (j *judge) mayBeProtected(site effect.Site, w string) bool {
	for _, dir := range site.Dirs {
		p := path.Clean(word.Join(dir, j.Locator.Machine().InBash(w)))
		rest, below := strings.CutPrefix(p, site.Dirs[0]+"/")
		if !below || site.Dirs[0] == j.Home || strings.Contains("/"+rest, "/.") || j.listed(&j.also, j.policy.Also, touch{}, p) == inside {
			return true
		}
	}
	return false
}
