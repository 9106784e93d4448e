package floor

import (
	"path"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
)

// diskTool refuses a program that erases a disk or a volume.
func (j *judge) diskTool(c effect.Call, tool *edges.DiskTool) {
	if !tool.Erases(c.Args) {
		return
	}
	_, operands := getopt.Spec{Permute: true}.Split(c.Args)
	switch {
	case !tool.AnyTarget:
		j.disks(edges.MakeFilesystem, c, operands, c.Name+" would erase")
	case len(operands) > 0 && !j.overlooks(operands...):
		j.deny(c.Site, edges.MakeFilesystem, c.Name+" would erase a volume", leaveToUser)
	}
}

// copyOntoDisk refuses cp or ddrescue whose destination is a disk. Copies are everyday work, so once the budget is
// spent only a device that is spelled out counts.
func (j *judge) copyOntoDisk(c effect.Call) {
	_, operands := getopt.Spec{Permute: true}.Split(c.Args)
	if len(operands) < 2 {
		return
	}
	destination := operands[1]
	if j.Intrinsic.Redirect.Copiers.Has(c.Name) {
		destination = operands[len(operands)-1]
	}
	if !j.locator.OnlyReserveLeft() || j.IsDisk(path.Clean(destination)) {
		j.disk(edges.DiskRedirect, c.Site, destination, c.Name+" would write onto")
	}
}

func (j *judge) disks(shape edges.Shape, c effect.Call, targets []string, action string) {
	for _, target := range targets {
		j.disk(shape, c.Site, target, action)
	}
}
