//go:build !unix

package supervise

import "io/fs"

// hasHardLinks cannot tell here, so it assumes the worst.
func hasHardLinks(fs.FileInfo) bool { return true }
