//go:build !unix

package locate

import "io/fs"

// identity is the same for all entries, so no folder is a mount root and case is ignored, as Windows does.
func identity(fs.FileInfo) (device, inode uint64) { return 0, 0 }
