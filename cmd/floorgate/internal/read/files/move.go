package files

import (
	"slices"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/getopt"
)

// move reads the programs that put their sources at a destination: cp, mv, ln and their kind.
func (r *reader) move(c effect.Call) {
	options, operands := moveOptions(c.Name).Split(c.Args)
	has := func(names ...string) bool { return getopt.Has(options, names...) }
	if c.Name == "rsync" && has("-n", "--dry-run") || c.Name == "install" && has("-d") {
		return
	}
	m := effect.Move{Site: c.Site, Kind: effect.Copy, Sources: operands, Placement: effect.IntoFolder, AfterMkdir: r.madeFolder}
	switch folder, named := getopt.Find(options, "-t", "--target-directory"); {
	case named && c.Name != "rsync":
		m.Destination = folder
	case len(operands) > 1:
		m.Sources, m.Destination, m.Placement = operands[:len(operands)-1], operands[len(operands)-1], effect.IntoFolderIfOne
		if has("-T", "--no-target-directory") || c.Name == "ditto" || c.Name == "ln" && has("-n", "-h", "--no-dereference") {
			m.Placement = effect.AsName
		}
	case c.Name == "ln":
		m.Destination = "."
	default:
		return
	}
	switch {
	case c.Name == "mv":
		m.Kind = effect.Rename
	case c.Name == "ln" && has("-s", "--symbolic"):
		m.Kind = effect.Symlink
	case c.Name == "ln":
		m.Kind = effect.HardLink
	}
	m.Trees = m.Kind != effect.Copy || c.Name == "ditto" || has("-r", "-R", "-a", "--recursive", "--archive")
	m.SlashMeansContents = c.Name == "rsync" || c.Name == "cp" // as the cp of macOS takes it
	r.addMove(m)
}

// addMove records a move with its paths as bash spells them, since the rules take those apart.
func (r *reader) addMove(m effect.Move) {
	m.Destination, m.Sources = r.machine.InBash(m.Destination), slices.Clone(m.Sources)
	for i, source := range m.Sources {
		m.Sources[i] = r.machine.InBash(source)
	}
	r.Moves = append(r.Moves, m)
}

func moveOptions(program string) getopt.Spec {
	valued := []string{"-t", "-S", "--target-directory", "--suffix"}
	switch program {
	case "install":
		valued = append(valued, "-m", "-o", "-g", "--mode", "--owner", "--group")
	case "rsync":
		valued = []string{"-e", "-f", "--rsh", "--filter", "--exclude", "--include", "--exclude-from", "--files-from"}
	}
	return getopt.Spec{Valued: valued, Permute: true}
}
