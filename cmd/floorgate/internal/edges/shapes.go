package edges

import (
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

// A Shape is one of the six kinds of command that the floor refuses.
type Shape string

// The shapes.
const (
	RecursiveDelete Shape = "rm_recursive_force"
	DiskCopy        Shape = "dd_rawdisk"
	MakeFilesystem  Shape = "mkfs"
	ForkBomb        Shape = "fork_bomb"
	DiskRedirect    Shape = "rawdisk_redirect"
	OpenRoot        Shape = "chmod_777_root"
)

// IsDisk reports whether a clean path names a disk under /dev. A glob or a partly known name, such as /dev/sd$x,
// counts if it may complete to one.
func (e *Edges) IsDisk(p string) bool {
	dir, name, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(p), "/"), "/")
	if name == "" || !word.Match(dir, "dev") || !strings.HasPrefix(p, "/") {
		return false
	}
	disks := e.Intrinsic.DD.Disks
	open := strings.IndexFunc(name, word.IsMark)
	if open < 0 {
		return disks.Match(name)
	}
	return disks.Match(name[:open]+"a") || disks.Match(name[:open]+"0") || word.IsGlob(name) && disks.Any(func(pattern string) bool {
		stem := pattern[:strings.IndexAny(pattern+"*", "*[")]
		return word.Match(name, stem+"a") || word.Match(name, stem+"0")
	})
}

// WorldWritable reports whether a mode of chmod leaves others able to write.
func WorldWritable(mode string) bool {
	if n, err := strconv.ParseUint(strings.TrimLeft(mode, "+="), 8, 32); err == nil {
		return n&0o002 != 0
	}
	if strings.Trim(mode, "ugoa+-=rwxXst,") != "" {
		return false
	}
	writable := false
	for clause := range strings.SplitSeq(mode, ",") {
		actions := strings.TrimLeft(clause, "ugoa")
		if !strings.ContainsAny(clause[:len(clause)-len(actions)], "oa") {
			continue // with no class named, the umask keeps others out
		}
		for len(actions) > 0 {
			permissions := actions[1:]
			if next := strings.IndexAny(permissions, "+-="); next >= 0 {
				permissions = permissions[:next]
			}
			if grants := strings.ContainsAny(permissions, "wug"); grants || actions[0] == '=' {
				writable = grants && actions[0] != '-'
			}
			actions = actions[1+len(permissions):]
		}
	}
	return writable
}
