package tripwire

import (
	"cmp"
	"path"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
)

// addDiskTool notes a program that erases a disk or a volume. The floor refuses that here, but only asks about it on
// another machine or among another program's arguments.
func (p *Plan) addDiskTool(e *edges.Edges, c effect.Call) {
	listed := e.Intrinsic.Mkfs.DiskTools[c.Name]
	if listed == nil || !listed.Get().Erases(c.Args) {
		return
	}
	if slices.ContainsFunc(c.Args, func(arg string) bool {
		return e.IsDisk(path.Clean(arg)) || listed.Get().AnyTarget && arg != "" && arg[0] != '-'
	}) {
		p.What, p.Unlisted = cmp.Or(p.What, formatting), true
	}
}
