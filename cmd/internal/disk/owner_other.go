//go:build !unix

package disk

import "io/fs"

// systemOwner knows nothing where files have no Unix owners and modes.
func systemOwner(fs.FileInfo) (uid, gid uint32, known bool) { return 0, 0, false }
