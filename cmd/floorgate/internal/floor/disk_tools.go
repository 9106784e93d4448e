package floor

import (
	"path"
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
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
	case len(operands) > 0 && !j.unresolvedInScript(operands...):
		j.deny(c.Site, edges.MakeFilesystem, c.Name+" would erase a volume", leaveToUser)
	}
}

// copyOntoDisk refuses a cp or ddrescue whose destination is a disk. Copying is everyday work, so when the budget is
// nearly used up it checks only destinations that are written as a disk's name, and asks nothing about the rest.
func (j *judge) copyOntoDisk(c effect.Call) {
	for _, destination := range j.destinations(c) {
		if !j.locator.OnlyReserveLeft() || j.IsDisk(path.Clean(destination)) {
			j.disk(edges.DiskRedirect, c.Site, destination, c.Name+" would write onto")
		}
	}
}

// destinations returns what a copy writes to. Where that is a folder, only the names of disks in it matter.
func (j *judge) destinations(c effect.Call) (destinations []string) {
	known := j.Delete.Reading.Options.Get()
	if !j.Intrinsic.Redirect.Copiers.Has(c.Name) {
		_, operands := getopt.Spec{Valued: known.RescuerValued, Permute: true}.Split(c.Args)
		return operands[min(1, len(operands)):min(2, len(operands))]
	}
	options, sources := getopt.Spec{Valued: slices.Concat(known.CopyValued, known.CopyInto), Permute: true}.Split(c.Args)
	folder, named := getopt.Find(options, known.CopyInto...)
	if !named {
		if len(sources) < 2 {
			return nil
		}
		folder, sources = sources[len(sources)-1], sources[:len(sources)-1]
		destinations = []string{folder}
	}
	for _, source := range sources {
		if name := path.Base(source); word.Exact(folder+name) && j.IsDisk("/dev/"+name) {
			destinations = append(destinations, folder+"/"+name)
		}
	}
	return destinations
}

func (j *judge) disks(shape edges.Shape, c effect.Call, targets []string, action string) {
	for _, target := range targets {
		j.disk(shape, c.Site, target, action)
	}
}
